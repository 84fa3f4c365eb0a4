"""The eleven measures of Serras and Finger (2021), and their baseline. Arrays are (decisions, labels) of booleans."""

import numpy as np

from ontology.arrays import Array

BASELINE_SIZE = 5


def _ratio(part: Array, whole: Array) -> float:
    """The mean of part over whole, where nothing over nothing is zero."""
    return float(np.mean(part / np.maximum(whole, 1)))


def measures(truth: Array, predicted: Array) -> dict[str, float]:
    found = {}
    for average, axis in (("micro", None), ("macro", 0), ("instance", 1)):
        hits = (truth & predicted).sum(axis)
        proposed = predicted.sum(axis)
        relevant = truth.sum(axis)
        found[f"precision_{average}"] = _ratio(hits, proposed)
        found[f"recall_{average}"] = _ratio(hits, relevant)
        found[f"f1_{average}"] = _ratio(2 * hits, proposed + relevant)
    return found | {
        "hamming_accuracy": float((truth == predicted).mean()),
        "subset_accuracy": float((truth == predicted).all(1).mean()),
    }


def baseline(training_truth: Array, decisions: int) -> Array:
    """Always the commonest labels."""
    predicted = np.zeros((decisions, training_truth.shape[1]), bool)
    commonest_first = np.argsort(-training_truth.sum(0), kind="stable")
    predicted[:, commonest_first[:BASELINE_SIZE]] = True
    return predicted
