"""This app's kinds of job."""

from dataclasses import dataclass, field

from django.utils.translation import gettext_noop

from ontology.hierarchy.concepts import WordLists
from ontology.hierarchy.parameters import Method, Parameters
from ontology.hierarchy.quality import Quality
from verbetacao.jobs.kinds import Event, JobKind, register

HIERARCHY_PUBLISHED = Event("Another version of the hierarchy is the published one.")


@dataclass(frozen=True)
class BuildArguments:
    parameters: Parameters = field(default_factory=Parameters)
    lists: WordLists | None = None  # or else those of the version that admins are editing
    publish: bool = False


@dataclass(frozen=True)
class BuildResult:
    hierarchy: int  # the id of the new version


@dataclass(frozen=True)
class ComparisonArguments:
    parameters: Parameters = field(default_factory=Parameters)


@dataclass(frozen=True)
class ComparisonRow(Quality):
    method: Method
    dimensions: int


@dataclass(frozen=True)
class ComparisonResult:
    rows: list[ComparisonRow]


BUILD_HIERARCHY = register(
    JobKind(
        name="hierarchy",
        title=gettext_noop("Build the hierarchy"),
        function="verbetacao.hierarchy.building.build",
        arguments=BuildArguments,
        result=BuildResult,
    )
)

COMPARE_METHODS = register(
    JobKind(
        name="comparison",
        title=gettext_noop("Compare clustering methods"),
        function="verbetacao.hierarchy.building.compare",
        arguments=ComparisonArguments,
        result=ComparisonResult,
    )
)
