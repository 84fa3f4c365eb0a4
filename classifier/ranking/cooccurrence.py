"""How well each finalist goes with the other labels that a decision probably, or surely, has."""

import numpy as np

from classifier.features import Features
from classifier.matrices import kernel, submatrices
from classifier.sources.archive import Archive
from classifier.text.neighbours import Neighbours
from ontology.arrays import Array

RELATIONS = (
    "follows",  # how often a header with the other label has this one
    "leads",  # and the reverse
    "lift",  # how much more often they go together than by chance
    "local",  # the same, among this text's neighbours
    "alike",  # how far they share words
    "alike_but_apart",  # the same, if no header has both
    "part_of",  # the other label has all of this one's words
    "contains",  # and the reverse
)
# Each relation is summed over the other finalists twice: by how probable they are, and by how far the editor's verdicts
# on them differ from the first pass.
FEATURES = (
    *(name for relation in RELATIONS for name in (relation, f"{relation}_surprise")),
    "agreeing_vote",  # the neighbours' vote, favouring those whose headers have the probable labels
    "first_pass",
    "log_first_pass",
    "best_first_pass",
    "total_first_pass",
    "place",
    "accepted",  # the surprise of the editor's acceptances, summed
    "rejected",
)
ALL_WORDS = 0.99  # an overlap above this is whole, but for rounding


def describe(labels: Array, first_pass: Array, verdicts: Array, neighbours: Neighbours, archive: Archive) -> Features:
    """The arrays are (texts, finalists). `first_pass` has probabilities; a verdict is 1, -1 or, for none, 0."""
    in_header = submatrices(archive.headers, neighbours.rows, labels)
    probability = np.where(verdicts == 0, first_pass, verdicts > 0).astype(np.float32)
    surprise = probability - first_pass
    weightings = np.stack([probability, surprise], 1)

    features: Features = {}
    for name, relation in _relations(labels, in_header, neighbours, archive).items():
        sums = weightings @ relation
        roots = np.sign(sums) * np.sqrt(np.abs(sums))
        features[name] = roots[:, 0]
        features[f"{name}_surprise"] = roots[:, 1]

    shared = (in_header @ probability[:, :, None])[..., 0]
    agreement = shared / (archive.sizes_of_headers(neighbours) + probability.sum(1, keepdims=True) + 1)
    return features | {
        "agreeing_vote": np.sqrt(neighbours.weights(2, agreement)[:, None] @ in_header)[:, 0],
        "first_pass": first_pass,
        "log_first_pass": np.log(first_pass + 1e-4),
        "best_first_pass": first_pass.max(1, keepdims=True),
        "total_first_pass": np.log1p(first_pass.sum(1, keepdims=True)),
        "place": np.log1p(np.arange(labels.shape[1])),
        "accepted": np.maximum(surprise, 0).sum(1, keepdims=True),
        "rejected": np.minimum(surprise, 0).sum(1, keepdims=True),
    }


def _relations(labels: Array, in_header: Array, neighbours: Neighbours, archive: Archive) -> dict[str, Array]:
    """Each of RELATIONS as (texts, the other label, this label)."""
    is_another = 1 - np.eye(labels.shape[1], dtype=np.float32)
    uses = archive.uses[labels]
    together = submatrices(archive.cooccurrences, labels, labels)
    by_chance = uses[:, :, None] * (uses[:, None, :] / max(archive.decision_count, 1))

    words = archive.lexicon.labels
    share_of_this = np.zeros(together.shape, np.float32)
    _shared_words(words.stem_codes, words.starts, labels, share_of_this)
    share_of_other = share_of_this.transpose(0, 2, 1)

    # Two labels that the neighbours hold together less often than chance are rivals for one place.
    weights = neighbours.weights(2)
    vote = (weights[:, None] @ in_header)[:, 0]
    joint_vote = (in_header * weights[:, :, None]).transpose(0, 2, 1) @ in_header
    covariance = joint_vote - vote[:, :, None] * vote[:, None, :]
    return {
        "follows": together / (uses[:, :, None] + 3),
        "leads": together / (uses[:, None, :] + 3),
        "lift": np.log((together + 0.5) / (by_chance + 0.5)) * is_another / 4,
        "local": covariance / (vote * (1 - vote) + 0.05)[:, :, None] * is_another,
        "alike": share_of_this * share_of_other,
        "alike_but_apart": share_of_this * (together == 0),
        "part_of": (share_of_this > ALL_WORDS).astype(np.float32),
        "contains": (share_of_other > ALL_WORDS).astype(np.float32),
    }


@kernel
def _shared_words(stems: Array, starts: Array, labels: Array, out: Array) -> None:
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
