"""The charts of the statistics page."""

from django.core.cache import cache
from django.utils.translation import gettext as _

from ontology.hierarchy.exploration import Exploration, explore
from verbetacao.core.charts import Chart, bars
from verbetacao.corpus.models import PUBLISHED, Acordao, Verbete
from verbetacao.corpus.vocabulary import current_vocabulary

SAMPLE = 2000
KEPT_SECONDS = 300


def _explored() -> tuple[Exploration, int]:
    """Ids are random, so their order samples. A full sample hardly changes, so it is kept for a while."""
    if kept := cache.get("exploration"):
        return kept
    vocabulary = current_vocabulary()
    rows = (
        Acordao.objects.filter(PUBLISHED).order_by("uuid").values_list("ementa", "body_start", "verbete_ids")[:SAMPLE]
    )
    decisions = [(ementa[start:], list(map(vocabulary.label, ids))) for ementa, start, ids in rows]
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
