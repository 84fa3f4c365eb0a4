"""Every kind of job. Functions are named, not imported, so that any app can start any other's job."""

from dataclasses import dataclass

from django.utils.translation import gettext_noop


@dataclass(frozen=True)
class Kind:
    title: str
    function: str  # takes a `Run` and the job's arguments, and returns its result
    queue: str = "default"
    one_at_a_time: bool = False


KINDS = {
    "import": Kind(gettext_noop("Import decisions"), "verbetacao.corpus.importing.import_file"),
    "vocabulary": Kind(gettext_noop("Import verbetes"), "verbetacao.curation.importing.import_file"),
    "train": Kind(gettext_noop("Train a model"), "verbetacao.learning.training.train", "training", one_at_a_time=True),
    "suggest": Kind(gettext_noop("Suggest headers"), "verbetacao.learning.backlog.refresh"),
}
