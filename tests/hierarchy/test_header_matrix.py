import pytest

from tests.support import approve, decision, row
from verbetacao.corpus.models import PUBLISHED, Acordao
from verbetacao.corpus.verbetes.models import Verbete
from verbetacao.hierarchy import header_matrix
from verbetacao.vocabulary import editing


def in_memory():
    headers = header_matrix.current()
    decision_ids = headers.decision_ids.tolist()
    return [(pk, sorted(headers.by_verbete_id[[place]].indices)) for place, pk in enumerate(decision_ids)]


def stored():
    return [(acordao.pk, sorted(acordao.verbete_ids)) for acordao in Acordao.objects.filter(PUBLISHED).order_by("pk")]


@pytest.mark.django_db(transaction=True)
def test_the_headers_in_memory_follow_every_kind_of_change(load, editor):
    for change in (
        lambda: load(row(1, "A. B"), row(2), row(3, "B. C"), row(4, "C")),
        lambda: approve(editor, decision(2), "D"),
        lambda: load(row(3, segredo="sim")),
        lambda: editing.merge(*Verbete.objects.filter(label__in="AC").values_list("pk", flat=True), None),
    ):
        change()
        assert in_memory() == stored() != []
