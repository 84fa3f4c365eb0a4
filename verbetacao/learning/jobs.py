"""This app's kinds of job."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_noop

from verbetacao.corpus.jobs import DECISIONS_ARRIVED
from verbetacao.hierarchy.jobs import HIERARCHY_PUBLISHED
from verbetacao.jobs.kinds import JobKind, Nothing, register
from verbetacao.vocabulary.jobs import VOCABULARY_IMPORTED


@dataclass(frozen=True)
class TrainingArguments:
    scheduled: bool = False  # and so skipped unless enough has changed


@dataclass(frozen=True)
class SuggestingArguments:
    first: int = 0  # of the decisions' ids
    last: int | None = None
    everything: bool = False  # even those that the model in service has made


@dataclass(frozen=True)
class CarryArguments:
    version: int  # the model that has the transformer


TRAIN = register(
    JobKind(
        name="train",
        title=gettext_noop("Train a model"),
        function="verbetacao.learning.training.retraining.train",
        arguments=TrainingArguments,
        result=dict[str, Any],
        queue="training",
        one_at_a_time=True,
    )
)

AUDIT = register(
    JobKind(
        name="audit",
        title=gettext_noop("Check the approved headers"),
        function="verbetacao.learning.training.doubts.audit",
        arguments=Nothing,
        result=dict[str, Any],
        queue="training",
        one_at_a_time=True,
    )
)

ADD_TRANSFORMER = register(
    JobKind(
        name="transformer",
        title=gettext_noop("Add a transformer to the model"),
        function="verbetacao.learning.encoder.adding.add",
        arguments=dict[str, Any],
        result=dict[str, Any],
        queue="gpu",
        one_at_a_time=True,
    )
)

CARRY_TRANSFORMER = register(
    JobKind(
        name="carry-transformer",
        title=gettext_noop("Try the transformer with the new model"),
        function="verbetacao.learning.encoder.adding.carry_over",
        arguments=CarryArguments,
        result=dict[str, Any],
        queue="gpu",
    )
)

SUGGEST = register(
    JobKind(
        name="suggest",
        title=gettext_noop("Suggest headers"),
        function="verbetacao.learning.suggesting.backlog.refresh",
        arguments=SuggestingArguments,
        result=dict[str, Any],
        follows={DECISIONS_ARRIVED: SuggestingArguments(), VOCABULARY_IMPORTED: SuggestingArguments(everything=True)},
    )
)

RERANK = register(
    JobKind(
        name="deep-suggest",
        title=gettext_noop("Refine suggestions with the transformer"),
        function="verbetacao.learning.suggesting.backlog.refresh_deeply",
        arguments=SuggestingArguments,
        result=dict[str, Any],
        queue="gpu",
    )
)

LEARN_CATEGORIES = register(
    JobKind(
        name="categories",
        title=gettext_noop("Learn the categories"),
        function="verbetacao.learning.suggesting.categories.refit",
        arguments=Nothing,
        result=dict[str, Any],
        follows={HIERARCHY_PUBLISHED: Nothing()},
    )
)
