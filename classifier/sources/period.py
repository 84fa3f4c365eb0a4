"""Labels come into use and fall out of it: how far a decision is from each one's years."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from classifier.features import Features
from classifier.sources.archive import TrainingData
from classifier.sources.interface import Describe, Query, Source
from ontology.arrays import Array

YEAR_ZERO = 2000  # keeps sums of squared years within float32's precision
PRIOR_VARIANCE = 30  # in squared years; it keeps the period of a label with few uses wide


@dataclass(frozen=True)
class Periods(Source):
    """It proposes no label, and only describes those that the other sources propose."""

    KIND = "period"
    FEATURES = (
        "has_year",
        "year_offset",  # how far the decision is after the label's mean year, in standard deviations
        "year_distance",  # the same, on either side
        "age",  # how long before the archive's last decision it was decided
    )

    dated: Array  # (labels,): how many of its decisions have a date
    years: Array  # (labels,): their years since YEAR_ZERO, summed
    squared_years: Array

    @classmethod
    def fit(cls, data: TrainingData, seed: int) -> Self:
        has_date = data.texts.origins.years > 0
        years = np.where(has_date, data.texts.origins.years - YEAR_ZERO, 0).astype(np.float64)

        def summed_by_label(values: Array) -> Array:
            return (values @ data.headers).astype(np.float32)

        return cls(summed_by_label(has_date.astype(np.float32)), summed_by_label(years), summed_by_label(years**2))

    def label_counts(self) -> set[int]:
        return {len(self.dated), len(self.years), len(self.squared_years)}

    def propose(self, query: Query, strengths: Array) -> Describe:
        return partial(self._describe, query)

    def _describe(self, query: Query, labels: Array) -> Features:
        year = query.years
        has_year = year > 0
        dated = query.for_every_label(self.dated)[labels]
        mean = query.for_every_label(self.years)[labels] / np.maximum(dated, 1)
        squared_deviations = np.maximum(query.for_every_label(self.squared_years)[labels] - dated * mean**2, 0)
        spread = np.sqrt((squared_deviations + PRIOR_VARIANCE) / (dated + 1))
        offset = (year - YEAR_ZERO - mean) * (has_year & (dated > 0)) / spread
        return {
            "has_year": has_year,
            "year_offset": np.tanh(offset / 2),
            "year_distance": np.log1p(np.abs(offset)),
            "age": np.log1p(query.archive.last_year - year) * has_year,
        }
