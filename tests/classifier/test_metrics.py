import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from classifier.metrics import baseline, measures


@settings(max_examples=20)
@given(st.integers(0, 999), st.floats(0.05, 0.9))
def test_the_eleven_measures_agree_with_scikit_learn(seed, density):
    truth, predicted = np.random.default_rng(seed).random((2, 12, 5)) < density
    expected = {
        "hamming_accuracy": 1 - metrics.hamming_loss(truth, predicted),
        "subset_accuracy": metrics.accuracy_score(truth, predicted),
    }
    for ours, theirs in (("micro", "micro"), ("macro", "macro"), ("instance", "samples")):
        scores = metrics.precision_recall_fscore_support(truth, predicted, average=theirs, zero_division=0)
        expected |= {
            f"{name}_{ours}": score for name, score in zip(("precision", "recall", "f1"), scores, strict=False)
        }
    assert measures(truth, predicted) == pytest.approx(expected) and len(expected) == 11


def test_the_baseline_answers_the_five_commonest():
    assert baseline(np.tri(7, dtype=bool), 1).tolist() == [[True] * 5 + [False] * 2]
