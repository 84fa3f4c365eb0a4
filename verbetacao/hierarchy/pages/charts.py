"""What the hierarchy's charts show."""

from collections import Counter

from django.utils.translation import gettext as _

from ontology.hierarchy.tree import Tree
from verbetacao.core.charts import Chart, Series, bar_chart
from verbetacao.hierarchy.models import Summary

SMALLEST_RADIUS = 2.5  # pixels
RADIUS_RANGE = 9  # pixels


def sizes(tree: Tree, summary: Summary) -> Chart:
    decisions: Counter[str] = Counter()
    for category_id, category in tree.categories.items():
        decisions[category.name] = summary.categories[category_id].decisions
    return bar_chart(_("Decisions in each category"), dict(decisions.most_common()), horizontal=True)


def cluster_map(tree: Tree) -> Chart:
    """A concept stays where its clustering put it, so one that an admin moved shows among another colour."""
    largest_count = max(concept.count for concept in tree.concepts.values())
    series = []
    for category_id, category in tree.categories.items():
        if bubbles := _bubbles(tree, category_id, largest_count):
            series.append(Series(label=category.name, data=bubbles))
    return Chart(_("Map of the categories"), "bubble", [], series, tall=True)


def _bubbles(tree: Tree, category_id: int, largest_count: int) -> list[dict[str, float | str]]:
    """As Chart.js reads them."""
    bubbles: list[dict[str, float | str]] = []
    for key in tree.roots(category_id):
        concept = tree.concepts[key]
        if concept.point:
            x, y = concept.point
            radius = SMALLEST_RADIUS + RADIUS_RANGE * (concept.count / largest_count) ** 0.5
            bubbles.append({"x": x, "y": y, "r": radius, "word": concept.word})
    return bubbles
