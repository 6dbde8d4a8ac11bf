"""Whether each row depends on the row before, or the table is merely sorted.

Neighbouring rows are alike in both cases. So the leading scores are described twice,
as autoregressive series and as independent values about a few steps or a steady rise,
and the Bayesian information criterion (BIC) picks the better description.
"""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray
lazy from scipy.optimize import isotonic_regression

from ..numerics.lazy import AnyRows
from ..numerics.quantiles import column_ranks
from ..solvers import centered_table, leading_components
from ..steps import Matrix, Vector, center
from ..tables.arguments import require_choice
from ..tables.inputs import as_table
from ..tables.labels import TableLike

Rows = Literal["auto", "independent", "serial"]

FEWEST_ROWS, MOST_ROWS, MOST_COLUMNS, MOST_SERIES, MOST_STEPS = 12, 2000, 200, 10, 60
HARMLESS = 0.3  # an autocorrelation that widens an interval by less than a tenth
HARMLESS_WHEN_SORTED = 0.45  # rows that tie on a sort key keep an earlier order
STRONG_EVIDENCE = 6  # a difference in BIC
FEW_ROWS = 40  # too few to give strong evidence either way
SHORT_SERIES, DRIFTING = range(8, 25), 0.5  # rows, and their autocorrelation
ONE_WAY = 0.85  # of a sort key's changes go the same way, even within groups
PER_PARAMETER = 2  # the cost of a slope or a level, as in AIC
SMALLEST_ERROR = 1e-9
MEMORIES = (0, 0.4, 0.7)
PER_STEP = 1.4  # times log n; more than BIC's 1, since a step's place is searched for


@dataclass(frozen=True)
class RowOrder:
    """What the order of the rows says.

    Attributes
    ----------
    serial : bool
        Whether rows depend on those before them, as in a time series.
    autocorrelation : float
        The correlation of each row with the next, in the median column.
    """

    serial: bool
    autocorrelation: float


def row_order(X: TableLike, *, dated: bool = False) -> RowOrder:
    """Tell a time series from a table that is shuffled, or sorted by group or size.

    Parameters
    ----------
    X : table
        Cases in rows, in their own order. It may have gaps.
    dated : bool, default False
        Whether that is known to be the order of time. That settles it for a short
        table, in which a drift and a sorting look alike.

    Returns
    -------
    RowOrder
        The verdict, and the lag-one autocorrelation.

    Examples
    --------
    >>> import numpy as np
    >>> from pca_helpers.analyses.row_order import row_order
    >>> noise = np.random.default_rng(0).normal(size=(200, 5))
    >>> row_order(noise.cumsum(axis=0)).serial
    True
    >>> row_order(noise[noise[:, 0].argsort()]).serial
    False
    """
    middle = _middle(as_table(X, allow_missing=True).values)
    values = centered_table(middle, True, allow_missing=True)[1].values
    autocorrelation = typical_autocorrelation(values)
    drifts = dated and len(values) in SHORT_SERIES and autocorrelation > DRIFTING
    return RowOrder(drifts or is_serial(values, "auto"), autocorrelation)


def is_serial(values: AnyRows, rows: Rows) -> bool:
    """Obey the `rows` argument of an analysis. `values` are centred."""
    require_choice("rows", rows, get_args(Rows))
    if rows != "auto":
        return rows == "serial"
    sample = _sample(values)
    if len(sample) < FEWEST_ROWS:
        return False
    Z = _unit_columns(center(np.nan_to_num(sample)))
    in_columns = float(np.median(_local_dependence(sample)))
    if not _is_autoregressive(Z, in_columns, HARMLESS):
        return False
    rest = _without_sort_key(Z)
    return rest is None or _is_autoregressive(rest, in_columns, HARMLESS_WHEN_SORTED)


def typical_autocorrelation(values: AnyRows) -> float:
    """The median column's lag-one autocorrelation, from von Neumann's ratio."""
    sample = _sample(values)
    if not sample.size:
        return 0.0
    changes = np.diff(_unit_columns(center(np.nan_to_num(sample))), axis=0)
    return float(1 - np.median(np.sum(changes**2, axis=0)) / 2)


def canonical_order(values: AnyRows) -> NDArray[np.intp] | None:
    """An index that puts rows in one order, whatever order they came in.

    Random draws then fall on the same rows, so sorting cannot tip a close verdict.
    A long table gets None and is left as it is, to save a copy.
    """
    if len(values) > 10 * MOST_ROWS:
        return None
    return np.lexsort(values[:, :32].T[::-1])


def _middle(values: AnyRows) -> Matrix:
    first = max(len(values) - MOST_ROWS, 0) // 2
    return values[first : first + MOST_ROWS]


def _sample(values: AnyRows) -> Matrix:
    """The middle rows of some columns that vary. Sorting joins copies, so those go."""
    rows = _middle(values)
    varying = np.flatnonzero(np.fmax.reduce(rows) > np.fmin.reduce(rows))
    sample = rows[:, varying[:: len(varying) // MOST_COLUMNS + 1]]
    return sample[np.any(np.diff(sample, axis=0, prepend=np.nan) != 0, axis=1)]


def _is_autoregressive(Z: Matrix, in_columns: float, harmless: float) -> bool:
    """Whether the leading scores are better described as series than as sorted."""
    n = len(Z)
    squares, W = leading_components(Z, min(MOST_SERIES, n // 3, Z.shape[1]))
    # Ranks, so that no extreme value decides.
    scores = _unit_columns(center(column_ranks(Z @ W[:, squares > SMALLEST_ERROR])))
    local = np.maximum(_local_dependence(scores), in_columns)
    as_series = np.where(local > harmless, _autoregressive_cost(scores), 0)
    if np.minimum(as_series + np.log(n), 0).sum() > -STRONG_EVIDENCE:
        return False
    # A steady rise, or no pattern at all, is open to both descriptions.
    either = np.array([min(_monotone_cost(series), 0.0) for series in scores.T])
    cost = np.minimum(as_series + PER_PARAMETER, either).sum()
    # Many columns pile up evidence, so mere batches could pass a fixed margin.
    margin = n / 3 if 2 * Z.shape[1] > n + 10 else STRONG_EVIDENCE * (n > FEW_ROWS)
    return bool(cost < _step_cost(scores, either) - margin)


def _local_dependence(series: Matrix) -> Vector:
    """Like an autocorrelation, but blind to slow trends and to a few steps.

    It compares the variogram at lags 1 and 4, which are equal for independent rows.
    """

    def typical_change(lag: int) -> Vector:
        changes = np.abs(series[lag:] - series[:-lag])
        return np.nansum(changes, axis=0) / np.isfinite(changes).sum(axis=0).clip(1)

    near, far = typical_change(1), typical_change(4)
    return 1 - np.divide(near, far, out=np.ones_like(far), where=far > 0) ** 2


def _unit_columns(centered: Matrix) -> Matrix:
    return centered / np.linalg.norm(centered, axis=0).clip(np.finfo(float).tiny)


def _without_sort_key(Z: Matrix) -> Matrix | None:
    """Regress out a cubic in the column, total or PC1 that the rows are sorted by."""
    keys = np.column_stack([Z, Z.sum(axis=1), Z @ leading_components(Z, 1)[1]])
    changes = np.diff(keys, axis=0)
    rises, falls = np.sum(changes > 0, axis=0), np.sum(changes < 0, axis=0)
    one_way = np.maximum(rises, falls) / (rises + falls).clip(1)
    if one_way.max() < ONE_WAY:
        return None
    powers = np.vander(keys[:, one_way.argmax()], min(4, len(Z) // 12 + 1))
    return Z - powers @ np.linalg.lstsq(powers, Z)[0]


def _autoregressive_cost(scores: Matrix) -> Vector:
    """The cost of predicting each value from an exponential average of those before.

    The longer memories suit a series that is measured with noise.
    """
    costs = []
    for memory in MEMORIES:
        past = scores[:-1].copy()
        for lag in (1, 2, 4, 8):  # each pass doubles the number of terms
            past[lag:] += memory**lag * past[:-lag]
        r = np.sum(_unit_columns(past) * _unit_columns(scores[1:]), axis=0).clip(0)
        errors = (1 - r**2).clip(SMALLEST_ERROR)
        costs.append(len(scores) * np.log(errors) + PER_PARAMETER * (memory > 0))
    return np.min(costs, axis=0)


def _monotone_cost(series: Vector) -> float:
    """The cost of the best steady rise or fall, by isotonic regression."""
    n = len(series)
    fit = isotonic_regression(series, increasing=series @ np.arange(n) > 0)
    error = max(np.sum((series - fit.x) ** 2), SMALLEST_ERROR)
    return float(n * np.log(error) + PER_PARAMETER * len(fit.weights))


def _step_cost(scores: Matrix, otherwise: Vector) -> float:
    """The cost of steps at places that all series share, by binary segmentation."""
    n = len(scores)
    sums = np.vstack([np.zeros(scores.shape[1]), scores.cumsum(axis=0)])
    gains = np.zeros_like(sums)  # the fall in squared error from a step at each place

    def survey(start: int, stop: int) -> None:
        before, size = np.arange(1, stop - start)[:, None], stop - start
        expected = sums[start] + (sums[stop] - sums[start]) * before / size
        excess = sums[start + 1 : stop] - expected
        gains[start + 1 : stop] = excess**2 * size / (before * (size - before))

    survey(0, n)
    costs = np.zeros(scores.shape[1])
    places, errors, best = np.array([0, n]), np.ones(scores.shape[1]), otherwise.sum()
    for steps in range(1, min(n // 3, MOST_STEPS) + 1):
        place = int(np.argmax(gains @ (1 / errors)))
        if place in places:
            break
        after = (errors - gains[place]).clip(SMALLEST_ERROR)
        change = n * np.log(after / errors) + PER_STEP * np.log(n)
        costs += np.minimum(change, 0)
        errors = np.where(change < 0, after, errors)
        gains[place] = 0
        at = np.searchsorted(places, place)
        survey(int(places[at - 1]), place)
        survey(place, int(places[at]))
        places = np.insert(places, at, place)
        best = min(best, np.minimum(costs, otherwise).sum() + steps * np.log(n))
    return float(best)
