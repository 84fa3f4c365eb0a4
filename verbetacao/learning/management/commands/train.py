from typing import Any, cast

from verbetacao.core.commands import SiteCommand
from verbetacao.jobs.running import run_here
from verbetacao.learning.jobs import TRAIN, TrainingArguments
from verbetacao.learning.models import ModelVersion


class Command(SiteCommand):
    help = "Train a model on the approved decisions, score it, and put it in service unless it is clearly worse."

    def handle(self, **options: Any) -> None:
        result = run_here(TRAIN, TrainingArguments()).result
        version = ModelVersion.objects.get(pk=cast(int, result.model))  # only a scheduled training is ever skipped
        self.stdout.write(
            f"{version}: {version.decisions} decisions, {version.verbetes} verbetes, {version.seconds:.1f} s."
        )
        if version.scores:
            self.stdout.write(
                "On {decisions} held-out decisions: F1@5 {f1@5:.3f}, micro-F1 {micro_f1:.3f}.".format(**version.scores)
            )
        if version.knows_little:
            self.stdout.write(
                "It knows little so far, and leans on the verbetes' own words. Approved headers will improve it."
            )
        self.stdout.write(version.get_verdict_display())
