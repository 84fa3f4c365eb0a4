"""Every published header as one matrix, which each process holds in memory and brings up to date from the history."""

from dataclasses import dataclass, field
from itertools import chain

import numpy as np
from django.db.models import QuerySet
from scipy.sparse import csr_array, vstack

from ontology.arrays import Array
from verbetacao.core.db.caching import ProcessCache
from verbetacao.corpus.models import PUBLISHED, Acordao, Revision
from verbetacao.corpus.writes import last_revision

# The matrix is as wide as an id can be, which costs a sparse one nothing, so a new verbete never changes its shape.
WIDTH = 2**31 - 1


@dataclass(frozen=True)
class Headers:
    decision_ids: Array = field(default_factory=lambda: np.zeros(0, np.int64))  # of its rows, ascending
    by_verbete_id: csr_array = field(default_factory=lambda: csr_array((0, WIDTH), dtype=np.float32))
    revision: int = 0  # the last one that it has seen

    def matrix(self, width: int) -> csr_array:
        """(decisions, verbete ids below `width`)."""
        return self.by_verbete_id[:, :width]


def _refreshed(known: Headers) -> Headers:
    last = last_revision()
    if last == known.revision:
        return known
    to_read = Acordao.objects.filter(PUBLISHED)
    unchanged = np.zeros(len(known.decision_ids), bool)
    if known.revision:
        newer = Revision.objects.filter(pk__gt=known.revision).order_by()
        changed_ids = list(newer.values_list("acordao", flat=True))
        to_read = to_read.filter(pk__any=changed_ids)
        unchanged = ~np.isin(known.decision_ids, changed_ids)
    fresh = _read(to_read)
    decision_ids = np.concatenate([known.decision_ids[unchanged], fresh.decision_ids])
    rows = vstack([known.by_verbete_id[unchanged], fresh.by_verbete_id], "csr")
    order = np.argsort(decision_ids, kind="stable")
    return Headers(decision_ids[order], rows[order], last)


def _read(acordaos: QuerySet[Acordao]) -> Headers:
    """In the order that the database gives them."""
    headers = dict(acordaos.values_list("pk", "verbete_ids"))
    verbete_ids = np.fromiter(chain.from_iterable(headers.values()), np.int32)
    row_starts = np.cumsum([0, *map(len, headers.values())], dtype=np.int32)
    ones = np.ones(len(verbete_ids), np.float32)
    matrix = csr_array((ones, verbete_ids, row_starts), shape=(len(headers), WIDTH))
    return Headers(np.fromiter(headers, np.int64), matrix)


_cache = ProcessCache(Headers(), _refreshed)


def current() -> Headers:
    return _cache.current()
