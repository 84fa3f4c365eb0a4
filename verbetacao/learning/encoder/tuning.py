"""What every job that fine-tunes an encoder shares: its checkpoint, its live curves and its errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from django.core.files.storage import default_storage
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from classifier.encoder.recipe import EncoderError
from verbetacao.core.errors import UserError
from verbetacao.core.tags import duration, number
from verbetacao.jobs.models import ACTIVE, Job, State
from verbetacao.jobs.running import Run
from verbetacao.learning import storage

if TYPE_CHECKING:
    from classifier.encoder.fitting import History

POINTS = 300  # about the most that a loss curve keeps
CHECKPOINTS = "checkpoints"
STAGE = gettext_noop("Fine-tuning")


def has_torch() -> bool:
    return bool(find_spec("torch") and find_spec("transformers"))


@contextmanager
def using_an_encoder(run: Run) -> Iterator[None]:
    if not has_torch():
        raise UserError(_("This needs torch and transformers. Install them with: pip install '.[bert]'"))
    run.progress(gettext_noop("Loading the encoder"), 0)
    try:
        yield
    except EncoderError as error:
        raise UserError(str(error)) from error


@contextmanager
def fine_tuning(run: Run) -> Iterator[Path]:
    """Gives the checkpoint's path, which is in the shared storage so that any worker can resume from it."""
    with using_an_encoder(run):
        _remove_stale_checkpoints()
        yield Path(default_storage.path(f"{_checkpoint_folder(run.job)}/last.safetensors"))
    storage.remove(_checkpoint_folder(run.job))


def _checkpoint_folder(job: Job) -> str:
    return f"{CHECKPOINTS}/{job.pk}"


def _remove_stale_checkpoints() -> None:
    """Those of the active jobs stay, and so does that of the last job of each kind to fail, for its retry."""
    active = Job.objects.filter(state__in=ACTIVE)
    last_failed = Job.objects.filter(state=State.FAILED).order_by("kind", "-pk").distinct("kind")
    storage.keep_only(CHECKPOINTS, {_checkpoint_folder(job) for job in [*active, *last_failed]})


def show(run: Run, history: "History", finished: int = 0, trainings: int = 1) -> None:
    """Report a training's progress. It may be one of several `trainings`, some of which are `finished`."""
    done = finished + history.step / history.steps
    if run.job.stage != STAGE:
        _tell_estimate(run, history, seconds_left=(trainings - done) * history.seconds_in_all)
    stride = len(history.losses) // POINTS + 1
    curves = asdict(history) | {"losses": history.losses[::stride]}
    run.report(run.job.result | {"history": curves})
    run.progress(STAGE, done / trainings)


def _tell_estimate(run: Run, history: "History", seconds_left: float) -> None:
    figures = {"device": history.device, "rate": number(history.decisions_a_second, 1), "time": duration(seconds_left)}
    run.warn(_("On %(device)s, at %(rate)s decisions a second, this takes about %(time)s.") % figures)
