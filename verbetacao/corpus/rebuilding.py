"""Work out again all that is derived from the decisions: the search index, lookup keys, counts and seals."""

from collections import Counter

from django.db import connection
from django.db.models import QuerySet

from verbetacao.core.db.bulk import update_values
from verbetacao.core.db.queries import in_batches
from verbetacao.corpus import indexing
from verbetacao.corpus.matching import lookup
from verbetacao.corpus.matching.marks import marks_of
from verbetacao.corpus.models import PUBLISHED, VISIBLE, Acordao, Action, Revision, SiteState
from verbetacao.corpus.secrecy import hits, seals
from verbetacao.corpus.secrecy.models import Seal
from verbetacao.corpus.verbetes.counting import Typed, ever_typed, typed_in
from verbetacao.corpus.verbetes.models import Spelling
from verbetacao.corpus.writes import hide, public_labels_changed, writing

# Raise it when any of those is made differently. A site with a lower one is rebuilt before its next command.
INDEX_FORMAT = 2
SEALS_AT_ONCE = 500


def is_due() -> bool:
    return SiteState.load().index_format < INDEX_FORMAT


def rebuild() -> None:
    """In one transaction, so a site is never left with flags and no seals."""
    with writing():
        _rebuild_indexes()
        _recount_spellings()
        hidden = Acordao.everything.exclude(secret=False, withdrawn=False)
        for batch in in_batches(hidden):
            seals.create_or_widen(batch, user=None)
        apply_seals(Seal.standing.all())
        public_labels_changed.send(None)
        SiteState.objects.update_or_create(pk=1, defaults={"index_format": INDEX_FORMAT})


def apply_seals(some: QuerySet[Seal]) -> None:
    """Hide whatever these cover. Call inside `writing()`."""
    for batch in in_batches(some, SEALS_AT_ONCE):
        hide(hits.decisions_under(batch), user=None)


def _rebuild_indexes() -> None:
    with connection.cursor() as cursor:
        cursor.execute("TRUNCATE corpus_searchentry, corpus_decisionkey")
    for batch in in_batches(Acordao.objects.all()):
        indexing.index(batch, replace=False)
        lookup.DECISIONS.add({pk: lookup.keys_of(marks) for pk, marks in marks_of(batch).items()}, new=True)
    # Pasted decisions have more keys; see `review.pasting`.
    for batch in in_batches(Acordao.objects.filter(revisions__action=Action.CREATE)):
        lookup.DECISIONS.add({pk: lookup.every_run(marks) for pk, marks in marks_of(batch).items()}, new=False)
    indexing.sort_new_entries()


def _recount_spellings() -> None:
    published: Counter[Typed] = Counter()
    for header in Acordao.objects.filter(PUBLISHED).values_list("header", flat=True).iterator(10_000):
        published.update(typed_in(header))
    sealed = ever_typed(Revision.objects.filter(acordao__in=Acordao.everything.exclude(VISIBLE)))
    rows = [
        {"id": pk, "published": published[verbete_id, text], "sealed": was_sealed or (verbete_id, text) in sealed}
        for pk, verbete_id, text, was_sealed in Spelling.objects.values_list("pk", "verbete", "text", "sealed")
    ]
    update_values(Spelling, rows)
