"""This app's kinds of job."""

from dataclasses import dataclass, field

from django.utils.translation import gettext_noop

from verbetacao.core.uploads import FileArguments
from verbetacao.imports.reading.options import Options
from verbetacao.imports.report import ImportReport
from verbetacao.jobs.kinds import JobKind, register


@dataclass(frozen=True)
class ImportArguments(FileArguments):
    options: Options = field(default_factory=Options)
    dry_run: bool = False
    preview: str = ""  # the address of the page that asked for a dry run, which the job's page leads back to


@dataclass(frozen=True)
class UndoArguments:
    job: int  # the import's


@dataclass
class UndoResult:
    removed: int = 0
    reverted: int = 0
    kept: int = 0  # because a person or another import has had a say since
    seals: int = 0  # that the import brought, and that still stand


IMPORT = register(
    JobKind(
        name="import",
        title=gettext_noop("Import decisions"),
        function="verbetacao.imports.importing.import_file",
        arguments=ImportArguments,
        result=ImportReport,
    )
)

UNDO_IMPORT = register(
    JobKind(
        name="undo-import",
        title=gettext_noop("Undo an import"),
        function="verbetacao.imports.undo.undoing.undo_import",
        arguments=UndoArguments,
        result=UndoResult,
    )
)
