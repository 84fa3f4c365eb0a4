import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array

from classifier.matrices import product, submatrices, top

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
