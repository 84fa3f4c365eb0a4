from argparse import ArgumentParser
from typing import Any

from classifier.encoder.recipe import Recipe
from verbetacao.core.commands import SiteCommand, add_form_arguments, form_values
from verbetacao.jobs.running import run_here
from verbetacao.learning.forms import TransformerForm
from verbetacao.learning.jobs import ADD_TRANSFORMER


class Command(SiteCommand):
    help = "Fine-tune an encoder, and add it to the model in service if that improves its held-out scores."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_form_arguments(parser, TransformerForm)

    def handle(self, **options: Any) -> None:
        recipe = Recipe(**form_values(TransformerForm, options))
        result = run_here(ADD_TRANSFORMER, recipe).result
        self.stdout.write(
            f"F1@5 on {result.before['decisions']} held-out decisions: "
            f"{result.before['f1@5']:.3f} without it, {result.after['f1@5']:.3f} with it."
        )
