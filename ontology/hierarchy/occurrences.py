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

_NO_COLUMN = -1
_ACCENTED_WEIGHT = 10  # accents are left out much more often than they are put in by mistake

# Shares are kept between these, so that their logarithms are finite and not zero.
_NEVER = 1e-9
_ALWAYS = 1 - 1e-6


def incidence(rows: Sequence[Collection[Any]], columns: Iterable[Hashable]) -> csr_array:
    """(rows, columns), with a one where a row holds a column's key. Other keys are ignored."""
    column_of = {key: column for column, key in enumerate(columns)}
    keys = chain.from_iterable(rows)
    entry_columns = np.fromiter((column_of.get(key, _NO_COLUMN) for key in keys), np.int32)
    entry_rows = np.repeat(np.arange(len(rows), dtype=np.int32), [len(row) for row in rows])
    known = entry_columns != _NO_COLUMN
    ones = np.ones(known.sum(), np.float32)
    counts = csr_array((ones, (entry_rows[known], entry_columns[known])), shape=(len(rows), len(column_of)))
    return counts.sign()


@dataclass(frozen=True)
class Occurrences:
    keys: list[str]  # of the concepts, commonest first
    words: list[str]  # how each is most often written
    matrix: csr_array  # (decisions, concepts)

    @classmethod
    def count(cls, headers: Sequence[Collection[int]], labels: Mapping[int, str], lists: WordLists) -> Self:
        """From each decision's verbete ids, and the label of each id."""
        return cls.of(incidence(headers, labels), list(labels.values()), lists)

    @classmethod
    def of(cls, by_verbete: csr_array, labels: Sequence[str], lists: WordLists) -> Self:
        """From (decisions, labels)."""
        concepts = [lists.concepts(label) for label in labels]
        spellings = _spellings(labels, concepts, uses=by_verbete.sum(0).tolist())
        keys = sorted(spellings)
        matrix = (by_verbete @ incidence(concepts, keys)).sign()
        commonest_first = np.argsort(-matrix.sum(0), kind="stable")
        keys = [keys[column] for column in commonest_first]
        words = [_usual_spelling(spellings[key]) for key in keys]
        return cls(keys, words, matrix[:, commonest_first])


def association(occurrences: csr_array) -> Array:
    """Between the columns: normalised pointwise mutual information, from 0 (as by chance) to 1 (always together)."""
    together = (occurrences.T @ occurrences).toarray()
    joint = np.clip(together / max(occurrences.shape[0], 1), _NEVER, _ALWAYS)
    alone = joint.diagonal()
    information = np.log(joint / np.outer(alone, alone))
    ever_together = joint > 2 * _NEVER
    normalised = information / -np.log(joint) * ever_together
    np.fill_diagonal(normalised, 0)
    return np.clip(normalised, 0, 1)


def _spellings(
    labels: Sequence[str], concepts: Sequence[Mapping[str, str]], uses: Sequence[int]
) -> dict[str, Counter[str]]:
    """For each concept, in how many headers it is written in each way."""
    # Where most labels are in mixed case, a short one in upper case is an acronym, such as ITBI.
    mostly_mixed_case = sum(map(str.isupper, labels)) < len(labels) / 2
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for label, its_concepts, its_uses in zip(labels, concepts, uses, strict=True):
        for key, word in its_concepts.items():
            is_acronym = mostly_mixed_case and word.upper() == label and may_be_acronym(label)
            spelling = label if is_acronym else word
            spellings[key][spelling] += its_uses
    return spellings


def _usual_spelling(spellings: Counter[str]) -> str:
    """The commonest word, with its accents unless they are a rare slip."""

    def weight(word: str) -> int:
        return spellings[word] if word.isascii() else _ACCENTED_WEIGHT * spellings[word]

    commonest = fold(max(spellings, key=spellings.__getitem__))
    return max((word for word in spellings if fold(word) == commonest), key=weight)
