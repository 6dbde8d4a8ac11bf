"""Stop at a number that may well stand for a gap, but cannot be proven to."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..steps import Matrix
from ..wording import listing
from .codes import MOST_JUDGED_ITEMS, MOST_JUDGED_ROWS, is_far
from .frames import extremes, whole_columns

# A number, and the places of the columns that cast doubt on it.
Doubt = tuple[float, np.ndarray]
# Codes that adjoin a scale, and the end of it at which each stands.
ADJOINING = {-1: -1, 0: -1, 6: 1, 7: 1, 8: 1, 9: 1}


def refuse_doubtful_codes(values: Matrix, names: Sequence[str], rows: pd.Index) -> None:
    """Stop at a number that is out of keeping with several columns' other values."""
    head = values[:MOST_JUDGED_ROWS]
    if doubt := _shared_extreme(head) or _zeros(head) or _false_end(head):
        code, columns = doubt
        first = head[:, columns[0]]
        (low,), (high,) = extremes(first[first != code, None])
        found, text = listing(repr(names[j]) for j in columns), f"{code:.12g}"
        raise ValueError(
            f"The {'zeros' if code == 0 else f'values of {text}'} in {found} may be "
            f"gaps: row {rows[np.argmax(first == code)]} has {text} where the other "
            f"values run from {low:g} to {high:g}. Use --missing{' ='[code < 0]}{text} "
            "if they are, or --missing alone if they are measured "
            f"(missing=[{text}] or [] in analyze)."
        )


def _shared_extreme(head: Matrix) -> Doubt | None:
    """One large number that is the far end of many columns, as no measurement is."""
    for ends in extremes(head):
        levels, times = np.unique(ends[np.abs(ends) >= 50], return_counts=True)
        if times.max(initial=0) < 2:
            continue
        code = float(levels[times.argmax()])
        columns = np.flatnonzero(ends == code)
        is_code = head[:, columns] == code
        low, high = extremes(np.where(is_code, np.nan, head[:, columns]))
        far = is_far(code, low, high) & (high > low)
        # Among many columns with a stray value, two will share it by chance.
        if is_code[:, far].sum() > 2 and far.sum() >= max(2, len(ends) / 10):
            return code, columns[far]
    return None


def _zeros(head: Matrix) -> Doubt | None:
    """Zeros that lie far below all their columns' other values."""
    columns = np.flatnonzero(extremes(head)[0] == 0)
    if not len(columns):
        return None
    is_zero = head[:, columns] == 0
    rest = np.where(is_zero, np.nan, head[:, columns])
    with warnings.catch_warnings(action="ignore"):  # a column may have no other value
        spread = np.nanstd(rest, axis=0, ddof=1)
        height = np.nanmean(rest, axis=0) / spread
    n_rest, n_zeros = np.isfinite(rest).sum(axis=0), is_zero.sum(axis=0)
    low, high = extremes(rest)
    # A switch, a dose and a rating have few levels, and zero is one of them.
    measured = ((rest > low) & (rest < high)).sum(axis=0) >= n_rest / 2
    measured &= (low > 2) | (~whole_columns(rest) & (low > 1.5 * spread))
    rare = (n_rest >= 50) & (n_zeros < n_rest / 10) & (low > 1.2 * spread)
    strong = (
        measured
        & (n_rest >= 4)
        & (height > np.where(n_rest < 20, 6, 4.5))
        & (n_zeros < n_rest)
    )
    doubtful = strong | (measured & rare & (height > 3.5))
    if doubtful.sum() > 1:
        stop = 3 * doubtful.sum() >= len(columns)
    else:
        stop = len(columns) <= 3 and (strong & (4 * n_zeros < n_rest)).any()
    return (0, columns[doubtful]) if stop and n_zeros[doubtful].sum() > 1 else None


def _false_end(head: Matrix) -> Doubt | None:
    """An end of a scale that the rest of the row does not bear out, as 0 beside 1 to 5.

    Those who give the lowest rating are low on related items too, and lower than those
    who give the next. Those who gave no answer are about average.
    """
    low, high = extremes(head)
    items = np.flatnonzero(whole_columns(head) & (low >= -1) & (high <= 100))
    items = items[high[items] > low[items]][:MOST_JUDGED_ITEMS]
    if len(items) < 3 or len(head) < 2 * len(items):
        return None
    ratings = head[:, items]
    Z = np.nan_to_num((ratings - np.nanmean(ratings, 0)) / np.nanstd(ratings, 0))
    expected = Z @ (Z.T @ Z * (1 - np.eye(len(items))))
    expected /= expected.std(axis=0).clip(1e-9)
    for code, side in ADJOINING.items():
        ends = (low if side < 0 else high)[items] == code
        ends &= (ratings == code).mean(axis=0) < 0.2
        # Counts may hold stray zeros, and unlike ratings they share no other end.
        far_ends = (high if side < 0 else low)[items[ends]]
        if ends.sum() < 3 or (code >= 0 and np.ptp(far_ends) > 0):
            continue
        outward, is_code = side * expected[:, ends], ratings[:, ends] == code
        others = np.where(is_code, np.nan, side * ratings[:, ends])
        is_next = others >= np.nanquantile(others, 0.9, axis=0, method="higher")
        own, nearest = outward[is_code].mean(), outward[is_next].mean()
        # A row's cells share their error, so it is rows that count.
        error = np.sqrt(1 / is_code.any(axis=1).sum() + 1 / is_next.any(axis=1).sum())
        if own < nearest / 2 and nearest - own > 3 * error:
            return code, items[ends]
    return None
