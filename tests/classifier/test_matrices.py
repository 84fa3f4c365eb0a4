import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array
from sklearn.svm import LinearSVC

from classifier import linear
from classifier.matrices import product, sparse, submatrices, top, unit_rows
from classifier.text.neighbours import NeighbourIndex

SEEDS = st.integers(0, 1000)


def matrix(shape, seed, density=0.2):
    return random_array(shape, density=density, format="csr", dtype=np.float32, rng=seed)


@given(SEEDS)
def test_the_kernels_agree_with_scipy(seed):
    left = matrix((5, 30), seed)
    right = matrix((30, 12), seed + 1)
    dense = (left @ right).toarray()
    assert np.allclose(product(left, right), dense, atol=1e-5)
    assert np.allclose(top(dense, 4)[1], -np.sort(-dense)[:, :4])
    rows = np.array([[3, 1, 3]])
    columns = np.array([[7, 0]])
    assert np.array_equal(submatrices(right, rows, columns)[0], right.toarray()[rows[0]][:, columns[0]])


@given(SEEDS)
def test_search_in_a_small_archive_is_exact(seed):
    vectors = unit_rows(matrix((60, 40), seed))
    queries = unit_rows(matrix((4, 40), seed + 1))
    exact = -np.sort(-(queries @ vectors.T).toarray())[:, :5]
    assert np.allclose(NeighbourIndex.fit(vectors).search(queries, 5).similarity, exact, atol=1e-5)


def test_the_svm_agrees_with_liblinear():
    vectors = unit_rows(matrix((300, 80), 0))
    truth = vectors[:, :4].sum(1) > 0.3
    targets = sparse(np.zeros(300), np.arange(300), np.where(truth, 1, -1), (1, 300))
    ours = linear.Linear.fit(vectors, targets, 0).scores(vectors)[:, 0]
    assert np.corrcoef(ours, LinearSVC(C=linear.COST).fit(vectors, truth).decision_function(vectors))[0, 1] > 0.98
