"""One linear SVM a label, each trained on its positives and the decisions most easily confused with them.

The solver is dual coordinate descent on the squared hinge loss (Hsieh et al., 2008). It works in place on
the shared matrix, where thousands of calls to LIBLINEAR would spend most of their time copying rows.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from classifier.matrices import Sparse, SparseParts, blocks_or_empty, in_threads, kernel, product, sparse_parts
from ontology.arrays import Array

COST = 0.5
PASSES = 4
SMALLEST_WEIGHT = 0.05
SMALLEST_DUAL = np.float32(1e-9)
BIAS_SCALE = 0.1
WANTED_BLOCKS = 16  # of labels, so that even a few labels keep every core busy
LARGEST_BLOCK = 32


@kernel
def _solve(
    vectors: SparseParts,
    rows: Array,
    targets: Array,
    order: Array,
    duals: Array,
    scratch: Array,
    out_terms: Array,
    out_weights: Array,
) -> tuple[int, float]:
    """Fit one label. A target's sign is the class and its size the cost. Returns the weights' count and the bias."""
    starts, terms, values = vectors
    bias = np.float32(0)
    size = len(rows)
    for sweep in range(PASSES):
        active = 0
        for slot in range(size):
            i = order[slot]
            first = starts[rows[i]]
            last = starts[rows[i] + 1]
            score = np.float32(0)
            for j in range(first, last):
                score += scratch[terms[j]] * values[j]
            sign = 1 if targets[i] > 0 else -1
            softness = 0.5 / (COST * abs(targets[i]))
            gradient = sign * (score + bias - 1) - 1 + softness * duals[i]
            # A dual that was ever positive stays barely so, which marks its terms for the clean-up below.
            dual = max(duals[i] - gradient / (1 + BIAS_SCALE + softness), min(duals[i], SMALLEST_DUAL))
            step = np.float32(sign * (dual - duals[i]))
            if step != 0:
                duals[i] = dual
                bias += step * np.float32(BIAS_SCALE)
                for j in range(first, last):
                    scratch[terms[j]] += step * values[j]
            # A decision outside the margin is unlikely to return to it.
            if dual > SMALLEST_DUAL or gradient < 0 or sweep == 0:
                order[active] = i
                active += 1
        size = active
    # Copy out the weights that are large enough to keep, and leave the scratch zeroed for the next label.
    count = 0
    for i in range(len(rows)):
        if duals[i] > 0:
            for j in range(starts[rows[i]], starts[rows[i] + 1]):
                out_terms[count] = terms[j]
                out_weights[count] = scratch[terms[j]]
                count += abs(scratch[terms[j]]) >= SMALLEST_WEIGHT
                scratch[terms[j]] = 0
    return count, float(bias)


def _fit_block(vectors: Sparse, targets: Sparse, labels: slice, seed: int) -> tuple[Sparse, list[float]]:
    """The weights of some labels, as (labels, terms), and their biases."""
    term_count = vectors.shape[1]
    shared_vectors = sparse_parts(vectors)
    random = np.random.default_rng([seed, labels.start])
    scratch = np.zeros(term_count, np.float32)
    out_terms = np.empty(term_count + 1, np.int32)
    out_weights = np.empty(term_count + 1, np.float32)
    # Each list opens with an empty array, which makes the first row start at zero.
    terms = [out_terms[:0]]
    weights = [out_weights[:0]]
    biases = []
    for label in range(labels.start, labels.stop):
        span = slice(targets.indptr[label], targets.indptr[label + 1])
        rows = targets.indices[span]
        count = 0
        bias = 0.0
        if len(rows):
            order = random.permutation(len(rows))
            duals = np.zeros(len(rows), np.float32)
            costs = targets.data[span]
            count, bias = _solve(shared_vectors, rows, costs, order, duals, scratch, out_terms, out_weights)
        terms.append(out_terms[:count].copy())
        weights.append(out_weights[:count].copy())
        biases.append(bias)
    starts = np.cumsum([len(row) for row in terms], dtype=np.int32)
    return csr_array((np.concatenate(weights), np.concatenate(terms), starts), (len(biases), term_count)), biases


@dataclass(frozen=True)
class Linear:
    weights: Sparse  # (terms, labels)
    bias: Array

    @classmethod
    def fit(cls, vectors: Sparse, targets: Sparse, seed: int) -> Self:
        """`targets` is (labels, decisions): positive, negative, or absent where a label ignores the decision."""
        label_count = targets.shape[0]
        block_size = min(1 + label_count // WANTED_BLOCKS, LARGEST_BLOCK)
        label_blocks = blocks_or_empty(label_count, block_size)
        fitted = in_threads(lambda labels: _fit_block(vectors, targets, labels, seed), label_blocks)
        weights, biases = zip(*fitted, strict=True)
        return cls(vstack(weights, "csr").T.tocsr(), np.concatenate(biases).astype(np.float32))

    def scores(self, vectors: Sparse, width: int = 0) -> Array:
        """(texts, width): the SVMs' outputs plus one, so that zero is the negative margin and means no evidence."""
        scores = product(vectors, self.weights, width)
        scores[:, : len(self.bias)] += self.bias
        return scores
