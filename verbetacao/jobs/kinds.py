"""The kinds of job. Each app registers its own in its `jobs.py`, which must be quick to import."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Generic, TypeVar

from django.utils.module_loading import autodiscover_modules

Arguments = TypeVar("Arguments")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Nothing:
    """The arguments of a job that takes none, or the result of one that reports none."""


@dataclass(frozen=True)
class Event:
    """Something that an app has done, which jobs of higher apps may follow without its knowing of them."""

    description: str


@dataclass(frozen=True, eq=False)
class JobKind(Generic[Arguments, Result]):
    """msgspec stores its arguments and result as JSON. A new field needs a default, for the rows that lack it."""

    name: str  # in the job's row, and in the name of the template for its page
    title: str  # untranslated
    function: str  # its dotted path, imported when the job runs; it takes a `Run` and the arguments
    arguments: type[Arguments]
    result: type[Result]
    queue: str = "default"
    one_at_a_time: bool = False
    writes_backup: bool = False
    follows: Mapping[Event, Arguments] = field(default_factory=dict)  # the events that start it, and with what


_registered: dict[str, JobKind[Any, Any]] = {}


def register(kind: JobKind[Arguments, Result]) -> JobKind[Arguments, Result]:
    if kind.name in _registered:
        raise ValueError(f"Two kinds of job are named {kind.name}.")
    _registered[kind.name] = kind
    return kind


@cache
def all_kinds() -> dict[str, JobKind[Any, Any]]:
    """By name."""
    autodiscover_modules("jobs")
    return _registered


def followers_of(event: Event) -> list[JobKind[Any, Any]]:
    return [kind for kind in all_kinds().values() if event in kind.follows]
