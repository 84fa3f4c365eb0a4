"""What the site proposes for one decision, in the current vocabulary."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np

from classifier.categories import chosen
from classifier.records import Prediction, Scored
from verbetacao.corpus.header import Header
from verbetacao.corpus.verbetes.vocabulary import Vocabulary


@dataclass(frozen=True)
class Proposal:
    ranked: list[Scored]  # verbetes, best first
    header: Header
    categories: Sequence[Scored] = ()  # all of them, best first

    @classmethod
    def of(cls, prediction: Prediction, vocabulary: Vocabulary) -> Self:
        """A model's verbetes may have been merged or split since it was trained."""
        ranked = prediction.ranked
        places = prediction.header
        # Nearly always none has been, and in bulk it pays to check them all at once. The header's are among the ranked.
        if not dict(ranked).keys() <= vocabulary.offered.keys():
            ranked = vocabulary.current_ranking(ranked)
            places = [
                (current_id, qualifies)
                for verbete_id, qualifies in places
                for current_id in vocabulary.offered_ids([verbete_id])
            ]
        entries = [vocabulary.new_entry(verbete_id, qualifies) for verbete_id, qualifies in places]
        return cls(ranked, Header(entries).without_repeats())

    @property
    def proposed(self) -> set[int]:
        """The ids of the header's verbetes."""
        return set(self.header.verbete_ids)

    @property
    def proposed_categories(self) -> list[int]:
        category_ids = [category_id for category_id, _ in self.categories]
        probabilities = np.array([probability for _, probability in self.categories])
        return list(compress(category_ids, chosen(probabilities).tolist()))

    @property
    def certainty(self) -> float:
        """The F1 that the proposed header can expect."""
        proposed = self.proposed
        expected_hits = sum(probability for verbete_id, probability in self.ranked if verbete_id in proposed)
        expected_size = sum(probability for _, probability in self.ranked)
        return 2 * expected_hits / (len(proposed) + expected_size + 1e-9)
