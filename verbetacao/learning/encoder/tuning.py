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

POINTS = 300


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
        # That of the last job of each kind to fail stays too, for its retry.
        failed = Job.objects.filter(state=State.FAILED).order_by("kind", "-pk").distinct("kind")
        wanted = [*Job.objects.filter(state__in=ACTIVE), *failed]
        storage.keep_only("checkpoints", {f"checkpoints/{job.pk}" for job in wanted})
        yield Path(default_storage.path(f"checkpoints/{run.job.pk}/last.safetensors"))
    storage.remove(f"checkpoints/{run.job.pk}")


def show(run: Run, history: "History", finished: int = 0, trainings: int = 1) -> None:
    """Report one training's progress, where it is one of several."""
    if run.job.stage != "Fine-tuning":
        left = (trainings - finished) * history.seconds_in_all - history.seconds_in_all * history.step / history.steps
        estimate = _("On %(device)s, at %(rate)s decisions a second, this takes about %(time)s.")
        run.warn(
            estimate % {"device": history.device, "rate": number(history.decisions_a_second, 1), "time": duration(left)}
        )
    curves = asdict(history) | {"losses": history.losses[:: len(history.losses) // POINTS + 1]}
    run.report(run.job.result | {"history": curves})
    run.progress(gettext_noop("Fine-tuning"), (finished + history.step / history.steps) / trainings)
