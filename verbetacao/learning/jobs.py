"""This app's kinds of job."""

from dataclasses import dataclass
from typing import Any

import msgspec
from django.utils.translation import gettext_noop

from classifier.encoder.recipe import Recipe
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
    everything: bool = False  # even those that the model in service has made, after an edit to verbetes or categories


@dataclass(frozen=True)
class CarryArguments:
    version: int  # the model that has the transformer


# Results leave out of their JSON the fields that do not apply.


class TrainingResult(msgspec.Struct, omit_defaults=True):
    skipped: bool = False
    model: int | None = None  # the new version's id
    verdict: str = ""  # a `PromotionResult`
    decisions: int | None = None
    scores: dict[str, int | float] | None = None


class AuditResult(msgspec.Struct):
    checked: int
    doubts: int


class SuggestingResult(msgspec.Struct, omit_defaults=True):
    suggested: int | None = None
    parts: int | None = None  # how many jobs it was shared out as, if it was


class TransformerResult(msgspec.Struct, omit_defaults=True):
    history: dict[str, Any] | None = None  # the fine-tuning's curves, as `tuning.show` reported them
    before: dict[str, int | float] = msgspec.field(default_factory=dict)  # the held-out scores without the transformer
    after: dict[str, int | float] = msgspec.field(default_factory=dict)
    model: int | None = None  # the new version's id, if the transformer was kept


TRAIN = register(
    JobKind(
        name="train",
        title=gettext_noop("Train a model"),
        function="verbetacao.learning.training.retraining.train",
        arguments=TrainingArguments,
        result=TrainingResult,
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
        result=AuditResult,
        queue="training",
        one_at_a_time=True,
    )
)

ADD_TRANSFORMER = register(
    JobKind(
        name="transformer",
        title=gettext_noop("Add a transformer to the model"),
        function="verbetacao.learning.encoder.adding.add",
        arguments=Recipe,
        result=TransformerResult,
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
        result=TransformerResult,
        queue="gpu",
    )
)

SUGGEST = register(
    JobKind(
        name="suggest",
        title=gettext_noop("Suggest headers"),
        function="verbetacao.learning.suggesting.backlog.suggest",
        arguments=SuggestingArguments,
        result=SuggestingResult,
        follows={DECISIONS_ARRIVED: SuggestingArguments(), VOCABULARY_IMPORTED: SuggestingArguments(everything=True)},
    )
)

RERANK = register(
    JobKind(
        name="deep-suggest",
        title=gettext_noop("Refine suggestions with the transformer"),
        function="verbetacao.learning.suggesting.backlog.rerank",
        arguments=SuggestingArguments,
        result=SuggestingResult,
        queue="gpu",
    )
)

LEARN_CATEGORIES = register(
    JobKind(
        name="categories",
        title=gettext_noop("Learn the categories"),
        function="verbetacao.learning.training.categories.refit",
        arguments=Nothing,
        result=Nothing,
        follows={HIERARCHY_PUBLISHED: Nothing()},
    )
)
