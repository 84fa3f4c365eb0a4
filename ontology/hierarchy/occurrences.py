"""Which decisions each concept occurs in, as a sparse matrix."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from ontology.arrays import Array
from ontology.hierarchy.concepts import WordLists, may_be_acronym
from ontology.text.folding import fold


def incidence(rows: Sequence[Collection[Any]], columns: Iterable[Hashable]) -> csr_array:
    """(rows, columns), with a one where a row holds a column's key. Other keys are ignored."""
    places = {key: place for place, key in enumerate(columns)}
    found = np.fromiter((places.get(key, -1) for key in chain.from_iterable(rows)), np.int32)
    owners = np.repeat(np.arange(len(rows), dtype=np.int32), [len(row) for row in rows])
    coordinates = owners[found >= 0], found[found >= 0]
    return csr_array((np.ones(len(coordinates[0]), np.float32), coordinates), shape=(len(rows), len(places))).sign()


@dataclass(frozen=True)
class Occurrences:
    keys: list[str]  # of the concepts, commonest first
    words: list[str]  # how each is most often written
    matrix: csr_array  # (decisions, concepts)

    @classmethod
    def count(cls, headers: Sequence[Collection[int]], labels: Mapping[int, str], lists: WordLists) -> Self:
        return cls.of(incidence(headers, labels), list(labels.values()), lists)

    @classmethod
    def of(cls, by_verbete: csr_array, labels: Sequence[str], lists: WordLists) -> Self:
        """From (decisions, labels)."""
        parts = list(map(lists.concepts, labels))
        written: dict[str, Counter[str]] = defaultdict(Counter)
        mixed_case = sum(map(str.isupper, labels)) < len(labels) / 2
        for label, found, uses in zip(labels, parts, by_verbete.sum(0).tolist(), strict=True):
            for key, word in found.items():
                written[key][label if mixed_case and word.upper() == label and may_be_acronym(label) else word] += uses
        keys = sorted(written)
        matrix = (by_verbete @ incidence(parts, keys)).sign()
        order = np.argsort(-matrix.sum(0), kind="stable")
        return cls([keys[each] for each in order], [_usual(written[keys[each]]) for each in order], matrix[:, order])


def association(occurrences: csr_array) -> Array:
    """Between the columns: normalised pointwise mutual information, from 0 (by chance or less) to 1 (always together)."""
    joint = np.clip((occurrences.T @ occurrences).toarray() / max(occurrences.shape[0], 1), 1e-9, 1 - 1e-6)
    alone = joint.diagonal()
    found = np.log(joint / np.outer(alone, alone)) / -np.log(joint) * (joint > 2e-9)
    np.fill_diagonal(found, 0)
    return np.clip(found, 0, 1)


def _usual(written: Counter[str]) -> str:
    """The commonest word, with its accents unless they are a rare slip."""
    commonest = fold(written.most_common(1)[0][0])
    return max(
        (word for word in written if fold(word) == commonest),
        key=lambda word: written[word] * (1 if word.isascii() else 10),
    )
