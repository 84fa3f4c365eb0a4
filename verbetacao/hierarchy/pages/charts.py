"""What the hierarchy's charts show."""

from typing import Any

from django.utils.translation import gettext as _

from ontology.hierarchy.tree import Tree
from verbetacao.core.charts import Chart, bars


def sizes(tree: Tree, summary: dict[str, Any]) -> Chart:
    counts = {each.name: summary["categories"][str(number)]["decisions"] for number, each in tree.categories.items()}
    return bars(_("Decisions in each category"), dict(sorted(counts.items(), key=lambda pair: -pair[1])), across=True)


def cluster_map(tree: Tree) -> Chart:
    """A concept stays where its clustering put it, so one that an admin moved shows among another colour."""
    largest = max(concept.count for concept in tree.concepts.values())
    series = [
        {
            "label": category.name,
            "data": [
                {
                    "x": concept.point[0],
                    "y": concept.point[1],
                    "r": 2.5 + 9 * (concept.count / largest) ** 0.5,
                    "word": concept.word,
                }
                for concept in map(tree.concepts.__getitem__, tree.roots(number))
                if concept.point
            ],
        }
        for number, category in tree.categories.items()
    ]
    return Chart(_("Map of the categories"), "bubble", [], [each for each in series if each["data"]], tall=True)
