"""How well each finalist goes with the other labels that a decision probably, or surely, has."""

import numpy as np

from classifier.matrices import Array, kernel, submatrices
from classifier.sources.candidates import Features, Gatherer
from classifier.sources.neighbours import Neighbours


@kernel
def _overlaps(stems: Array, starts: Array, labels: Array, out: Array) -> None:
    """out[text, i, j]: the share of label j's words that label i also has."""
    for text in range(len(labels)):
        for j in range(labels.shape[1]):
            first = starts[labels[text, j]]
            last = starts[labels[text, j] + 1]
            for word in range(first, last):
                for i in range(labels.shape[1]):
                    for other in range(starts[labels[text, i]], starts[labels[text, i] + 1]):
                        if stems[word] == stems[other]:
                            out[text, i, j] += (i != j) / (last - first)
                            break


def company(labels: Array, belief: Array, verdicts: Array, near: Neighbours, gatherer: Gatherer) -> Features:
    """`belief` is the first pass's probability; `verdicts` is 1 where accepted, -1 where rejected, else 0."""
    sources = gatherer.sources
    names = gatherer.lexicon.labels
    others = 1 - np.eye(labels.shape[1], dtype=np.float32)
    uses = sources.habits_of(labels)["uses"]
    together = submatrices(sources.companions, labels, labels)
    by_chance = uses[:, :, None] * (uses[:, None, :] / max(sources.decisions, 1))
    overlap = np.zeros(together.shape, np.float32)
    _overlaps(names.stem_codes, names.starts, labels, overlap)
    within = overlap.transpose(0, 2, 1)
    # Two labels that the neighbours hold together less often than chance are rivals for one place.
    held = submatrices(sources.headers, near.rows, labels)
    weights = near.weights(2)
    vote = (weights[:, None] @ held)[:, 0]
    covariance = (held * weights[:, :, None]).transpose(0, 2, 1) @ held - vote[:, :, None] * vote[:, None, :]

    # Each is (texts, another label, this label).
    relations = {
        "follows": together / (uses[:, :, None] + 3),
        "leads": together / (uses[:, None, :] + 3),
        "lift": np.log((together + 0.5) / (by_chance + 0.5)) * others / 4,
        "local": covariance / (vote * (1 - vote) + 0.05)[:, :, None] * others,
        "alike": overlap * within,
        "alike_but_apart": overlap * (together == 0),
        "part_of": (overlap > 0.99).astype(np.float32),
        "contains": (within > 0.99).astype(np.float32),
    }
    now = np.where(verdicts == 0, belief, verdicts > 0).astype(np.float32)
    surprise = now - belief
    features: Features = {}
    for name, relation in relations.items():
        sums = np.stack([now, surprise], 1) @ relation
        features[name], features[f"{name}_surprise"] = (np.sign(sums) * np.sqrt(np.abs(sums))).transpose(1, 0, 2)
    agreement = (held @ now[:, :, None])[..., 0] / (sources.header_sizes(near) + now.sum(1, keepdims=True) + 1)
    return features | {
        "agreeing_vote": np.sqrt(near.weights(2, agreement)[:, None] @ held)[:, 0],
        "belief": belief,
        "log_belief": np.log(belief + 1e-4),
        "best_belief": belief.max(1, keepdims=True),
        "total_belief": np.log1p(belief.sum(1, keepdims=True)),
        "place": np.log1p(np.arange(labels.shape[1])),
        "accepted": np.maximum(surprise, 0).sum(1, keepdims=True),
        "rejected": np.minimum(surprise, 0).sum(1, keepdims=True),
    }
