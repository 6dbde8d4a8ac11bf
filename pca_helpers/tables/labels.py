"""Keep the labels of any library's table, and pair up two labelled inputs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy import sparse
lazy import narwhals.stable.v2 as nw

from ..steps import Vector

# NumPy, pandas, polars, Arrow, xarray, sparse, Dask or lists: they share no type.
type TableLike = Any


def as_pandas(X: TableLike) -> TableLike:
    """A polars, Arrow or xarray table or column in pandas. Anything else as it is.

    >>> import polars
    >>> as_pandas(polars.DataFrame({"height": [1, None], "tree": ["oak", "elm"]}))
       height tree
    0     1.0  oak
    1     NaN  elm
    """
    if isinstance(X, pd.DataFrame | pd.Series | np.ndarray) or sparse.issparse(X):
        return X
    if hasattr(X, "coords"):  # xarray, which narwhals does not cover
        return X.reset_coords(drop=True).to_pandas() if len(X.dims) <= 2 else X
    found = nw.from_native(X, pass_through=True, allow_series=True)
    if isinstance(found, nw.Series):
        return pd.Series(found.to_numpy(), name=found.name or None)
    if isinstance(found, nw.LazyFrame):
        return as_pandas(found.collect().to_native())
    if isinstance(found, nw.DataFrame):
        if found.implementation.is_pyarrow():  # it may hold a pandas index as a column
            return found.to_pandas()
        columns = {column.name: column.to_numpy() for column in found.iter_columns()}
        return pd.DataFrame(columns, copy=False)
    return X


def align_rows(given: TableLike, X: TableLike, name: str) -> TableLike:
    """`given`, with an entry for each row of the table `X`, in the order of `X`.

    It comes back as a Series or DataFrame on the index of `X`. Where both have row
    labels they are matched by them, and entries for other rows are dropped. Where
    either has none, they are paired by position. `X` may be just its index, and `name`
    is what an error calls `given`.

    >>> X = pd.DataFrame({"height": [30, 20]}, index=["oak", "elm"])
    >>> align_rows({"ash": 1, "elm": 2, "oak": 3}, X, "age").tolist()
    [3, 2]
    >>> align_rows({"ash": 1, "elm": 2}, X, "age")
    Traceback (most recent call last):
    ValueError: age has no entry for 1 of the table's 2 rows, such as 'oak'. ...
    """
    if isinstance(given, Mapping) and not hasattr(given, "coords"):
        given = (pd.DataFrame if np.ndim([*given.values()]) > 1 else pd.Series)(given)
    labels, rows = _row_labels(given), _row_labels(X)
    if isinstance(given, pd.Index):  # these are values here, not row labels
        given, labels = pd.Series(given.to_flat_index(), name=given.name), None
    given = as_pandas(given)
    if not isinstance(given, pd.Series | pd.DataFrame):
        given = given if isinstance(given, list | tuple) else np.asarray(given)
        if np.ndim(given) not in (1, 2):
            raise ValueError(f"{name} must have one entry for each row of the table.")
        given = (pd.Series if np.ndim(given) == 1 else pd.DataFrame)(given)
    if labels is not None and rows is not None and not labels.equals(rows):
        known = rows.isin(labels) if rows.nlevels == labels.nlevels else np.False_
        # pandas numbers the rows of a table that nobody has labelled.
        if known.any() or not (is_numbering(labels) or is_numbering(rows)):
            return _by_label(given, rows, name)
    if rows is None:
        rows = pd.RangeIndex(shape_of(X)[0])
    if len(given) != len(rows):
        raise ValueError(
            f"{name} has {len(given):,} entries, but the table has {len(rows):,} rows."
        )
    return given.set_axis(rows)


def row_weights(sample_weight: TableLike, X: TableLike) -> Vector | None:
    """Checked weights in the order of the rows of `X`, scaled to sum to 1."""
    if sample_weight is None:
        return None
    given = align_rows(sample_weight, X, "sample_weight")
    if given.ndim != 1 or not is_numeric_dtype(given := given.infer_objects()):
        raise ValueError("sample_weight must be one number for each row.")
    weights = given.to_numpy(np.float64, na_value=np.nan)
    for row in np.flatnonzero(~((weights >= 0) & (weights < np.inf)))[:1]:
        raise ValueError(
            f"sample_weight is {weights[row]:g} in row {given.index.tolist()[row]!r}. "
            "Weights must be finite, and not negative."
        )
    if not weights.any():
        raise ValueError("Every sample_weight is zero: some weights must be non-zero.")
    weights = weights / weights.max()  # the sum could overflow
    return weights / weights.sum()


def shape_of(X: TableLike) -> tuple[int, ...]:
    """The shape of any table, reading its values only if it has no `shape`."""
    return (X if hasattr(X, "shape") else np.asarray(as_pandas(X))).shape


def is_dask(X: object) -> bool:
    """Whether `X` is a Dask collection, found out without importing Dask."""
    return hasattr(type(X), "__dask_graph__") and not hasattr(X, "coords")


def is_numbering(labels: pd.Index) -> bool:
    """Whether these are only the positions 0, 1, 2 and so on."""
    return labels.equals(pd.RangeIndex(len(labels)))


def _row_labels(X: TableLike) -> pd.Index | None:
    if hasattr(X, "coords"):
        return X.indexes.get(next(iter(X.dims), None))
    if isinstance(X, pd.DataFrame | pd.Series):
        return X.index
    if isinstance(X, pd.Index):
        return X
    frame = as_pandas(X)  # polars has no row labels, but Arrow may
    labelled = isinstance(frame, pd.DataFrame) and not is_numbering(frame.index)
    return frame.index if labelled else None


def _by_label(given: TableLike, rows: pd.Index, name: str) -> TableLike:
    advice = f"To pair them by position instead, pass {name} as a NumPy array."
    labels = given.index
    missing = rows[~rows.isin(labels)] if rows.nlevels == labels.nlevels else rows
    if len(missing):
        raise ValueError(
            f"{name} has no entry for {len(missing):,} of the table's {len(rows):,} "
            f"rows, such as {missing.tolist()[0]!r}. {advice}"
        )
    given = given[labels.isin(rows)]
    if len(repeated := given.index[given.index.duplicated()]):
        raise ValueError(
            f"{name} has several entries for row {repeated.tolist()[0]!r}, and is not "
            f"in the table's order. {advice}"
        )
    return given.reindex(rows)
