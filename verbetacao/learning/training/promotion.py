"""Which model is in service."""

import logging
from collections.abc import Callable, Mapping
from statistics import fmean, stdev, variance
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from verbetacao.core.db.locks import Lock, exclusively
from verbetacao.core.errors import UserError
from verbetacao.learning import storage
from verbetacao.learning.models import ModelVersion, Policy, PromotionResult

logger = logging.getLogger(__name__)
TOLERANCE = 0.01  # in F1@5
MIN_COMPARED = 15
OUTGROWN = 2  # times the decisions that the model in service learned from
MOST_FORGIVEN = 0.2  # F1@5 lost on that model's own decisions; a greater loss means spoiled headers
KEPT = 5  # the newest versions, whose files are not pruned
KEPT_SERVED = 2  # and the last to be in service


class Comparison(NamedTuple):
    gain: float  # in F1@5
    standard_error: float

    @property
    def is_clearly_worse(self) -> bool:
        return self.gain < -max(TOLERANCE, 2 * self.standard_error)

    @property
    def is_clearly_better(self) -> bool:
        return self.gain > max(TOLERANCE, 2 * self.standard_error)


F1ByDecision = Mapping[str, float]


def compare(new: ModelVersion, old: ModelVersion) -> Comparison | None:
    """On decisions that neither learned from before it was scored. None if those are too few.

    Each was scored against the headers as they were when it was trained. Against today's, a corrupted archive would
    fail both alike.
    """
    new_f1 = new.f1_by_decision
    old_f1 = old.f1_by_decision
    if paired := _paired(new_f1, old_f1):
        return paired
    # With too few decisions in common, their means are compared as two independent samples.
    if min(len(new_f1), len(old_f1)) >= MIN_COMPARED:
        squared_error = variance(new_f1.values()) / len(new_f1) + variance(old_f1.values()) / len(old_f1)
        return Comparison(fmean(new_f1.values()) - fmean(old_f1.values()), squared_error**0.5)
    return None


def _gains_on_shared(new_f1: F1ByDecision, old_f1: F1ByDecision) -> list[float]:
    return [new_f1[decision] - old_f1[decision] for decision in new_f1.keys() & old_f1.keys()]


def _paired(new_f1: F1ByDecision, old_f1: F1ByDecision) -> Comparison | None:
    gains = _gains_on_shared(new_f1, old_f1)
    if len(gains) < MIN_COMPARED:
        return None
    return Comparison(fmean(gains), stdev(gains) / len(gains) ** 0.5)


def _loss_on_shared(new: ModelVersion, old: ModelVersion) -> float:
    gains = _gains_on_shared(new.f1_by_decision, old.f1_by_decision)
    return -fmean(gains) if gains else 0


def _compare_for_service(
    new: ModelVersion, old: ModelVersion, score_old_on_newcomers: Callable[[], F1ByDecision]
) -> Comparison | None:
    """A model of a small pilot is best on the pilot's decisions, however little it knows of those that came after."""
    comparison = compare(new, old)
    has_outgrown = new.decisions >= OUTGROWN * old.decisions
    if comparison and comparison.is_clearly_worse and has_outgrown and _loss_on_shared(new, old) <= MOST_FORGIVEN:
        on_whole_archive = _paired(new.f1_by_decision, {**score_old_on_newcomers(), **old.f1_by_decision})
        if on_whole_archive and on_whole_archive.is_clearly_better:
            return on_whole_archive
    return comparison


def save_and_consider(version: ModelVersion, score_old_on_newcomers: Callable[[], F1ByDecision]) -> None:
    """Record a new version, and put it in service unless it is clearly worse.

    The function scores the model in service on those of the version's held-out decisions that it has never seen.
    """
    with exclusively(Lock.MODELS):
        current = ModelVersion.objects.filter(current=True).first()
        comparison = None
        if current and current.usable:
            comparison = _compare_for_service(version, current, score_old_on_newcomers)
            current.refresh_from_db(fields=["unreadable"])  # scoring it may have found that out
        if current and current.usable:
            version.difference = comparison.gain if comparison else None
            version.verdict = _result_of(comparison)
        else:
            version.verdict = PromotionResult.FIRST
        version.save()
        if version.verdict not in (PromotionResult.WORSE, PromotionResult.PAUSED):
            _serve(version)


def _result_of(comparison: Comparison | None) -> PromotionResult:
    if comparison and comparison.is_clearly_worse:
        return PromotionResult.WORSE
    if Policy.load().paused:
        return PromotionResult.PAUSED
    return PromotionResult.NO_WORSE if comparison else PromotionResult.UNTESTED


def add_transformer(
    base_id: int, *, encoder: str, folder: str, scores: dict[str, float], difference: float, seconds: float
) -> ModelVersion:
    """Save a copy of a version, with a transformer.

    The copy keeps its base's scores by decision, so later trainings are compared with its CPU part, like for like.
    """
    with exclusively(Lock.MODELS):
        version = ModelVersion.objects.get(pk=base_id)
        replaces_base = version.current and not Policy.load().paused
        version.pk = None
        version._state.adding = True
        version.current = False
        version.served_at = None
        version.encoder = encoder
        version.transformer_folder = folder
        version.seconds = seconds
        version.verdict = PromotionResult.TRANSFORMER
        version.scores = scores
        version.difference = difference
        version.save()
        if replaces_base:
            _serve(version)
        return version


def _serve(version: ModelVersion) -> None:
    ModelVersion.objects.filter(current=True).update(current=False)
    version.current = True
    version.served_at = timezone.now()
    version.save(update_fields=["current", "served_at"])


def usable(version_id: int) -> ModelVersion:
    version = ModelVersion.objects.get(pk=version_id)
    if not version.usable:
        raise UserError(_("This model's files are no longer available."))
    return version


def choose(version_id: int) -> None:
    """An admin's choice. Going back to an older model pauses promotion, or the next training would undo it."""
    with exclusively(Lock.MODELS):
        version = usable(version_id)
        if ModelVersion.objects.filter(current=True, pk__gt=version.pk).exists():
            set_paused(True)
        _serve(version)


def set_paused(paused: bool) -> None:
    Policy.objects.update_or_create(pk=1, defaults={"paused": paused})


def record_unreadable(version: ModelVersion, reason: str) -> bool:
    """Mark a version whose files were refused, so that the next model replaces it. False if that was known."""
    is_news = ModelVersion.objects.filter(pk=version.pk, unreadable="").update(unreadable=reason) > 0
    if is_news:
        logger.error("Model %s cannot be read, and will be retrained: %s", version.pk, reason)
    return is_news


def prune() -> None:
    """Delete the files of old versions. Only a training calls this, so none is being written."""
    with exclusively(Lock.MODELS):
        version_ids = ModelVersion.objects.values_list("pk", flat=True)
        last_served = version_ids.exclude(served_at=None).order_by("-served_at")
        kept_ids = [*version_ids[:KEPT], *last_served[:KEPT_SERVED]]
        ModelVersion.objects.exclude(pk__in=kept_ids).update(folder="")
    storage.keep_only(storage.MODELS, set(ModelVersion.objects.values_list("folder", flat=True)))
