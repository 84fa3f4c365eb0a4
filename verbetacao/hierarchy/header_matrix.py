"""Every published header as one matrix, which each process holds in memory and brings up to date from the history."""

from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from verbetacao.core.db.caching import ProcessCache
from verbetacao.corpus.models import PUBLISHED, Acordao, Revision
from verbetacao.corpus.writes import last_revision

ANY_ID = 2**31 - 1


@dataclass(frozen=True)
class Headers:
    ids: NDArray[Any] = field(default_factory=lambda: np.zeros(0, np.int64))  # of the decisions, ascending
    by_id: csr_array = field(default_factory=lambda: csr_array((0, ANY_ID), dtype=np.float32))
    revision: int = 0  # the last one that it has seen

    def matrix(self, width: int) -> csr_array:
        """(decisions, verbete ids below `width`)."""
        return self.by_id[:, :width]


def _refreshed(known: Headers) -> Headers:
    last = last_revision()
    if last == known.revision:
        return known
    acordaos = Acordao.objects.filter(PUBLISHED)
    kept = np.zeros(len(known.ids), bool)
    if known.revision:
        changed = list(Revision.objects.filter(pk__gt=known.revision).order_by().values_list("acordao", flat=True))
        acordaos = acordaos.filter(pk__any=changed)
        kept = ~np.isin(known.ids, changed)
    rows = dict(acordaos.values_list("pk", "verbete_ids"))
    verbetes = np.fromiter(chain.from_iterable(rows.values()), np.int32)
    starts = np.cumsum([0, *map(len, rows.values())], dtype=np.int32)
    fresh = csr_array((np.ones(len(verbetes), np.float32), verbetes, starts), (len(rows), ANY_ID))
    ids = np.concatenate([known.ids[kept], np.fromiter(rows, np.int64)])
    order = np.argsort(ids, kind="stable")
    return Headers(ids[order], vstack([known.by_id[kept], fresh], "csr")[order], last)


_cache = ProcessCache(Headers(), _refreshed)


def current() -> Headers:
    return _cache.current()
