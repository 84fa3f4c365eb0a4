import numpy as np
import pytest
from sklearn import metrics

from classifier.papers import svm_study
from ontology.text.lemmas import lemmas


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


def test_texts_become_lemmas_without_closed_classes():
    assert lemmas("Os recursos foram negados pelo tribunal, em 1999.")[::3] == ["recurso", "tribunal"]
