"""The model in service, in today's vocabulary. Each call checks for a newer one, so no process needs a restart."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import lru_cache

import numpy as np
from django.utils import timezone
from django.utils.translation import gettext as _

from classifier.categories import chosen
from classifier.files import UnreadableModelError
from classifier.model import Model, in_blocks
from classifier.records import Document, Evidence, Prediction, Verdicts
from classifier.sources.texts import Texts
from verbetacao.core.errors import UserError
from verbetacao.corpus.header import Header
from verbetacao.corpus.vocabulary import Vocabulary, current_vocabulary
from verbetacao.jobs.models import Job, State
from verbetacao.jobs.queueing import cancel, enqueue_unless_under_way
from verbetacao.jobs.running import run_here
from verbetacao.learning import storage
from verbetacao.learning.jobs import (
    TRAIN,
    TrainingArguments,
)
from verbetacao.learning.models import ModelVersion
from verbetacao.learning.suggesting.categories import Categoriser, Ranking, categoriser

logger = logging.getLogger(__name__)
RETRY_AFTER = timedelta(minutes=10)


class NoModelError(UserError):
    pass


class RetrainingError(NoModelError):
    """The model in service cannot be read, and a training has been queued."""


@dataclass(frozen=True)
class Proposal:
    ranked: list[tuple[int, float]]
    header: Header
    categories: Sequence[tuple[int, float]] = ()

    @property
    def proposed(self) -> set[int]:
        return set(self.header.verbete_ids)

    @property
    def proposed_categories(self) -> list[int]:
        marks = chosen(np.array([chance for _, chance in self.categories]))
        return [category for (category, _), marked in zip(self.categories, marks.tolist(), strict=True) if marked]

    @property
    def certainty(self) -> float:
        """The F1 that the proposed header can expect."""
        proposed = self.proposed
        expected_hits = sum(probability for verbete, probability in self.ranked if verbete in proposed)
        return 2 * expected_hits / (len(proposed) + sum(probability for _, probability in self.ranked) + 1e-9)


@dataclass(frozen=True)
class Engine:
    version: ModelVersion
    vocabulary: Vocabulary
    model: Model
    successors: dict[int, list[int]]  # of the model's verbetes that have since been merged or split
    categoriser: Categoriser | None

    def propose(self, documents: Sequence[Document]) -> list[Proposal]:
        return [proposal for _prediction, proposal in self.predict(documents)]

    def predict(self, documents: Sequence[Document]) -> list[tuple[Prediction, Proposal]]:
        """What the model says in its own verbetes, and that in today's, with the categories."""

        def block(rows: slice) -> list[tuple[Prediction, Proposal]]:
            texts = self.model.read(documents[rows])
            predictions = self.model.predict_block(documents[rows], texts)
            proposals = list(map(self.today, predictions))
            proposals = self._categorised(proposals, texts, [each.ranked for each in proposals])
            return list(zip(predictions, proposals, strict=True))

        return in_blocks(block, len(documents))

    def _categorised(self, proposals: list[Proposal], texts: Texts, rankings: Sequence[Ranking]) -> list[Proposal]:
        if not self.categoriser:
            return proposals
        found = self.categoriser.rank(texts.vectors, rankings)
        return [replace(proposal, categories=categories) for proposal, categories in zip(proposals, found, strict=True)]

    def rerank(self, document: Document, verdicts: Verdicts) -> Proposal:
        """The verbetes not yet judged."""
        accepted, rejected = (
            {old for now in each for old in self._forebears(now)} for each in (verdicts.accepted, verdicts.rejected)
        )
        proposal = self.today(self.model.rerank(document, Verdicts(accepted, rejected)))
        ranked = [pair for pair in proposal.ranked if pair[0] not in accepted | rejected]
        sure = [(verbete, 1.0) for verbete in verdicts.accepted]
        return self._categorised([Proposal(ranked, Header())], self.model.read([document]), [ranked + sure])[0]

    def explain(self, document: Document, verbetes: Sequence[int]) -> dict[int, Evidence]:
        families = {verbete: self._forebears(verbete) for verbete in verbetes}
        found = self.model.explain(document, list({each for family in families.values() for each in family}))
        evidence = {verbete: [found[each] for each in family if each in found] for verbete, family in families.items()}
        return {
            verbete: Evidence(
                sorted({passage for part in parts for passage in part.passages}),
                list(dict.fromkeys(example for part in parts for example in part.examples)),
            )
            for verbete, parts in evidence.items()
        }

    def _forebears(self, verbete: int) -> list[int]:
        return [verbete, *(old for old, now in self.successors.items() if verbete in now)]

    def today(self, prediction: Prediction) -> Proposal:
        vocabulary = self.vocabulary
        entries = [
            vocabulary.new_entry(heir, qualifies)
            for verbete_id, qualifies in prediction.header
            for heir in vocabulary.offered_ids([verbete_id])
        ]
        return Proposal(vocabulary.current_ranking(prediction.ranked), Header(entries).without_repeats())


@lru_cache(maxsize=1)
def _stored(folder: str) -> Model:
    return storage.fetch(Model, folder)


@lru_cache(maxsize=1)
def _in_vocabulary(folder: str, vocabulary: Vocabulary) -> tuple[Model, dict[int, list[int]]]:
    model = _stored(folder)
    offered = vocabulary.offered
    if not model.columns.keys() <= vocabulary.verbetes.keys():
        raise UnreadableModelError("It has a verbete that the site does not.")
    replaced = {term.id: vocabulary.offered_ids([term.id]) for term in vocabulary.verbetes.values() if term.successors}
    successors = {old: now for old, now in replaced.items() if now and old in model.columns}
    return model.with_vocabulary(offered | dict.fromkeys(successors, "")), successors


def engine() -> Engine:
    version = ModelVersion.objects.filter(current=True).defer("f1_by_decision", "weakest").first()
    vocabulary = current_vocabulary()
    if version is None and vocabulary.offered:
        raise NoModelError(
            _("No model has been trained yet. Train one on the Models page, or with `verbetacao train`.")
        )
    if version is None:
        raise NoModelError(
            _(
                "There are no verbetes to suggest yet. Import decisions that have headers, or a list of verbetes, and train."
            )
        )
    try:
        return Engine(
            version, vocabulary, *_in_vocabulary(version.folder, vocabulary), categoriser(version, vocabulary)
        )
    except UnreadableModelError as error:
        is_news = ModelVersion.objects.filter(pk=version.pk, unreadable="").update(unreadable=str(error))
        if is_news:
            logger.error("Model %s cannot be read, and will be retrained: %s", version.pk, error)
        # Not at every request, or a training that fails would be started over and over.
        if is_news or not Job.objects.filter(kind="train", created_at__gt=timezone.now() - RETRY_AFTER).exists():
            enqueue_unless_under_way(TRAIN, TrainingArguments())
        raise RetrainingError(_("The model's files cannot be read. A new one is being trained.")) from error


def engine_for_command() -> Engine:
    """A command may be running with no worker beside it, so it trains anew by itself if it must."""
    try:
        return engine()
    except RetrainingError:
        for job_id in Job.objects.filter(kind="train", state=State.QUEUED).values_list("pk", flat=True):
            cancel(job_id)
        run_here(TRAIN, TrainingArguments())
        return engine()
