"""Widen the normal-theory limits to suit skewed, heavy-tailed or yes/no columns.

The sorted distances are set against theory's, and a line through the log ratios is
carried out to the limit, as for a Pareto tail. The few largest distances are left
out, so that a handful of outliers cannot widen the limits that should catch them.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...numerics.quantiles import column_quantiles
from ...steps import Matrix, Vector
from .limits import NormalTheory
from .measures import held_out_distances

FEWEST_ROWS, MOST_ROWS = 12, 20_000
# A table is taken to be normal unless a test disagrees, by this many standard errors.
EVIDENCE = 2.2
HANDFUL = 5
MOST_HELD_OUT_ROWS = 2000
# Over n, these allow for the error of the fitted line. They were set by simulation.
TRAINING_MARGIN, NEW_MARGIN = 4, 12
RARE = 0.25


def widen(
    limits: ArrayLike,
    Z: Matrix,
    gaps: NDArray[np.bool_],
    measured: Matrix,
    theory: NormalTheory,
    confidence: float,
    scale: bool,
) -> Matrix:
    """Widen `limits`: those on T² and Q for training rows, above those for new rows.

    `Z` holds fitted rows in the model's units, with a draw in each of the `gaps`, and
    `measured` holds their distances.
    """
    n = len(Z)
    training, new = limits = np.asarray(limits)
    if n < max(FEWEST_ROWS, theory.k + 6) or not training.all():
        return limits
    floor = _reach_of_rare_values(np.where(gaps, np.nan, Z), measured, confidence)
    factors, new_factors = np.maximum(floor / training, 1), np.zeros(2)
    expected = 2 * n * (1 - confidence)
    alarms = np.count_nonzero(np.any(measured > training[:, None], axis=0))
    if (
        alarms > max(HANDFUL + 1, expected + EVIDENCE * np.sqrt(expected))
        or _columns_are_skewed(Z)
        or _q_varies_too_much(measured[1], theory)
    ):
        own = _tail_factors(measured, theory, confidence)
        factors = np.maximum(factors, own * np.exp(TRAINING_MARGIN / n))
        if n <= MOST_HELD_OUT_ROWS:
            unit = 1.0 if scale else Z.std(axis=0).max()
            held_out = held_out_distances(Z / unit, theory.k, scale)
            held_out[1] *= unit**2
            new_factors = _tail_factors(held_out, theory, confidence)
            new_factors *= np.exp(NEW_MARGIN / n)
    return np.maximum(limits * factors, [0 * new, training * new_factors])


def _n_trimmed(n: int) -> int:
    return max(n // 100, min(n // 10, HANDFUL), 2)


def _tail_factors(measured: Matrix, theory: NormalTheory, confidence: float) -> Vector:
    """By how many times each statistic's quantile at `confidence` exceeds theory's."""
    n = measured.shape[1]
    first = _n_trimmed(n)
    last = min(max(12 * first, 60), n // 2)
    ranks = np.arange(first, last, (last - first) // 100 + 1)
    beyond = (ranks + 0.5) / n
    ratios = np.sort(measured)[:, ::-1][:, ranks] / theory.quantiles(1 - beyond)
    logs, rarity = np.log(ratios.clip(1e-12)), -np.log(beyond)
    weights = beyond**-0.5  # the line matters most near its end
    slopes = np.polyfit(rarity, logs.T, 1, w=np.sqrt(weights))[0].clip(0)
    to_go = -np.log(1 - confidence) - np.average(rarity, weights=weights)
    return np.exp(np.average(logs, axis=1, weights=weights) + slopes * to_go)


def _reach_of_rare_values(Z: Matrix, measured: Matrix, confidence: float) -> Vector:
    """Limits that pass the rows with a rare but repeated value, such as a "yes"."""
    (median,) = column_quantiles(Z, [0.5])
    tied = np.sum(median == Z, axis=0) > (1 - RARE) * np.sum(~np.isnan(Z), axis=0)
    columns = Z[:, tied]
    order = np.argsort(columns, axis=0)
    same = np.diff(np.take_along_axis(columns, order, axis=0), axis=0) == 0
    repeated = np.zeros(columns.shape, dtype=bool)
    either = np.pad(same, ((1, 0), (0, 0))) | np.pad(same, ((0, 1), (0, 0)))
    np.put_along_axis(repeated, order, either, axis=0)
    rows = np.any(repeated & (columns != median[tied]), axis=1)
    allowed = int((1 - confidence) * len(Z))
    return np.sort(measured * rows)[:, -1 - allowed] * (1 + 1e-9)


def _columns_are_skewed(Z: Matrix) -> bool:
    """A test of the columns' trimmed skewness, pooled."""
    n, trimmed = len(Z), max(len(Z) // 25, 1)
    body = np.sort(Z, axis=0)[trimmed:-trimmed]
    body = body[:, body[0] < body[-1]]
    if not (p := body.shape[1]):
        return False
    body -= body.mean(axis=0)
    body /= body.std(axis=0)
    # In a normal column, this trimmed skewness has a variance of about 3.3 / n.
    mean_square = np.mean(np.mean(body * body * body, axis=0) ** 2) * n / 3.3
    variance = 2 / (9 * min(p, 20))  # columns are seldom independent
    return bool(np.cbrt(mean_square) > 1 - variance + EVIDENCE * np.sqrt(variance))


def _q_varies_too_much(q: Vector, theory: NormalTheory) -> bool:
    """A test of the spread of log Q, short of its extremes, against theory's."""
    n = len(q)
    ranks = np.arange(n // 20, n - _n_trimmed(n))
    both = np.vstack([np.sort(q)[ranks], theory.quantiles((ranks + 0.5) / n)[1]])
    seen, expected = np.log(both.clip(1e-3 * both[1].mean())).std(axis=1)
    return bool(seen > expected * np.exp(0.9 * EVIDENCE / np.sqrt(n)))
