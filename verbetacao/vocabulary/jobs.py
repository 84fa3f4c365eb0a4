"""This app's kinds of job."""

from dataclasses import dataclass

from django.utils.translation import gettext_noop

from verbetacao.core.uploads import FileArguments
from verbetacao.jobs.kinds import Event, JobKind, register

VOCABULARY_IMPORTED = Event("A file has added verbetes, or told more of those that the site had.")


@dataclass(frozen=True)
class VocabularyImport:
    added: int
    known: int
    links: int  # to broader terms
    problems: list[str]


IMPORT_VERBETES = register(
    JobKind(
        name="vocabulary",
        title=gettext_noop("Import verbetes"),
        function="verbetacao.vocabulary.thesauri.importing.import_file",
        arguments=FileArguments,
        result=VocabularyImport,
    )
)
