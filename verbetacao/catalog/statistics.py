"""The charts of the statistics page."""

from typing import NamedTuple

from django.core.cache import cache
from django.utils.translation import gettext as _

from ontology.hierarchy.exploration import Exploration, explore
from verbetacao.core.charts import Chart, bar_chart
from verbetacao.corpus.models import PUBLISHED, Acordao
from verbetacao.corpus.verbetes.models import Verbete
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary

SAMPLED_DECISIONS = 2000
KEPT_SECONDS = 300


class Sample(NamedTuple):
    found: Exploration
    decisions: int  # behind the charts that read texts


def sample() -> Sample:
    """A full sample hardly changes, so it is kept for a while."""
    if kept := cache.get("exploration"):
        return kept
    # Their uuids are random, so this order samples.
    acordaos = Acordao.objects.filter(PUBLISHED).order_by("uuid").only("ementa", "body_start", "verbete_ids")
    acordaos_sampled = list(acordaos[:SAMPLED_DECISIONS])
    vocabulary = current_vocabulary()
    texts_and_labels = [
        (acordao.body, list(map(vocabulary.label, acordao.verbete_ids))) for acordao in acordaos_sampled
    ]
    uses = Verbete.objects.filter(uses__gt=0).values_list("uses", flat=True)
    taken = Sample(explore(texts_and_labels, uses), len(acordaos_sampled))
    if taken.decisions == SAMPLED_DECISIONS:
        cache.set("exploration", taken, KEPT_SECONDS)
    return taken


def charts(found: Exploration) -> list[Chart]:
    return [
        bar_chart(_("Decisions, by words in the ementa"), found.lengths),
        bar_chart(_("Decisions, by verbetes in the header"), found.sizes),
        bar_chart(_("Decisions, by the percentage of their verbetes found in the ementa"), found.presence),
        bar_chart(_("Verbetes, by the number of headers that have them"), found.frequencies),
        bar_chart(_("Pairs of verbetes, by the percentage of times that they come in their usual order"), found.order),
    ]
