"""One linear SVM a label, each trained on its positives and the decisions most easily confused with them.

The solver is dual coordinate descent on the squared hinge loss (Hsieh et al., 2008). It works in place on
the shared matrix, where thousands of calls to LIBLINEAR would spend most of their time copying rows.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, vstack

from classifier.matrices import Array, Sparse, blocks, in_threads, kernel, parts, product

COST = 0.5
PASSES = 4
SMALLEST_WEIGHT = 0.05
TRACE = np.float32(1e-9)
BIAS_SCALE = 0.1


@kernel
def _solve(
    vectors: tuple[Array, Array, Array],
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
            dual = max(duals[i] - gradient / (1 + BIAS_SCALE + softness), min(duals[i], TRACE))
            step = np.float32(sign * (dual - duals[i]))
            if step != 0:
                duals[i] = dual
                bias += step * np.float32(BIAS_SCALE)
                for j in range(first, last):
                    scratch[terms[j]] += step * values[j]
            # A decision outside the margin is unlikely to return to it.
            if dual > TRACE or gradient < 0 or sweep == 0:
                order[active] = i
                active += 1
        size = active
    count = 0
    for i in range(len(rows)):
        if duals[i] > 0:
            for j in range(starts[rows[i]], starts[rows[i] + 1]):
                out_terms[count] = terms[j]
                out_weights[count] = scratch[terms[j]]
                count += abs(scratch[terms[j]]) >= SMALLEST_WEIGHT
                scratch[terms[j]] = 0
    return count, float(bias)


@dataclass(frozen=True)
class Linear:
    weights: Sparse  # (terms, labels)
    bias: Array

    @classmethod
    def fit(cls, vectors: Sparse, targets: Sparse, seed: int) -> Self:
        """`targets` is (labels, decisions): positive, negative, or absent where a label ignores the decision."""
        width = vectors.shape[1]
        shared = parts(vectors)

        def fit_block(labels: slice) -> tuple[Sparse, list[float]]:
            random = np.random.default_rng([seed, labels.start])
            scratch = np.zeros(width, np.float32)
            out_terms = np.empty(width + 1, np.int32)
            out_weights = np.empty(width + 1, np.float32)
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
                    count, bias = _solve(
                        shared, rows, targets.data[span], order, duals, scratch, out_terms, out_weights
                    )
                terms.append(out_terms[:count].copy())
                weights.append(out_weights[:count].copy())
                biases.append(bias)
            starts = np.cumsum([*map(len, terms)], dtype=np.int32)
            return csr_array((np.concatenate(weights), np.concatenate(terms), starts), (len(biases), width)), biases

        weights, biases = zip(
            *in_threads(fit_block, blocks(targets.shape[0], 1 + min(targets.shape[0] // 16, 31)) or [slice(0, 0)]),
            strict=True,
        )
        return cls(vstack(weights, "csr").T.tocsr(), np.concatenate(biases).astype(np.float32))

    def scores(self, vectors: Sparse, width: int = 0) -> Array:
        """(texts, width): the SVMs' outputs plus one, so that zero is the negative margin and means no evidence."""
        scores = product(vectors, self.weights, width)
        scores[:, : len(self.bias)] += self.bias
        return scores
