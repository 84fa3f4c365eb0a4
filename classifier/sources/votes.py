"""The nearest approved decisions vote for the labels in their headers."""

from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from classifier.features import Features
from classifier.matrices import SparseParts, kernel, padded, sparse_parts, submatrices
from classifier.sources.archive import TrainingData
from classifier.sources.interface import Describe, Query, Source
from ontology.arrays import Array

UNKNOWN_GAP = 20  # years between two decisions when either has no date


@dataclass(frozen=True)
class NeighbourVotes(Source):
    """It learns nothing of its own: the archive has the headers."""

    KIND = "votes"
    FEATURES = (
        "vote",  # the share of the neighbours that have the label, by their squared similarity
        "sharp_vote",  # the same, leaning on the very nearest
        "absolute_vote",  # not a share, so it is low where no decision is near
        "nearest_vote",
        "five_votes",
        "period_vote",  # favours the neighbours from about the same years
        "season_vote",  # and from the same months
        "court_vote",  # favours those from the same court
        "log_vote",
        "nearest",  # the nearest neighbour's similarity
        "density",  # the mean similarity of the nearest ten
        "header_size",  # of the neighbours
        "has_court",
        "same_court",  # the share of the neighbours from the text's court
    )

    @classmethod
    def fit(cls, data: TrainingData, seed: int) -> Self:
        return cls()

    def propose(self, query: Query, strengths: Array) -> Describe:
        neighbours = query.neighbours
        tally = np.zeros(query.label_count, np.float32)
        _add_strength(neighbours.rows, neighbours.weights(2), sparse_parts(query.archive.headers), tally, strengths)
        return partial(_describe, query)


@kernel
def _add_strength(voters: Array, weights: Array, headers: SparseParts, tally: Array, strengths: Array) -> None:
    """The square root of each label's share of the vote. Only the labels that get a vote are visited."""
    starts, labels, _ones = headers
    for row in range(len(strengths)):
        voter_count = np.count_nonzero(weights[row])  # the empty slots come last
        for slot in range(voter_count):
            voter = voters[row, slot]
            for i in range(starts[voter], starts[voter + 1]):
                tally[labels[i]] += weights[row, slot]
        for slot in range(voter_count):
            voter = voters[row, slot]
            for i in range(starts[voter], starts[voter + 1]):
                if tally[labels[i]]:
                    strengths[row, labels[i]] += np.sqrt(tally[labels[i]])
                    tally[labels[i]] = 0


def _describe(query: Query, labels: Array) -> Features:
    neighbours = query.neighbours
    archive = query.archive
    court = query.texts.origins.courts[:, None]
    their_courts = padded(archive.origins.courts, 1)[neighbours.rows]
    same_court = (court > 0) & (their_courts == court)

    weightings = _weightings(query, same_court)
    in_header = submatrices(archive.headers, neighbours.rows, labels)
    votes = np.stack(list(weightings.values()), 1, dtype=np.float32) @ in_header
    votes_by_name = dict(zip(weightings, votes.transpose(1, 0, 2), strict=True))
    header_size = (weightings["vote"] * archive.sizes_of_headers(neighbours)).sum(1, keepdims=True)
    return {name: np.sqrt(vote) for name, vote in votes_by_name.items()} | {
        "log_vote": np.log(votes_by_name["vote"] + 0.002),
        "nearest": neighbours.similarity[:, :1],
        "density": neighbours.similarity[:, :10].mean(1, keepdims=True),
        "header_size": np.log1p(header_size),
        "has_court": court > 0,
        "same_court": same_court.mean(1, keepdims=True),
    }


def _weightings(query: Query, same_court: Array) -> dict[str, Array]:
    """For each kind of vote, how much each neighbour counts: (texts, neighbours)."""
    neighbours = query.neighbours
    similarity = neighbours.similarity
    year = query.years
    their_years = padded(query.archive.origins.years, 1)[neighbours.rows]
    gap = np.where((year > 0) & (their_years > 0), np.abs(year - their_years), UNKNOWN_GAP)
    place = np.arange(similarity.shape[1])
    return {
        "vote": neighbours.weights(2),
        "sharp_vote": neighbours.weights(6),
        "absolute_vote": similarity**3,
        "nearest_vote": similarity * (place == 0),
        "five_votes": similarity * (place < 5),
        "period_vote": neighbours.weights(2, 1 / np.sqrt(0.3 + gap)),
        "season_vote": similarity**2 / (1 + 6 * gap),
        "court_vote": neighbours.weights(2, 0.2 + same_court),
    }
