"""What every candidate source does: it learns, proposes labels with a strength, and describes them by features."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Self, TypeAlias

import numpy as np

from classifier.features import Features
from classifier.matrices import padded
from classifier.sources.archive import Archive, TrainingData
from classifier.storage.variants import Variant
from classifier.text.neighbours import Neighbours
from classifier.text.texts import Texts
from ontology.arrays import Array

# From the candidates that were chosen, as (texts, slots) of label columns, to a source's features for them.
Describe: TypeAlias = Callable[[Array], Features]


@dataclass(frozen=True)
class Query:
    """A batch of texts to find candidates for, with what all the sources share."""

    texts: Texts
    neighbours: Neighbours
    archive: Archive

    @property
    def label_count(self) -> int:
        """It includes labels created since training, which come last."""
        return self.archive.label_count

    def for_every_label(self, values: Array) -> Array:
        """A (labels,) array from training, with zeros for the labels created since."""
        return padded(values, self.label_count)

    @property
    def years(self) -> Array:
        """(texts, 1). A decision newer than the whole archive is treated as one of the archive's last."""
        return np.minimum(self.texts.origins.years, self.archive.last_year)[:, None]


class Source(Variant):
    """An implementation is a frozen dataclass, whose fields are what it learned. They are stored with the model."""

    FEATURES: ClassVar[tuple[str, ...]]  # the names of what its `Describe` gives; no other source may use them

    @classmethod
    @abstractmethod
    def fit(cls, data: TrainingData, seed: int) -> Self: ...

    @abstractmethod
    def propose(self, query: Query, strengths: Array) -> Describe:
        """Add to `strengths`, which is (texts, labels), how strongly this source proposes each label.

        A strong proposal adds about one. The labels with the highest totals become the candidates, and the function
        that is returned then describes them, whichever source proposed them.
        """

    def label_counts(self) -> set[int]:
        """How many labels its arrays are for, so that loading can check them against the model's."""
        return set()
