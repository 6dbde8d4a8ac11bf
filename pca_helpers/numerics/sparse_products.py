"""Dense times sparse, in blocks of the sparse matrix's rows, on threads."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from ..steps import Matrix
from .threads import BLOCK_CELLS, row_blocks, threaded_map, threaded_sum


class SparseBlocks:
    """A CSR matrix A of any real type, for float64 products with no copy of it."""

    def __init__(self, A: sparse.csr_array) -> None:
        self.shape = n, p = A.shape
        # A block's part of AᵀU is as long as a row, so it needs entries to repay that.
        entries, per_row = max(2 * BLOCK_CELLS, 12 * p), 1 + A.nnz // n
        self.A, self.blocks = A, row_blocks(n, per_row, entries // per_row)

    def times(self, V: Matrix) -> Matrix:
        """AV."""
        V, product = np.ascontiguousarray(V), np.empty((self.shape[0], V.shape[1]))

        def fill(rows: slice) -> None:
            product[rows] = self._view(rows) @ V

        threaded_map(fill, self.blocks)
        return product

    def transposed_times(self, U: Matrix) -> Matrix:
        """AᵀU."""
        return threaded_sum(
            lambda rows: _transposed(self._view(rows)) @ U[rows], self.blocks
        )

    def through(self, V: Matrix, change: Callable[[Matrix, slice], Matrix]) -> Matrix:
        """Aᵀ change(AV), holding only a block of AV at a time."""
        V = np.ascontiguousarray(V)

        def part(rows: slice) -> Matrix:
            view = self._view(rows)
            return _transposed(view) @ change(view @ V, rows)

        return threaded_sum(part, self.blocks)

    def _view(self, rows: slice) -> sparse.csr_array:
        """Slicing, transposing and the constructor would each copy the entries."""
        starts = self.A.indptr[rows.start : rows.stop + 1]
        shape, entries = (len(starts) - 1, self.shape[1]), slice(starts[0], starts[-1])
        view = sparse.csr_array(shape)
        view.data = self.A.data[entries].astype(np.float64, copy=False)
        view.indices, view.indptr = self.A.indices[entries], starts - starts[0]
        return view


def _transposed(A: sparse.csr_array) -> sparse.csc_array:
    view = sparse.csc_array(A.shape[::-1])
    view.data, view.indices, view.indptr = A.data, A.indices, A.indptr
    return view
