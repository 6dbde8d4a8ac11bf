"""Numbers that stand for a gap, such as -999, or 9 beside a rating from 1 to 5.

A code needs proof in one column only. It then means a gap wherever else in the file
it could be that code.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from ..steps import Matrix, Vector
from .cells import Mask, Meaning, read_cell, tidy
from .frames import extremes, whole_columns

_NINES = [10**n - last for n in range(2, 11) for last in (1, 2, 3)]
_FRACTIONS = [99.9, 99.99, 999.9, 999.99, 999.25, 9999.9, 9999.99, 99999.9]
_REPEATS = [77, 88, 666, 777, 888, 7777, 8888]
_FILL_VALUES = [*(float(f"1e{n}") for n in range(20, 39)), 9.96921e36, 3.4028235e38]
_INTEGER_ENDS = [2**15 - 1, 2**15, 2**16 - 1, 2**31 - 1, 2**31]
# What instruments, surveys and statistics packages write for a missing value.
LARGE = np.array([*_NINES, *_FRACTIONS, *_REPEATS, *_FILL_VALUES, *_INTEGER_ENDS])
SMALL_NEGATIVE = np.array([-1.0, -2, -3, -7, -8, -9, -9.9, -9.99])
CANDIDATES = np.concatenate([LARGE, -LARGE, SMALL_NEGATIVE])
# These are no year, id or class, so they are ignored when a column's role is guessed.
PLAINEST = (-99, -999, -9999, -99999)
# No measurement is exactly this by chance, even where its range would allow it.
UNMISTAKABLE = -900
MOST_JUDGED_ROWS = 20_000
MOST_JUDGED_ITEMS = 300


@dataclass(frozen=True)
class Missing:
    """What the user says stands for a gap. With `numbers` None, codes are guessed."""

    numbers: list[float] | None
    words: list[str]

    @classmethod
    def of(cls, given: object) -> Missing:
        """
        >>> Missing.of(["-9", "ND", 0]), Missing.of("refused").numbers
        (Missing(numbers=[-9.0, 0.0], words=['nd']), None)
        """
        if given is None:
            return cls(None, [])
        numbers, words = [], []
        for item in np.ravel(np.array(given, object)):
            cell = read_cell(item)
            if cell.meaning is Meaning.NUMBER and not tidy(item).isalpha():
                numbers.append(next(iter(cell.readings.values())))
            else:
                words.append(tidy(item).lower())
        return cls(numbers if numbers or not words else None, words)


def spellings(codes: Iterable[float]) -> Vector:
    """The codes, and what single precision makes of them."""
    exact = np.fromiter(codes, float)
    return np.concatenate([exact, exact.astype(np.float32)])


def is_among(values: Matrix, codes: Iterable[float]) -> Mask:
    """Where the values are one of these codes."""
    return np.isin(values, spellings(codes))


def held_candidates(values: Vector, counts: bool) -> list[float]:
    """The usual codes that occur among these values. A count may be any size."""
    usual = CANDIDATES[CANDIDATES < 0] if counts else CANDIDATES
    held = values[is_among(values, usual)]
    return usual[np.isin(spellings(usual), held).reshape(2, -1).any(axis=0)].tolist()


def guess_codes(
    values: Matrix, ends: Matrix, counts: bool = False
) -> dict[float, Mask]:
    """Each code, and the columns in which it is a gap. `ends` are their extremes.

    >>> values = np.array([[3.1, -999, 2.7, 4, 3.3], [-0.2, 700, 5, -999, 9]]).T
    >>> guess_codes(values, extremes(values))
    {-999.0: array([ True,  True])}
    """
    candidates = CANDIDATES[CANDIDATES < 0] if counts else CANDIDATES
    suspect = is_among(ends, candidates).any(axis=0)
    proven = set() if counts else _beside_a_scale(values[:MOST_JUDGED_ROWS])
    if suspect.any():
        proven |= _far_outside(values, suspect, counts)
    if not proven:
        return {}
    low, high = extremes(np.where(is_among(values, proven), np.nan, values))
    found = {}
    for code in sorted(proven):
        times = is_among(values, [code]).sum(axis=0)
        could_be = could_be_code(code, low, high)
        if abs(code) >= 97:
            # Inside a column's range, a code shows as a spike that chance cannot give.
            for j in np.flatnonzero(~could_be & (times > 2)):
                rest = values[:, j][np.isfinite(values[:, j])]
                could_be[j] = times[j] > 3 * np.sort(_tally(rest))[-2]
        found[code] = could_be & (times > 0)
    return found


def could_be_code(code: float, low: Vector, high: Vector) -> Mask:
    """Whether a known code is a gap in columns whose other values span these ranges."""
    if code < 0:
        return ~(low <= code) & ((code <= -7) | ~(low < 0)) | (code < UNMISTAKABLE)
    return ~(high + 1 >= code)


def is_far(code: float, low: Vector, high: Vector) -> Mask:
    """Whether a candidate is proven by its distance from a column's other values."""
    if code <= -77:
        return code < 3 * np.minimum(low, 0)
    distance = np.maximum(low - code, code - high)
    outside = (low >= 0) if code < 0 else (code > 2 * high)
    return outside & (distance > 3 * (high - low)) & (high > low)


def _tally(values: Vector) -> np.ndarray:
    return np.unique(values, return_counts=True)[1]


def _far_outside(values: Matrix, suspect: Mask, counts: bool) -> set[float]:
    part = values[:, suspect]
    coded = is_among(part, CANDIDATES)
    rest = np.where(coded, np.nan, part)
    low, high = extremes(rest)
    enough = np.isfinite(rest).sum(axis=0) > 2
    fractional = ~whole_columns(rest)
    proven = set()
    n_with_a_stray = cache(partial(_n_with_a_stray, values))
    for code in held_candidates(part[coded], counts):
        times = is_among(part, [code]).sum(axis=0)
        far = is_far(code, low, high)
        if code in SMALL_NEGATIVE:
            # The only negative value, again and again, with nothing on the way to it.
            apart = (fractional | (low - code > 2)) & (high > low) & (low >= 0)
            alone = times == (part < 0).sum(axis=0)
            far = (far & (alone | (code <= -7))) | (apart & (times > 1) & alone)
            far |= (code == -9) & (low >= 0) & alone
        elif code >= 99:
            # One whole number, again and again, well above values with fractions.
            far |= fractional & (times > 1) & (code - high > (high - low) / 2)
        n_far = np.count_nonzero(far & enough & (times > 0))
        # Where many columns have a stray high value, one will be 99 by chance.
        if n_far and (code < 0 or 5 * n_far >= n_with_a_stray()):
            proven.add(float(code))
    return proven


def _n_with_a_stray(values: Matrix) -> int:
    rest = values[:MOST_JUDGED_ROWS]
    rest = np.where(is_among(rest, LARGE[LARGE > 900]), np.nan, rest)
    low, high = extremes(rest)
    second = extremes(np.where(rest == high, np.nan, rest))[1]
    stray = (high - second > second - low) & (high > 10) & ~is_among(high, LARGE)
    return int(stray.sum())


def _beside_a_scale(values: Matrix) -> set[float]:
    """Codes beyond a rating scale, which ends abruptly where a count tails off."""
    whole = values[:, whole_columns(values)]
    low, high = extremes(np.where(np.abs(whole) > 50, np.nan, whole))
    ratings = whole[:, (low >= -9) & (high <= 10)][:, :MOST_JUDGED_ITEMS]
    if not ratings.size:
        return set()
    # Items that end alike are pooled. Each ends at the first hole above its middle.
    ends = np.nanquantile(ratings, 0.5, axis=0, method="lower")
    for _ in range(10):
        ends += (ratings == ends + 1).any(axis=0)
    proven: set[float] = set()
    for end in np.unique(ends[(ends >= 1) & (ends <= 10)]):
        pooled = ratings[:, ends == end]
        levels, times = np.unique(pooled[np.isfinite(pooled)], return_counts=True)
        start = -end if np.isin(np.arange(-end, 0), levels).all() else 0
        on_scale = (levels >= start) & (levels <= end)
        scale, above = levels[on_scale], levels[levels > end]
        below, n_strays = levels[levels < start], times[~on_scale].sum()
        if (
            4 * pooled.shape[1] < len(ends)
            or len(scale) < 2
            or scale[0] > 1
            or np.any(np.diff(scale) > 1)
            or n_strays > times.sum() / 3
            or (n_strays == 1 and pooled.shape[1] < max(3, 0.75 * len(ends)))
        ):
            continue
        popular = times[on_scale] >= max(8, 0.02 * times.sum())
        # A hole is chance if another column fills it, unless the end is very abrupt.
        hole = above.min(initial=100) - end - 1
        least = 4 if hole > 1 and above.max(initial=0) >= 9 else 8
        abrupt = times[on_scale][-1] >= max(least, 0.02 * times.sum())
        clear = hole > 1 or (popular[-1] and end >= 3 and end + 1 not in whole)
        if abrupt and clear and all(map(_looks_like_a_code, above)):
            proven |= set(above.tolist())
        apart = below.max(initial=-9) < scale[0] - 1
        lopsided = len(below) == 1 and end >= 3 and popular[[0, -1]].all()
        if len(scale) > 2 and (apart or (lopsided and pooled.shape[1] > 2)):
            proven |= set(below.tolist())
    return proven


def _looks_like_a_code(level: float) -> bool:
    return level in (7, 8, 9) or level in LARGE or (level > 50 and level % 11 == 0)
