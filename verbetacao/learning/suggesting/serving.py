"""The engine in service. Each call checks for a newer model or vocabulary, so no process needs a restart."""

from collections import defaultdict
from datetime import timedelta
from functools import lru_cache

from django.utils import timezone
from django.utils.translation import gettext as _

from classifier.model import Model
from classifier.storage.files import UnreadableModelError
from verbetacao.core.errors import UserError
from verbetacao.corpus.verbetes.vocabulary import Vocabulary, current_vocabulary
from verbetacao.jobs.models import Job, State
from verbetacao.jobs.queueing import cancel, enqueue_unless_under_way
from verbetacao.jobs.running import run_here
from verbetacao.learning import storage
from verbetacao.learning.jobs import TRAIN, TrainingArguments
from verbetacao.learning.models import ModelVersion
from verbetacao.learning.suggesting.categories import Categoriser
from verbetacao.learning.suggesting.engine import Engine
from verbetacao.learning.training import promotion

RETRY_AFTER = timedelta(minutes=10)


class NoModelError(UserError):
    pass


class RetrainingError(NoModelError):
    """The model in service cannot be read, and a training has been queued."""


def engine() -> Engine:
    version = ModelVersion.objects.filter(current=True).defer("f1_by_decision", "weakest").first()
    vocabulary = current_vocabulary()
    if version is None:
        raise NoModelError(_why_there_is_no_model(vocabulary))
    try:
        model, merged_from = _in_vocabulary(version.folder, vocabulary)
    except UnreadableModelError as error:
        _queue_retraining(version, error)
        raise RetrainingError(_("The model's files cannot be read. A new one is being trained.")) from error
    return Engine(version, vocabulary, model, merged_from, Categoriser.of(version, vocabulary))


def engine_for_command() -> Engine:
    """A command may be running with no worker beside it, so it trains anew by itself if it must."""
    try:
        return engine()
    except RetrainingError:
        for job_id in Job.objects.filter(kind=TRAIN.name, state=State.QUEUED).values_list("pk", flat=True):
            cancel(job_id)
        run_here(TRAIN, TrainingArguments())
        return engine()


def _why_there_is_no_model(vocabulary: Vocabulary) -> str:
    if vocabulary.offered:
        return _("No model has been trained yet. Train one on the Models page, or with `verbetacao train`.")
    return _(
        "There are no verbetes to suggest yet. Import decisions that have headers, or a list of verbetes, and train."
    )


def _queue_retraining(version: ModelVersion, error: UnreadableModelError) -> None:
    """Not at every request, or a training that fails would be started over and over."""
    is_news = promotion.record_unreadable(version, str(error))
    recent_trainings = Job.objects.filter(kind=TRAIN.name, created_at__gt=timezone.now() - RETRY_AFTER)
    if is_news or not recent_trainings.exists():
        enqueue_unless_under_way(TRAIN, TrainingArguments())


@lru_cache(maxsize=1)
def _stored(folder: str) -> Model:
    return storage.fetch(Model, folder)


@lru_cache(maxsize=1)
def _in_vocabulary(folder: str, vocabulary: Vocabulary) -> tuple[Model, dict[int, list[int]]]:
    """The model, suggesting the verbetes on offer and those that became them, and the engine's `merged_from`."""
    model = _stored(folder)
    if not model.columns.keys() <= vocabulary.verbetes.keys():
        raise UnreadableModelError("It has a verbete that the site does not.")
    labels = dict(vocabulary.offered)
    merged_from = defaultdict(list)
    for verbete in vocabulary.verbetes.values():
        if verbete.successors and verbete.id in model.columns:
            for current_id in vocabulary.offered_ids([verbete.id]):
                merged_from[current_id].append(verbete.id)
                labels[verbete.id] = verbete.label
    return model.with_vocabulary(labels), dict(merged_from)
