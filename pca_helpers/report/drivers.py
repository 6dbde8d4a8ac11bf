"""Look for what, other than structure, can drive a component."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
lazy from scipy.optimize import nnls

from ..reading.frames import extremes, whole_columns
from ..steps import Matrix

# These are marks of a whole table, which evenly spaced rows show as well as all do.
MOST_ROWS = 5000
FEWEST_COUNTED, MANY_COLUMNS = 8, 100
HIGHEST_RATING = 10
MOST_SEARCHED_PARTS = 200


class Totals(NamedTuple):
    """The component, from 1, that follows the rows' totals, and its correlation."""

    component: int
    correlation: float


class Parts(NamedTuple):
    """Columns that add up to the same total in every row."""

    columns: list[str]
    total: float


class Bent(NamedTuple):
    """Rows, the components that they pull, and their share of one direction."""

    rows: NDArray[np.intp]
    components: list[int]
    share: float


def bent_by(rows: NDArray[np.intp], scores: Matrix) -> Bent | None:
    """Whether some mixture of the components is mostly the work of these rows."""
    if not 0 < len(rows) <= len(scores) / 5:
        return None
    scaled = scores / np.abs(scores).max(axis=0)
    unit = scaled[rows] / np.linalg.norm(scaled, axis=0)
    _, lengths, directions = np.linalg.svd(unit, full_matrices=False)
    if lengths[0] ** 2 < 0.7:
        return None
    pulled = np.flatnonzero(directions[0] ** 2 > 0.15) + 1
    if len(pulled) < 2:
        return None
    far = (unit @ directions[0]) ** 2 > 2 / len(scores)
    share = np.sum((unit[far] @ directions[0]) ** 2)
    return Bent(rows[far], pulled.tolist(), min(float(share), 1))


def are_counts(table: pd.DataFrame) -> bool:
    """Whether these are many columns of whole numbers, of very different sizes."""
    values = _amounts(table)
    if values is None or values.shape[1] < MANY_COLUMNS:
        return False
    return is_whole(table) and _size_range(values) > 10


def is_whole(table: pd.DataFrame) -> bool:
    return bool(whole_columns(_thinned(table.to_numpy())).all())


def follows_totals(table: pd.DataFrame, scores: Matrix) -> Totals | None:
    """A component that only says how much was measured in each row, if there is one.

    Any overall size correlates with the total. What marks sequencing depth or
    dilution is that many amounts all grow in proportion to it.
    """
    values = _amounts(table)
    if values is None or values.shape[1] < FEWEST_COUNTED:
        return None
    totals = values.sum(axis=1)
    relative = totals / totals.mean() - 1
    if relative.std() < 0.1:
        return None
    counted = values[:, values.any(axis=0)]
    # The share by which each column grows, for a given share of the total.
    elasticities = relative @ counted / counted.mean(axis=0) / (relative @ relative)
    many_counts = values.shape[1] >= MANY_COLUMNS / 2 and is_whole(table)
    if not 0.8 < np.median(elasticities) < 1.25:
        return None
    if not (many_counts or _size_range(values) > 5):
        return None
    correlations = np.corrcoef(relative, _thinned(scores).T)[0, 1:]
    best = int(np.abs(correlations).argmax())
    return (
        Totals(best + 1, correlations[best]) if abs(correlations[best]) > 0.9 else None
    )


def constant_sum(table: pd.DataFrame) -> Parts | None:
    """Three or more columns that sum to a constant: all of them, or some."""
    values = _thinned(table.to_numpy())
    possible = np.flatnonzero(np.fmin.reduce(values) >= 0)
    values = values[:, possible]
    values = values[~np.isnan(values).any(axis=1)]
    if len(values) < 5 or len(possible) < 3:
        return None
    values = values / (unit := values.max() or 1)
    candidates = [np.arange(len(possible))]
    if 2 * len(possible) < min(len(values), 2 * MOST_SEARCHED_PARTS):
        # A sum that is constant fits a constant, with one coefficient for all parts.
        fitted, _ = nnls(values, np.ones(len(values)), maxiter=50 * len(possible))
        leader = fitted[np.argmax(fitted * values.std(axis=0))]
        candidates.insert(0, np.flatnonzero(np.abs(fitted - leader) < 0.3 * leader))
    for chosen in candidates:
        parts = values[:, chosen]
        # Columns of noughts and ones that sum to 1 are one category, not shares.
        if len(chosen) < 3 or len(np.unique(parts[:100, :100])) <= 2:
            continue
        totals = parts.sum(axis=1)
        # The median, so that one mistyped row does not hide the rule.
        stray = np.quantile(np.abs(totals - np.median(totals)), 0.8)
        if stray < 0.15 * np.sqrt(parts.var(axis=0).sum()) * min(1, len(values) / 12):
            names = table.columns[possible[chosen]]
            return Parts(list(names), float(np.median(totals) * unit))
    return None


def skewed(table: pd.DataFrame) -> list[str]:
    """Columns with a long upper tail that holds most of their variance.

    A mistyped cell also holds most of a column's variance, but leaves the bulk even.
    """
    values = _thinned(table.to_numpy())
    if len(values) < 20:
        return []
    amounts = pd.DataFrame(values / np.fmax.reduce(np.abs(values)).clip(min=1e-300))
    squares = (amounts - amounts.mean()).fillna(0).to_numpy() ** 2
    tail = -(-len(values) // 20)
    long = np.partition(squares, -tail, axis=0)[-tail:].sum(0) > 0.6 * squares.sum(0)
    ordered = np.sort(values[:, long], axis=0)
    last = np.sum(~np.isnan(ordered), axis=0) - 1
    places = np.outer([0.15, 0.5, 0.85], last).round().astype(int)
    low, middle, high = np.take_along_axis(ordered, places, axis=0)
    varied = np.sum(np.diff(ordered, axis=0) > 0, axis=0) > HIGHEST_RATING
    return list(
        table.columns[long][
            varied & (low >= 0) & (high - middle > 1.8 * (middle - low))
        ]
    )


def ratings(table: pd.DataFrame) -> list[str]:
    """The columns of a questionnaire: six or more, and most, on one short scale."""
    values = _thinned(table.to_numpy())
    low, high = extremes(values)
    short = (high - low >= 2) & (low >= -HIGHEST_RATING) & (high <= HIGHEST_RATING)
    short &= whole_columns(values)
    if not short.any():
        return []
    rated = short & (high == np.median(high[short]))
    return list(table.columns[rated]) if rated.sum() >= max(6, 0.7 * len(low)) else []


def _thinned(values: Matrix) -> Matrix:
    return values[:: -(-len(values) // MOST_ROWS)]


def _amounts(table: pd.DataFrame) -> Matrix | None:
    """The values over their largest, if none is negative and they are not ratings."""
    values = np.nan_to_num(_thinned(table.to_numpy()))
    if values.min() < 0 or (values.max() <= HIGHEST_RATING and is_whole(table)):
        return None
    return values / values.max()


def _size_range(values: Matrix) -> float:
    """How many times larger the large columns are than the small ones."""
    means = values.mean(axis=0)
    small, large = np.quantile(means[means > 0], [0.1, 0.9])
    return large / small
