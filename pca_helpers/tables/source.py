"""A table as the solvers read it: a block at a time, in the caller's own memory."""

from dataclasses import dataclass, field, replace
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from ..numerics.lazy import LazyRows, Positions
from ..numerics.threads import BLOCK_CELLS, row_blocks, threaded_map
from ..steps import Matrix, Vector
from .column_arrays import ColumnArrays

ALL = slice(None)
LOW_BITS = 2**11 - 1  # what a 64-bit integer has beyond the 53 bits of a float64


def weighted_divisor(weights: Vector) -> float:
    """n - 1 in the weights' own unit, with the lightest row counting as one case."""
    return float(weights.sum() - weights[weights > 0].min())


@dataclass(frozen=True)
class Source:
    """Real numbers of any type, dense or sparse, not yet checked for NaN.

    `epsilon` is each column's relative rounding, zero for integers. `long_integers`
    holds, by position, the columns that float64 would round. `weights` are the rows',
    all positive, with a mean of 1. `found` keeps what passes over the values learnt.
    """

    values: Any
    epsilon: Vector
    long_integers: dict[int, NDArray[Any]] = field(default_factory=dict)
    row_labels: pd.Index | None = None
    column_labels: pd.Index | None = None
    weights: Vector | None = None
    found: dict[object, Any] = field(default_factory=dict, init=False)

    @property
    def shape(self) -> tuple[int, int]:
        return self.values.shape

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.values, np.ndarray | ColumnArrays | LazyRows)

    @property
    def is_mostly_zeros(self) -> bool:
        """Whether a sparse XᵀX beats multiplying dense blocks."""
        return self.is_sparse and self.values.nnz < 0.03 * self.shape[0] * self.shape[1]

    @property
    def float_type(self) -> type:
        """The type of this table's scores."""
        return np.float32 if self.values.dtype == np.float32 else np.float64

    @property
    def suits_float32(self) -> bool:
        """Whether the values are float32, and enough for that to save time."""
        n, p = self.shape
        return self.float_type is np.float32 and p >= 32 and n * p > 4 * BLOCK_CELLS

    @property
    def divisor(self) -> float:
        """What turns a sum of squares into a variance."""
        weights = self.weights
        return self.shape[0] - 1 if weights is None else weighted_divisor(weights)

    @property
    def rows(self) -> pd.Index:
        labels = self.row_labels
        return pd.RangeIndex(self.shape[0]) if labels is None else labels

    @property
    def columns(self) -> pd.Index:
        labels = self.column_labels
        return pd.RangeIndex(self.shape[1]) if labels is None else labels

    def column_name(self, position: int) -> str:
        return repr(self.columns[[position]].tolist()[0])

    def block(self, rows: Positions = ALL, columns: Positions = ALL) -> NDArray[Any]:
        """Some cells as a dense array, which may be the caller's own."""
        values = self.values
        if isinstance(rows, np.ndarray) and values.flags.fnc:
            # Much quicker than indexing, which would visit each column for each row.
            return values.T[columns].take(rows, axis=1).T
        block = values[rows, columns]
        return block.toarray() if self.is_sparse else block

    def is_plain(self, dtype: type) -> bool:
        """Whether BLAS can read the values where they lie, as this type."""
        values = self.values
        dense = isinstance(values, np.ndarray)
        return dense and values.dtype == dtype and values.itemsize in values.strides

    def root_weights(self, rows: slice = ALL) -> Vector:
        if self.weights is None:
            return np.ones(len(range(self.shape[0])[rows]))
        return np.sqrt(self.weights[rows])

    def weighted(self, weights: Vector) -> Source:
        """The rows of positive weight. `weights` sum to 1."""
        kept = np.flatnonzero(weights)
        source = replace(self, weights=weights[kept] * len(kept))
        if len(kept) == len(weights):
            return source
        self.require_finite()
        long = {j: column[kept] for j, column in self.long_integers.items()}
        values, rows = self.values[kept, ALL], self.rows[kept]
        return replace(source, values=values, long_integers=long, row_labels=rows)

    def shifted(
        self,
        origin: Vector,
        rows: Positions = ALL,
        columns: Positions = ALL,
        dtype: type = np.float64,
    ) -> Matrix:
        """A copy of a block less `origin`, rounded only after subtracting."""
        block = self.block(rows, columns)
        shift: Vector = origin[columns].astype(dtype, copy=False)
        fine = block.dtype.kind == "f" and block.itemsize >= shift.itemsize
        if fine and isinstance(self.values, np.ndarray) and isinstance(rows, slice):
            shifted: Matrix = (block - shift).astype(dtype, copy=False)
        else:  # the block is a copy already, or converting it makes one
            shifted = block.astype(dtype, copy=False)
            if shift.any():
                shifted -= shift
        if self.long_integers:
            for place, position in enumerate(np.arange(len(origin))[columns]):
                if position in self.long_integers:
                    exact = self.long_integers[position][rows]
                    low = exact & LOW_BITS
                    shifted[:, place] = (exact - low) - origin[position] + low
        return shifted

    def shifted_sparse(
        self, origin: Vector, rows: slice = ALL, dtype: type = np.float64
    ) -> sparse.csr_array:
        """Sparse rows less `origin`. Only columns with a non-zero origin fill in."""
        matrix = self.values if rows == ALL else self.values[rows]
        data = matrix.data.astype(dtype, copy=False)
        if len(moved := np.flatnonzero(origin)):
            data = np.where(origin[matrix.indices] == 0, data, 0)
        others = sparse.csr_array((data, matrix.indices, matrix.indptr), matrix.shape)
        if not len(moved):
            return others
        full = sparse.csr_array(self.shifted(origin, rows, moved, dtype))
        placed = (full.data, moved[full.indices], full.indptr)
        return others + sparse.csr_array(placed, matrix.shape)

    def bounds(
        self, origin: Vector, columns: NDArray[np.intp]
    ) -> tuple[Vector, Vector]:
        """The least and the greatest of x - origin in each of these columns."""
        n, low = self.shape[0], np.full(len(columns), np.inf)
        high = -low
        width = 1 + self.values.nnz // n if self.is_sparse else len(columns)
        for rows in row_blocks(n, width, thin=True):
            if self.is_sparse:
                part = self.shifted_sparse(origin, rows)[:, columns]
                block = np.vstack([part.min(0).toarray(), part.max(0).toarray()])
            else:
                block = self.shifted(origin, rows, columns)
            low, high = np.minimum(low, block.min(0)), np.maximum(high, block.max(0))
        return low, high

    def refuse_overflow(self, dtype: str = "float64") -> NoReturn:
        """Explain a result that is not finite: a bad cell, or else sheer size."""
        self.require_finite()
        raise ValueError(f"The values are too large for {dtype}. Rescale the table.")

    def require_finite(self, *, allow_missing: bool = False) -> bool:
        """Refuse the first infinite or missing cell. If allowed, say if any is NaN."""
        if self.values.dtype.kind != "f" or self.found.get("finite"):
            return False
        if self.is_sparse:
            for entry in np.flatnonzero(~np.isfinite(self.values.data))[:1]:
                row = np.searchsorted(self.values.indptr, entry, side="right") - 1
                self._refuse(int(row), self.values.indices[entry])
            return False

        def has_gaps(rows: slice) -> bool:
            if (finite := np.isfinite(block := self.block(rows))).all():
                return False
            if (bad := np.isinf(block) if allow_missing else ~finite).any():
                row, column = np.argwhere(bad)[0].tolist()
                self._refuse(rows.start + row, column)
            return True

        n, p = self.shape
        gaps = any(threaded_map(has_gaps, row_blocks(n, p, 16 * BLOCK_CELLS // p + 1)))
        self.found["finite"] = not gaps
        return gaps

    def _refuse(self, row: int, column: int) -> None:
        place = f"in row {self.rows[[row]].tolist()[0]!r}"
        if np.isnan(self.block(slice(row, row + 1))[0, column]):
            problem = f"a missing value (NaN) {place}. Drop the row or use `impute`."
        else:
            problem = f"an infinite value (inf) {place}."
        raise ValueError(f"Column {self.column_name(column)} has {problem}")
