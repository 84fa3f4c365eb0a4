import numpy as np
from scipy.sparse import random_array
from sklearn.svm import LinearSVC

from classifier import linear
from classifier.matrices import sparse, unit_rows


def test_the_svm_agrees_with_liblinear():
    vectors = unit_rows(random_array((300, 80), density=0.2, format="csr", dtype=np.float32, rng=0))
    truth = vectors[:, :4].sum(1) > 0.3
    targets = sparse(np.zeros(300), np.arange(300), np.where(truth, 1, -1), (1, 300))
    ours = linear.Linear.fit(vectors, targets, 0).scores(vectors)[:, 0]
    assert np.corrcoef(ours, LinearSVC(C=linear.COST).fit(vectors, truth).decision_function(vectors))[0, 1] > 0.98
