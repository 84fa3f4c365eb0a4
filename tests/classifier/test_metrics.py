import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from classifier.metrics import baseline, measures
from classifier.papers import svm_study, verbert
from classifier.records import Document, Example
from ontology.text.lemmas import lemmas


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


def test_the_studys_measures_agree_with_scikit_learn():
    truth, predicted = np.random.default_rng(0).random((2, 200)) < 0.3
    found = svm_study.contingency(truth, predicted)
    assert [found[name] for name in ("accuracy", "kappa", "f_false", "f_true")] == pytest.approx(
        [
            metrics.accuracy_score(truth, predicted),
            metrics.cohen_kappa_score(truth, predicted),
            *metrics.f1_score(truth, predicted, average=None),
        ]
    )


def test_the_baseline_answers_the_five_commonest():
    assert baseline(np.tri(7, dtype=bool), 1).tolist() == [[True] * 5 + [False] * 2]


def test_the_split_is_72_8_20_and_keeps_equal_texts_together():
    examples = [
        Example(number, Document(f"{'TEXTO' if number % 2 else 'texto.'} {number // 2}"), [1])
        for number in range(10_000)
    ]
    parts = verbert.split(examples, 0)
    assert [len(part) / 100 for part in parts] == pytest.approx([72, 8, 20], abs=2)
    assert all(len({each.id // 2 for each in part}) * 2 == len(part) for part in parts)


def test_the_tables_choose_on_validation_never_on_test():
    def row(rate, validation, test):
        settings = {"dataset": "dataset-2", "system": "bert", "learning_rate": rate, "length": 131, "threshold": 0.5}
        return settings | dict.fromkeys(verbert.MEASURES, test) | {"validation_f1": validation}

    first, second = verbert.tables([row(1, 0.7, 0.5), row(1, 0.7, 0.6), row(2, 0.6, 0.9)])
    assert first == second and (first[0]["learning_rate"], first[0]["f1_micro"]) == (1, 0.55)


def test_texts_become_lemmas_without_closed_classes():
    assert lemmas("Os recursos foram negados pelo tribunal, em 1999.")[::3] == ["recurso", "tribunal"]
