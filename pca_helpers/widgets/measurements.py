"""The measurements that a case's card shows."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..steps import Matrix
from ..tables.labels import TableLike
from . import cases

MOST_MEASUREMENTS = 6
MOST_SPARSE_COLUMNS = 1000


def for_cards(X: TableLike, rows: cases.Rows) -> dict[str, Any]:
    """A few cells of each of these rows: all of them, or else the most unusual."""
    table = _some_rows(X, rows)
    is_number = np.array([dtype.kind in "biuf" for dtype in table.dtypes])
    numbers = np.zeros(table.shape)
    numbers[:, is_number] = table.loc[:, is_number].to_numpy(float, na_value=np.nan)
    gaps = table.isna().to_numpy()
    means = np.nansum(numbers, axis=0) / np.maximum(1, (~gaps).sum(axis=0))
    numbers = np.where(gaps, means, numbers)
    distances = _standard_distances(numbers - means)
    for j in np.flatnonzero(~is_number):  # a rare category lies far out
        shares = table.iloc[:, j].map(table.iloc[:, j].value_counts(normalize=True))
        distances[:, j] = np.sqrt(1 / shares.to_numpy(float, na_value=1) - 1)

    shown = _furthest(distances)
    values: list[list[Any]] = cases.shortened(
        np.take_along_axis(numbers, shown, 1), _digits(numbers)[shown]
    )
    for i, k in np.argwhere(~is_number[shown]):
        values[i][k] = str(table.iat[i, shown[i, k]])
    for i, k in np.argwhere(np.take_along_axis(gaps, shown, 1)):
        values[i][k] = None
    used, positions = np.unique(shown, return_inverse=True)
    prefix = "" if isinstance(X, pd.DataFrame) else "Column "
    return {
        "columns": [f"{prefix}{column}" for column in table.columns[used]],
        "shownColumns": positions.reshape(shown.shape),
        "values": values,
        "allColumnsShown": table.shape[1] <= MOST_MEASUREMENTS,
    }


def _some_rows(X: TableLike, rows: cases.Rows) -> pd.DataFrame:
    """Of a sparse table, only the fullest columns are made dense."""
    if isinstance(X, pd.DataFrame):
        return X.iloc[rows]
    if not sparse.issparse(X):
        return pd.DataFrame(np.asarray(X)[rows]).infer_objects()
    chosen = sparse.csr_array(X)[rows]
    counts = np.bincount(chosen.indices, minlength=X.shape[1])
    fullest = np.sort(np.argsort(counts)[-MOST_SPARSE_COLUMNS:])
    return pd.DataFrame(chosen[:, fullest].toarray(), columns=fullest)


def _digits(values: Matrix) -> cases.Rows:
    """For each column, six significant figures beyond those that all rows share."""
    spreads = np.ptp(values, axis=0)
    ratios = np.abs(values).max(axis=0) / np.where(spreads > 0, spreads, np.inf)
    return np.minimum(15, 6 + np.log10(np.maximum(ratios, 1)).astype(np.intp))


def _standard_distances(centered: Matrix) -> Matrix:
    """The size of each cell's z-score."""
    spreads = np.ptp(centered, axis=0)  # dividing first keeps squares from overflowing
    distances = np.abs(centered) / np.where(spreads > 0, spreads, np.inf)
    return distances / np.sqrt(np.mean(distances**2, axis=0)).clip(min=1e-12)


def _furthest(distances: Matrix) -> cases.Rows:
    """For each row, the few columns in which it lies furthest from the others."""
    if distances.shape[1] <= MOST_MEASUREMENTS:
        return np.tile(np.arange(distances.shape[1]), (len(distances), 1))
    furthest = np.argpartition(-distances, MOST_MEASUREMENTS)[:, :MOST_MEASUREMENTS]
    order = np.argsort(-np.take_along_axis(distances, furthest, 1))
    return np.take_along_axis(furthest, order, 1)
