"""Quantiles by sorting, which is faster than NumPy's own functions for them."""

import numpy as np

from ..steps import Matrix, Vector


def median(X: Matrix, axis: int = 0) -> Vector:
    """As `np.median`, several times faster because NumPy's sort is vectorised."""
    n = X.shape[axis]
    return np.sort(X, axis).take([(n - 1) // 2, n // 2], axis).mean(axis)


def column_ranks(rows: Matrix) -> Matrix:
    """How many of its column's values lie below each cell."""
    ranks = map(np.searchsorted, np.sort(rows.T), rows.T, strict=True)
    return np.array([*ranks], dtype=float).T.reshape(rows.shape)


def column_quantiles(rows: Matrix, levels: list[float]) -> Matrix:
    """For each level, a row of quantiles of the columns' measured cells.

    NumPy's `nanquantile` gives the same, but loops over the columns in Python.
    """
    ordered = np.sort(rows, axis=0)
    last = np.maximum(np.count_nonzero(~np.isnan(rows), axis=0) - 1, 0)
    places = np.outer(levels, last)
    below, above = (
        np.take_along_axis(ordered, side(places).astype(int), axis=0)
        for side in (np.floor, np.ceil)
    )
    return below + (above - below) * (places % 1)
