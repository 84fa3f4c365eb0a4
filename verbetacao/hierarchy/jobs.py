"""This app's kinds of job."""

from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext_noop

from verbetacao.jobs.kinds import Event, JobKind, register

HIERARCHY_PUBLISHED = Event("Another version of the hierarchy is the published one.")


@dataclass(frozen=True)
class BuildArguments:
    parameters: dict[str, Any] = field(default_factory=dict)
    lists: dict[str, list[str]] | None = None
    publish: bool = False


BUILD_HIERARCHY = register(
    JobKind(
        name="hierarchy",
        title=gettext_noop("Build the hierarchy"),
        function="verbetacao.hierarchy.building.build",
        arguments=BuildArguments,
        result=dict[str, Any],
    )
)

COMPARE_METHODS = register(
    JobKind(
        name="comparison",
        title=gettext_noop("Compare clustering methods"),
        function="verbetacao.hierarchy.building.compare",
        arguments=BuildArguments,
        result=dict[str, Any],
    )
)
