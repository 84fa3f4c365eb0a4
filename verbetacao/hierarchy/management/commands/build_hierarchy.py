from argparse import ArgumentParser
from typing import Any

from ontology.hierarchy.parameters import Parameters
from ontology.hierarchy.quality import Quality
from verbetacao.core.commands import SiteCommand, add_form_arguments, form_values
from verbetacao.hierarchy import placement
from verbetacao.hierarchy.forms import BuildForm
from verbetacao.hierarchy.jobs import BUILD_HIERARCHY, COMPARE_METHODS, BuildArguments, ComparisonArguments
from verbetacao.hierarchy.models import Hierarchy
from verbetacao.jobs.running import run_here


class Command(SiteCommand):
    help = "Cluster the verbetes' concepts into categories, as a draft that keeps admins' names and moves."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--publish", action="store_true", help="publish the draft too")
        parser.add_argument("--compare", action="store_true", help="only compare methods and sizes, and store nothing")
        add_form_arguments(parser, BuildForm)

    def handle(self, publish: bool, compare: bool, **options: Any) -> None:
        parameters = Parameters(**form_values(BuildForm, options))
        if compare:
            self._compare(parameters)
        else:
            self._build(parameters, publish)

    def _compare(self, parameters: Parameters) -> None:
        comparison = run_here(COMPARE_METHODS, ComparisonArguments(parameters)).result
        for row in comparison.rows:
            self.stdout.write(f"{row.method:10} {row.dimensions:3} dimensions: {_written(row)}")

    def _build(self, parameters: Parameters, publish: bool) -> None:
        result = run_here(BUILD_HIERARCHY, BuildArguments(parameters, publish=publish)).result
        version = Hierarchy.objects.get(pk=result.hierarchy)
        tree = placement.of_version(version.pk).tree
        for category_id, category in tree.categories.items():
            decisions = version.summary.categories[category_id].decisions
            self.stdout.write(f"{decisions:7}  {category.name}")
        quality = _written(version.built.quality)
        self.stdout.write(f"{len(tree.concepts)} concepts in {len(tree.categories)} categories: {quality}.")
        if publish:
            self.stdout.write("Published.")
        else:
            self.stdout.write("Saved as a draft. Publish it on the Categories page, or with --publish.")


def _written(quality: Quality) -> str:
    return f"cohesion {quality.cohesion:.3f}, balance {quality.balance:.2f}, silhouette {quality.silhouette:.2f}"
