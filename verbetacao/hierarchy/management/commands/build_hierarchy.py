from argparse import ArgumentParser
from typing import Any

from verbetacao.core.commands import SiteCommand, add_form_arguments, form_values
from verbetacao.hierarchy import placement
from verbetacao.hierarchy.forms import BuildForm
from verbetacao.hierarchy.jobs import BUILD_HIERARCHY, COMPARE_METHODS, BuildArguments
from verbetacao.hierarchy.models import Hierarchy
from verbetacao.jobs.running import run_here


class Command(SiteCommand):
    help = "Cluster the verbetes' concepts into categories, as a draft that keeps admins' names and moves."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--publish", action="store_true", help="publish the draft too")
        parser.add_argument("--compare", action="store_true", help="only compare methods and sizes, and store nothing")
        add_form_arguments(parser, BuildForm)

    def handle(self, publish: bool, compare: bool, **options: Any) -> None:
        parameters = form_values(BuildForm, options)
        if compare:
            for row in run_here(COMPARE_METHODS, BuildArguments(parameters)).result["rows"]:
                self.stdout.write("{method:10} {dimensions:3} dimensions: ".format(**row) + _quality(row))
            return
        draft = Hierarchy.objects.get(
            pk=run_here(BUILD_HIERARCHY, BuildArguments(parameters, publish=publish)).result["hierarchy"]
        )
        tree = placement.of_version(draft.pk).tree
        for number, category in tree.categories.items():
            self.stdout.write(f"{draft.summary['categories'][str(number)]['decisions']:7}  {category.name}")
        self.stdout.write(
            f"{len(tree.concepts)} concepts in {len(tree.categories)} categories: {_quality(draft.built['quality'])}."
        )
        self.stdout.write(
            "Published." if publish else "Saved as a draft. Publish it on the Categories page, or with --publish."
        )


def _quality(quality: dict[str, Any]) -> str:
    return "cohesion {cohesion:.3f}, balance {balance:.2f}, silhouette {silhouette:.2f}".format(**quality)
