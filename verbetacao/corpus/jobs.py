"""This app's kinds of job."""

from dataclasses import dataclass

from django.utils.translation import gettext_noop

from verbetacao.jobs.kinds import Event, JobKind, register

DECISIONS_ARRIVED = Event("Decisions have come in, or into view, and some may await review.")


@dataclass(frozen=True)
class SettlingArguments:
    held_as: str  # a key of `settling.HELD_AS`
    settlement: str
    up_to: int  # the newest hold that the admin was told of


@dataclass(frozen=True)
class SettlingResult:
    settled: int


SETTLE_HOLDS = register(
    JobKind(
        name="settle-holds",
        title=gettext_noop("Settle the held decisions"),
        function="verbetacao.corpus.secrecy.settling.settle_all",
        arguments=SettlingArguments,
        result=SettlingResult,
    )
)
