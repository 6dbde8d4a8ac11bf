"""Turn what a caller passes into a table of numbers, or say what is wrong."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.extensions import ExtensionDtype
from pandas.api.types import infer_dtype
from scipy import sparse

from ..numerics.threads import BLOCK_CELLS, row_blocks
from ..steps import Matrix
from .column_arrays import ColumnArrays
from .labels import TableLike, as_pandas
from .source import Source

LARGEST_EXACT_INTEGER = 2**53
NUMBER_OBJECTS = {"integer", "floating", "mixed-integer-float", "decimal", "boolean"}


@dataclass(frozen=True)
class Table:
    """Checked float64 values, which may be the caller's own array, and labels."""

    values: Matrix
    rows: pd.Index
    columns: pd.Index
    has_gaps: bool = False


class SharedTable(pd.DataFrame):
    """A table that nobody will change, so that analyses can share their passes over it.

    Whatever pandas makes of it is a plain DataFrame again.
    """

    @cached_property
    def source(self) -> Source:
        return _from_frame(self)


def as_table(X: TableLike, *, allow_missing: bool = False, min_rows: int = 2) -> Table:
    """Check an array or DataFrame. With `allow_missing`, gaps become NaN.

    >>> as_table(pd.DataFrame({"height": [1.5, None]}, index=["oak", "elm"]))
    Traceback (most recent call last):
    ValueError: Column 'height' has a missing value (NaN) in row 'elm'. ...
    """
    return table_of(as_source(X, min_rows=min_rows), allow_missing=allow_missing)


def table_of(source: Source, *, allow_missing: bool = False) -> Table:
    """Check a source's values, and hold them as one float64 array."""
    if source.is_sparse:
        raise TypeError("This method needs a dense table, not a sparse one.")
    has_gaps = source.require_finite(allow_missing=allow_missing)
    for position, column in source.long_integers.items():
        low, high = int(column.min()), int(column.max())
        if 0 < high - low < 1e8 * np.spacing(float(max(high, -low))):
            raise ValueError(
                f"Column {source.column_name(position)} holds integers so large, and "
                "so close together, that float64 loses the precision to tell them "
                "apart. Subtract the column's minimum first."
            )
    values = source.block().astype(np.float64, copy=False)
    return Table(values, source.rows, source.columns, has_gaps)


def as_source(X: TableLike, *, min_rows: int = 2) -> Source:
    """Check a table's shape and types, but leave its values unread and uncopied.

    A solver meets any NaN in the course of its own pass, which saves a pass here.

    >>> as_source(np.ones((3, 2), dtype=np.uint8)).values.dtype
    dtype('uint8')
    """
    X = as_pandas(X)
    if not (isinstance(X, pd.DataFrame | np.ndarray) or sparse.issparse(X)):
        X = _from_array_like(X)
    check_shape(X.shape, min_rows)
    if isinstance(X, pd.DataFrame):
        return X.source if isinstance(X, SharedTable) else _from_frame(X)
    if sparse.issparse(X):
        _require_real(0, X.dtype)
        return _from_sparse(X)
    if X.dtype.kind not in "biuf" or np.ma.is_masked(X):
        return _from_frame(pd.DataFrame(X))
    values = np.asarray(X)
    epsilon = np.full(X.shape[1], _epsilon(X.dtype))
    return Source(values, epsilon, _long_integers(values))


def check_shape(shape: tuple[int, ...], min_rows: int = 2) -> None:
    """Refuse anything but a table with a column and at least `min_rows` rows."""
    # scikit-learn's estimator checks look for these phrases.
    if len(shape) != 2:
        raise ValueError(
            f"Expected a 2-D table, but got shape {shape}. Reshape your data so that "
            "each row is a case and each column a variable."
        )
    if shape[1] == 0:
        raise ValueError(
            f"The table has no columns: 0 feature(s) (shape={shape}) while a minimum "
            "of 1 is required."
        )
    if shape[0] < min_rows:
        found = {0: "no rows", 1: "only one row"}.get(shape[0], "too few rows")
        raise ValueError(
            f"The table has {found}: {shape[0]} sample(s) while a minimum of "
            f"{min_rows} is required."
        )


def _from_array_like(X: TableLike) -> NDArray[np.generic]:
    values = np.asarray(X)
    if values.dtype.kind in "SUc":  # one such cell has changed every column's type
        values = np.asarray(X, dtype=object)
    return values


def _from_frame(frame: pd.DataFrame) -> Source:
    dtypes = frame.dtypes.tolist()
    if not all(isinstance(d, np.dtype) and d.kind in "biuf" for d in set(dtypes)):
        numbers = [_as_numbers(name, column) for name, column in frame.items()]
        plain = pd.DataFrame(dict(enumerate(numbers)), frame.index, copy=False)
        return _from_frame(plain.set_axis(frame.columns, axis=1))
    epsilons = {dtype: _epsilon(dtype) for dtype in set(dtypes)}
    values: ColumnArrays | NDArray[Any]
    if _would_be_copied(frame):
        values = ColumnArrays([column.to_numpy() for _, column in frame.items()])
        long_integers = {
            j: column
            for j, column in enumerate(values.columns)
            if _long_integers(column[:, None])
        }
    elif len(epsilons) == 1:
        values = whole = frame.to_numpy()
        long_integers = _long_integers(whole)
    else:
        values = whole = frame.to_numpy(dtype=np.float64)
        wide = [j for j, d in enumerate(dtypes) if d.kind in "iu" and d.itemsize == 8]
        long = compress(wide, _is_long(whole[:, wide]) if wide and len(frame) else [])
        long_integers = {j: frame.iloc[:, j].to_numpy() for j in long}
    epsilon = np.array([epsilons[dtype] for dtype in dtypes])
    return Source(values, epsilon, long_integers, frame.index, frame.columns)


def _would_be_copied(frame: pd.DataFrame) -> bool:
    """Whether a big, tall frame holds its columns apart, not in one array."""
    if frame.size < 8 * BLOCK_CELLS or len(frame) < 50 * frame.shape[1]:
        return False
    top = frame.iloc[:1]
    return not np.may_share_memory(top.to_numpy(), top.iloc[:, 0].to_numpy())


def _as_numbers(name: Hashable, column: pd.Series) -> NDArray[Any]:
    """A column of any pandas type as plain NumPy numbers, with NaN in the gaps."""
    if column.dtype == object:
        if infer_dtype(column) not in NUMBER_OBJECTS:
            for row, cell in column.dropna().items():
                _require_number(name, row, cell)
        column = column.infer_objects()
    if column.dtype != object:
        _require_real(name, column.dtype)
        if not column.hasnans:
            return np.asarray(column)
    return column.to_numpy(dtype=np.float64, na_value=np.nan)


def _require_number(name: Hashable, row: Hashable, cell: object) -> None:
    problem = f"Column {name!r} holds {cell!r:.40} in row {row!r}, not a real number."
    if isinstance(cell, dict | list | tuple | set):
        raise TypeError(
            f"{problem} Each cell of the argument must be neither a string nor a "
            "collection, but a number."
        )
    if not hasattr(cell, "__float__") or np.asarray(cell).dtype.kind in "SUcmM":
        raise ValueError(problem)


def _require_real(name: Hashable, dtype: np.dtype[np.generic] | ExtensionDtype) -> None:
    if dtype.kind == "c":
        raise ValueError(f"Complex data not supported: column {name!r} is {dtype}.")
    if dtype.kind not in "biuf":
        kind = {"M": "dates", "m": "durations"}.get(dtype.kind, "text or categories")
        raise ValueError(
            f"Column {name!r} holds {kind} ({dtype}), not numbers. Drop or convert it."
        )


def _epsilon(dtype: np.dtype[Any]) -> float:
    """The relative rounding that values of this type arrive with."""
    if dtype.kind != "f":
        return 0.0
    return max(float(np.finfo(dtype).eps), float(np.finfo(np.float64).eps))


def _is_long(values: NDArray[Any]) -> NDArray[np.bool_]:
    """Whether each column has an integer that float64 may not hold exactly."""
    limit = LARGEST_EXACT_INTEGER
    return (values.max(axis=0) >= limit) | (values.min(axis=0).astype(float) <= -limit)


def _long_integers(values: NDArray[Any]) -> dict[int, NDArray[Any]]:
    if values.dtype.kind not in "iu" or values.dtype.itemsize < 8 or not len(values):
        return {}
    long = np.any([_is_long(values[rows]) for rows in row_blocks(*values.shape)], 0)
    return {int(j): values[:, j] for j in np.flatnonzero(long)}


def _from_sparse(X: TableLike) -> Source:
    """Compressed rows with one entry a cell, leaving the caller's matrix as it is."""
    matrix = sparse.csr_array(X)
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    long = {}
    if _long_integers(matrix.data[:, None]):
        beyond = np.abs(matrix.data.astype(float)) >= LARGEST_EXACT_INTEGER
        columns = np.unique(matrix.indices[beyond]).tolist()
        long = {j: matrix[:, [j]].toarray().ravel() for j in columns}
    return Source(matrix, np.full(X.shape[1], _epsilon(X.dtype)), long)
