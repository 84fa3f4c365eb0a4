"""Which model is in service."""

from statistics import fmean, stdev, variance

from django.utils import timezone
from django.utils.translation import gettext as _

from verbetacao.core.db.locks import Lock, exclusively
from verbetacao.core.errors import UserError
from verbetacao.learning import storage
from verbetacao.learning.models import ModelVersion, Policy, Verdict

TOLERANCE = 0.01  # in F1@5
MIN_COMPARED = 15
KEPT = 5


def compare(new: ModelVersion, old: ModelVersion) -> tuple[float, float] | None:
    """The gain in F1@5 and its standard error, on decisions that neither learned from before it was scored.

    Each is judged against the headers of its own day. Against today's, a corrupted archive would fail both alike.
    """
    ours = new.f1_by_decision
    theirs = old.f1_by_decision
    gains = [ours[decision] - theirs[decision] for decision in ours.keys() & theirs.keys()]
    if len(gains) >= MIN_COMPARED:
        return fmean(gains), stdev(gains) / len(gains) ** 0.5
    if min(len(ours), len(theirs)) >= MIN_COMPARED:
        error = sum(variance(each.values()) / len(each) for each in (ours, theirs)) ** 0.5
        return fmean(ours.values()) - fmean(theirs.values()), error
    return None


def consider(version: ModelVersion) -> None:
    """Record a new version, and put it in service unless it is clearly worse."""
    with exclusively(Lock.MODELS):
        current = ModelVersion.objects.filter(current=True).first()
        if current is None or not current.usable:
            version.verdict = Verdict.FIRST
        else:
            version.verdict = Verdict.UNTESTED
            if comparison := compare(version, current):
                version.difference, error = comparison
                version.verdict = Verdict.WORSE if version.difference < -max(TOLERANCE, 2 * error) else Verdict.NO_WORSE
            if version.verdict != Verdict.WORSE and Policy.load().paused:
                version.verdict = Verdict.PAUSED
        version.save()
        if version.verdict not in (Verdict.WORSE, Verdict.PAUSED):
            _serve(version)


def add_transformer(
    base_id: int, encoder: str, folder: str, before: dict[str, float], after: dict[str, float], seconds: float
) -> ModelVersion:
    """A copy of a version, with a transformer. Later trainings are still compared with its CPU part, like for like."""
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
        version.verdict = Verdict.TRANSFORMER
        version.scores = after
        version.difference = after["f1@5"] - before["f1@5"]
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


def prune() -> None:
    """Keep the files of the newest versions and of the last in service. Only a training calls this, so none is being written."""
    with exclusively(Lock.MODELS):
        versions = ModelVersion.objects.values_list("pk", flat=True)
        kept = [*versions[:KEPT], *versions.exclude(served_at=None).order_by("-served_at")[:2]]
        ModelVersion.objects.exclude(pk__in=kept).update(folder="")
    storage.keep_only("models", set(ModelVersion.objects.values_list("folder", flat=True)))
