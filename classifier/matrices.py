"""The few matrix operations that the engine repeats, compiled where SciPy's are too slow.

A list that differs from text to text, such as its candidates, is kept as a (texts, slots) array of a fixed width. A
slot that is not needed holds zero.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from scipy.sparse import csr_array, vstack
from threadpoolctl import ThreadpoolController

from ontology.arrays import Array

Sparse: TypeAlias = csr_array
SparseParts: TypeAlias = tuple[Array, Array, Array]  # where each row starts, the columns and the values
T = TypeVar("T")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

MAX_THREADS = 8


def kernel(function: F) -> F:
    """Compile a loop over arrays. It releases the GIL, so `in_threads` spreads it over the cores."""
    compiler = numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
    return cast(F, compiler(function))


def in_threads(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    if len(items) < 2:
        return [function(item) for item in items]
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
        return list(pool.map(function, items))


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[object]:
    """For work that is already spread over the cores. It also keeps sums in one order on every machine."""
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1, user_api="blas")
    return limit


def blocks(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def blocks_or_empty(count: int, size: int) -> list[slice]:
    """At least one block, so that there is always a result to concatenate."""
    return blocks(count, size) or [slice(0, 0)]


def sparse(rows: Array, columns: Array, values: Array | float, shape: tuple[int, int]) -> Sparse:
    """A matrix from coordinates; repeated ones add up."""
    data = np.broadcast_to(np.asarray(values, np.float32), rows.shape)
    return csr_array((data, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)


def from_slots(columns: Array, values: Array, width: int) -> Sparse:
    """(rows, width) from two (rows, slots) arrays, leaving out slots whose value is zero."""
    used = values != 0
    starts = np.concatenate([[0], np.cumsum(used.sum(1))]).astype(np.int32)
    used_values = values[used].astype(np.float32)
    used_columns = columns[used].astype(np.int32)
    return csr_array((used_values, used_columns, starts), shape=(len(columns), width))


def _row_of_each_value(matrix: Sparse) -> Array:
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def with_data(matrix: Sparse, data: Array) -> Sparse:
    return csr_array((data.astype(np.float32), matrix.indices, matrix.indptr), shape=matrix.shape)


def unit_rows(matrix: Sparse) -> Sparse:
    rows = _row_of_each_value(matrix)
    lengths = np.sqrt(np.bincount(rows, matrix.data**2, matrix.shape[0]))
    return with_data(matrix, matrix.data / np.maximum(lengths, 1e-9)[rows])


def largest_in_rows(matrix: Sparse, limits: Array | int) -> Sparse:
    """Keep each row's largest values, at most its limit."""
    most = np.broadcast_to(limits, matrix.shape[0])
    kept = matrix.copy()
    for row in np.flatnonzero(np.diff(matrix.indptr) > most):
        values = kept.data[kept.indptr[row] : kept.indptr[row + 1]]
        largest_first = np.argpartition(-values, most[row])
        values[largest_first[most[row] :]] = 0
    kept.eliminate_zeros()
    return kept


def sparse_parts(matrix: Sparse) -> SparseParts:
    """A matrix as kernels take it. Unsigned indices spare them the check for negative ones."""
    return (
        matrix.indptr.astype(np.int32, copy=False).view(np.uint32),
        matrix.indices.astype(np.int32, copy=False).view(np.uint32),
        matrix.data.astype(np.float32, copy=False),
    )


@kernel
def _multiply(left: SparseParts, right: SparseParts, out: Array) -> None:
    starts, columns, values = left
    right_starts, right_columns, right_values = right
    for row in range(len(out)):
        total = out[row]
        for i in range(starts[row], starts[row + 1]):
            if columns[i] < len(right_starts) - 1:
                value = values[i]
                for j in range(right_starts[columns[i]], right_starts[columns[i] + 1]):
                    total[right_columns[j]] += value * right_values[j]


def product(left: Sparse, right: Sparse, width: int = 0) -> Array:
    """`left @ right` as a dense array, with `right` padded by zeros to fit `left` and to `width` columns."""
    out = np.zeros((left.shape[0], max(width, right.shape[1])), np.float32)
    _multiply(sparse_parts(left), sparse_parts(right), out)
    return out


@kernel
def _keep_largest(scores: Array, columns: Array, values: Array) -> None:
    """An insertion sort into each row's few slots."""
    last = columns.shape[1] - 1
    for row in range(len(scores)):
        best = values[row]
        where = columns[row]
        floor = values[row, last]
        for column in range(scores.shape[1]):
            score = scores[row, column]
            if score > floor:
                slot = last
                while slot and best[slot - 1] < score:
                    best[slot] = best[slot - 1]
                    where[slot] = where[slot - 1]
                    slot -= 1
                best[slot] = score
                where[slot] = column
                floor = best[last]


def top(scores: Array, count: int) -> tuple[Array, Array]:
    """Columns and values of each row's largest positive scores, best first, padded with zeros: (rows, count)."""
    columns = np.zeros((len(scores), count), np.int32)
    values = np.zeros((len(scores), count), np.float32)
    _keep_largest(np.ascontiguousarray(scores, np.float32), columns, values)
    return columns, values


def take(matrix: Array, columns: Array) -> Array:
    """Each row's own columns: `matrix[i, columns[i, j]]`."""
    return matrix.ravel()[columns + np.arange(len(matrix))[:, None] * matrix.shape[1]]


def locate(known: Array, wanted: Array) -> tuple[Array, Array]:
    """Where each wanted key is in the sorted `known`, and whether it is there at all."""
    if not len(known):
        return np.zeros(wanted.shape, np.intp), np.zeros(wanted.shape, bool)
    places = np.minimum(np.searchsorted(known, wanted), len(known) - 1)
    return places, known[places] == wanted


@kernel
def _copy_submatrices(matrix: SparseParts, rows: Array, columns: Array, slots: Array, out: Array) -> None:
    starts, indices, values = matrix
    for text in range(len(out)):
        # Backwards, so that padding which repeats a column does not take its place.
        for slot in range(columns.shape[1] - 1, -1, -1):
            slots[columns[text, slot]] = slot + 1
        for i in range(rows.shape[1]):
            if rows[text, i] < len(starts) - 1:
                for j in range(starts[rows[text, i]], starts[rows[text, i] + 1]):
                    if slots[indices[j]]:
                        out[text, i, slots[indices[j]] - 1] = values[j]
        for slot in range(columns.shape[1]):
            slots[columns[text, slot]] = 0


def submatrices(matrix: Sparse, rows: Array, columns: Array) -> Array:
    """(texts, rows, columns): `matrix[rows[t]][:, columns[t]]` for each text, zero outside the matrix."""
    rows = np.ascontiguousarray(rows, np.int32)
    columns = np.ascontiguousarray(columns, np.int32)
    out = np.zeros((len(rows), rows.shape[1], columns.shape[1]), np.float32)
    slots = np.zeros(max(matrix.shape[1], columns.max(initial=0) + 1), np.int32)
    _copy_submatrices(sparse_parts(matrix), rows, columns, slots, out)
    return out


def only_rows(matrix: Sparse, kept: Array) -> Sparse:
    """The matrix with the other rows emptied."""
    sizes = np.diff(matrix.indptr)
    in_kept_row = np.repeat(kept, sizes)
    starts = np.concatenate([[0], np.cumsum(sizes * kept)]).astype(np.int32)
    return csr_array((matrix.data[in_kept_row], matrix.indices[in_kept_row], starts), shape=matrix.shape)


def stacked(function: Callable[[slice], Sparse], count: int, size: int) -> Sparse:
    """Build a matrix of `count` rows in blocks, side by side on the cores."""
    return vstack(in_threads(function, blocks_or_empty(count, size)), "csr")


def padded(values: Array, length: int) -> Array:
    """The array with rows of zeros added, to `length`."""
    missing = length - len(values)
    if missing <= 0:
        return values
    zeros = np.zeros((missing, *values.shape[1:]), values.dtype)
    return np.concatenate([values, zeros])
