"""Make probabilities add up to how often they come true."""

import numpy as np
from scipy.special import expit, logit

from ontology.arrays import Array

DEPTH = 10
NEWTON_STEPS = 3
DAMPING = 5  # holds the offset near zero where there are few decisions


def shifted(probabilities: Array, offset: float) -> Array:
    return expit(logit(probabilities) + np.float32(offset))


def calibrating_offset(probabilities: Array, hits: Array) -> float:
    """The change in log-odds that makes the first suggestions' probabilities add up to their hits."""
    first = probabilities[:, :DEPTH]
    hit_count = hits[:, :DEPTH].sum()
    offset = 0.0
    for _ in range(NEWTON_STEPS):
        expected = shifted(first, offset)
        gradient = hit_count - expected.sum() - DAMPING * offset
        curvature = (expected * (1 - expected)).sum() + DAMPING
        offset += float(gradient / curvature)
    return offset
