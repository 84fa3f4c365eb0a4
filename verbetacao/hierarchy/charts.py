"""What the hierarchy's and the statistics' charts show."""

from typing import Any

from django.core.cache import cache
from django.utils.translation import gettext as _

from ontology.exploration import Exploration, explore
from ontology.tree import Tree
from verbetacao.charts import Chart, bars
from verbetacao.corpus import vocabulary
from verbetacao.corpus.models import PUBLISHED, Acordao, Verbete

SAMPLE, KEPT_SECONDS = 2000, 300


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


def _explored() -> tuple[Exploration, int]:
    """Ids are random, so their order samples. A full sample hardly changes, so it is kept for a while."""
    if kept := cache.get("exploration"):
        return kept
    terms = vocabulary.current()
    rows = (
        Acordao.objects.filter(PUBLISHED).order_by("uuid").values_list("ementa", "body_start", "verbete_ids")[:SAMPLE]
    )
    decisions = [(ementa[start:], list(map(terms.label, ids))) for ementa, start, ids in rows]
    found = explore(decisions, Verbete.objects.filter(uses__gt=0).values_list("uses", flat=True)), len(decisions)
    if len(decisions) == SAMPLE:
        cache.set("exploration", found, KEPT_SECONDS)
    return found


def exploration() -> tuple[list[Chart], int]:
    """The charts, and the size of the sample behind those that read texts."""
    found, sample = _explored()
    return [
        bars(_("Decisions, by words in the ementa"), found.lengths),
        bars(_("Decisions, by verbetes in the header"), found.sizes),
        bars(_("Decisions, by the percentage of their verbetes found in the ementa"), found.presence),
        bars(_("Verbetes, by the number of headers that have them"), found.frequencies),
        bars(_("Pairs of verbetes, by the percentage of times that they come in their usual order"), found.order),
    ], sample
