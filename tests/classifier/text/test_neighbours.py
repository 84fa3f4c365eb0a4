import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import random_array

from classifier.matrices import unit_rows
from classifier.text.neighbours import NeighbourIndex


def random_vectors(count, seed):
    return unit_rows(random_array((count, 40), density=0.2, format="csr", dtype=np.float32, rng=seed))


@given(st.integers(0, 1000))
def test_search_in_a_small_archive_is_exact(seed):
    vectors = random_vectors(60, seed)
    queries = random_vectors(4, seed + 1)
    exact = -np.sort(-(queries @ vectors.T).toarray())[:, :5]
    assert np.allclose(NeighbourIndex.fit(vectors).search(queries, 5).similarity, exact, atol=1e-5)
