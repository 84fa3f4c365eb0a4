from typing import Any

from django.conf import settings

from verbetacao.core.errors import UserError
from verbetacao.corpus.models import Acordao
from verbetacao.imports.jobs import IMPORT, ImportArguments
from verbetacao.jobs.running import run_here
from verbetacao.learning.jobs import TRAIN, TrainingArguments
from verbetacao.learning.models import ModelVersion
from verbetacao.local.management.commands import up

FICTIONAL_DECISIONS = settings.PACKAGE / "local" / "demo" / "acordaos.jsonl"


class Command(up.Command):
    help = "Run a trained site on fictional decisions, in the `demo` folder of VERBETACAO_HOME."

    def handle(self, port: int, **options: Any) -> None:
        if not settings.DEMO:
            raise UserError("The demo starts only as `verbetacao demo`, which keeps it apart from your data.")
        if not Acordao.objects.exists():
            run_here(IMPORT, ImportArguments(path=str(FICTIONAL_DECISIONS)))
        if not ModelVersion.objects.exists():
            self.stdout.write("Training on the fictional decisions...")
            run_here(TRAIN, TrainingArguments())
        super().handle(port)
