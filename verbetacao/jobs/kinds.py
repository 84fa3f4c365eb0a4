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
    "import": Kind(gettext_noop("Import decisions"), "verbetacao.imports.importing.import_file"),
    "undo-import": Kind(gettext_noop("Undo an import"), "verbetacao.imports.undoing.undo_import"),
    "settle-holds": Kind(gettext_noop("Settle the held decisions"), "verbetacao.corpus.secrecy.settling.settle_all"),
    "backup": Kind(gettext_noop("Back up the site"), "verbetacao.local.backups.making.nightly_job", one_at_a_time=True),
    "backup-by-hand": Kind(gettext_noop("Back up the site"), "verbetacao.local.backups.making.job_by_hand"),
    "vocabulary": Kind(gettext_noop("Import verbetes"), "verbetacao.vocabulary.importing.import_file"),
    "train": Kind(
        gettext_noop("Train a model"), "verbetacao.learning.training.retraining.train", "training", one_at_a_time=True
    ),
    "audit": Kind(
        gettext_noop("Check the approved headers"),
        "verbetacao.learning.training.doubts.audit",
        "training",
        one_at_a_time=True,
    ),
    "transformer": Kind(
        gettext_noop("Add a transformer to the model"),
        "verbetacao.learning.encoder.adding.add",
        "gpu",
        one_at_a_time=True,
    ),
    "carry-transformer": Kind(
        gettext_noop("Try the transformer with the new model"), "verbetacao.learning.encoder.adding.carry_over", "gpu"
    ),
    "deep-suggest": Kind(
        gettext_noop("Refine suggestions with the transformer"),
        "verbetacao.learning.suggesting.backlog.refresh_deeply",
        "gpu",
    ),
    "verbert": Kind(gettext_noop("The verBERT experiment"), "verbetacao.experiments.running.run_verbert", "gpu"),
    "svm-study": Kind(gettext_noop("The SVM study"), "verbetacao.experiments.running.run_svm_study", "training"),
    "hierarchy": Kind(gettext_noop("Build the hierarchy"), "verbetacao.hierarchy.building.build"),
    "comparison": Kind(gettext_noop("Compare clustering methods"), "verbetacao.hierarchy.building.compare"),
    "categories": Kind(gettext_noop("Learn the categories"), "verbetacao.learning.suggesting.categories.refit"),
    "suggest": Kind(gettext_noop("Suggest headers"), "verbetacao.learning.suggesting.backlog.refresh"),
}
