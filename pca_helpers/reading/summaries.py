"""Find the rows that are a total, a mean or a spread of other rows.

A row is a summary if it equals a statistic of some other rows more closely than chance
allows. Those rows are the run beside it, a group, or all the rest. A name such as
"Total" only lowers the evidence that is needed.
"""

import warnings
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise, product

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..numerics.lazy import Positions
from ..numerics.threads import row_blocks, threaded_map, threaded_sum
from ..steps import Matrix, Vector
from . import names
from .cells import Mask
from .evidence import (
    CERTAIN,
    GREATEST,
    LEAST,
    MEAN,
    MOST_SAMPLED_ROWS,
    SD,
    SUM,
    Evidence,
    Places,
    from_sums,
    last_digit,
    moments,
    order_statistics,
    rounding_step,
)
from .frames import extremes

MOST_JUDGED_COLUMNS = 10
MOST_NAMED_ROWS = 1_000
MOST_GROUPED_ROWS = 20_000
LONGEST_BLOCK = 9
LONGEST_RUN = 200
LONGEST_NAME = 24
MOST_GROUPS = 50


def summary_rows(values: Matrix, labels: Sequence[pd.Series]) -> Places:
    """The places of the summaries among rows of numbers, which may have gaps.

    >>> rows = np.random.default_rng(0).uniform(10, 50, (20, 3)).round(1)
    >>> total, spread = rows.sum(axis=0), rows.std(axis=0).round(2)
    >>> summary_rows(np.vstack([total, rows, spread]), [])
    array([ 0, 21])
    """
    with warnings.catch_warnings(action="ignore"):  # empty and huge columns give NaN
        columns = _telling_columns(values)
        if len(values) < 3 or len(columns) < 2:
            return np.arange(0)
        table = Evidence(_columns_of(values, columns))
        named, once = _named(labels, names.SUMMARY, len(values))
        usual, unusual = _by_shape(labels, len(values))
        found = _of_any_run(table) | _of_runs_between(table, named | unusual)
        for column in labels:
            found |= _of_groups(table, column, named | unusual)
        found |= _of_the_rest(table, found, [once, unusual])
        if found.any() or once.any():
            means = _named(labels, names.MEAN, len(values))[1]
            found |= _vouched_for(table, found, once, means)
            found |= _beyond(table, found) & ~usual
    return np.flatnonzero(found)


def summary_columns(values: Matrix, headings: Sequence[str]) -> dict[int, str]:
    """The columns that are the "sum" or the "mean" of a run of columns beside them.

    >>> parts = np.random.default_rng(0).uniform(10, 50, (20, 3)).round(1)
    >>> summary_columns(np.column_stack([parts, parts.sum(axis=1)]), "abcd")
    {3: 'sum'}
    """
    rows = values[:: max(len(values) // 200, 1)]
    rows = rows[np.isfinite(rows).all(axis=1)]
    found: dict[int, str] = {}
    if len(rows) < 8:
        return found
    steps = rounding_step(rows)
    for j, side in product(range(len(headings)), (-1, 1)):
        beside = [k for k in range(len(headings))[j::side][1:] if k not in found]
        n = np.arange(1, len(beside) + 1)
        sums, rounding = rows[:, beside].cumsum(axis=1), steps[beside].cumsum()
        # Two columns often add up to a third that is a measurement in its own right.
        named = names.is_summary(headings[j])
        enough = n >= (2 if named else 3)
        # Along a smooth curve, a column is often the mean of a few before it.
        for word, divisor in (("sum", 1), ("mean", n)):
            enough &= word == "sum" or named or n == len(headings) - len(found) - 1
            tolerance = 0.51 * (steps[j] + rounding / divisor)
            fits = (np.abs(sums / divisor - rows[:, [j]]) <= tolerance).all(axis=0)
            for k in np.flatnonzero(fits & enough):
                # It must lie much nearer to their sum or mean than to any one of them.
                gaps = np.abs(rows[:, beside[: k + 1]] - rows[:, [j]]).mean(axis=0)
                miss = np.abs(sums / divisor - rows[:, [j]])[:, k].mean()
                if gaps.min() > 10 * miss and len(np.unique(rows[:, j])) > 4:
                    found[j] = word
    return found


def _of_any_run(table: Evidence) -> Mask:
    """The sums and means of the rows just above or below, whatever their names."""
    found = np.zeros(len(table.values), bool)
    for places in (np.arange(len(found)), np.arange(len(found))[::-1]):
        # One must show among the first rows before all are searched.
        closing = _closing(table, places[:MOST_SAMPLED_ROWS])
        if closing and len(places) > MOST_SAMPLED_ROWS:
            closing = _closing(table, places)
        found[closing] = True
    return found


def _closing(table: Evidence, places: Places) -> list[np.intp]:
    """Those of these rows that sum up the run before them."""
    n = len(places)
    fits: dict[int, tuple[int, float, Matrix]] = {}
    for start, end in _likely_runs(table, table.values[places]):
        statistics = moments(table.values[places[start:end]])
        evidence = table.of(places[end : end + 1], statistics)[0][0]
        if evidence > (fits[end][1] if end in fits else 1):
            fits[end] = start, evidence, statistics
    # Each run that starts where another has closed adds its evidence to the chain's.
    n_tried, found = np.log10(n * min(n, LONGEST_RUN)), []
    chains: dict[int, tuple[list[int], float]] = {}
    for end, (start, evidence, statistics) in sorted(fits.items()):
        ends, before = chains.get(start, ([], 0))
        ends, evidence = [*ends[-9:], end], evidence + max(before - np.log10(n), 0)
        chains[end + 1] = ends, evidence
        if evidence >= CERTAIN + n_tried:
            found += list(places[ends])
            # A spread or a count may follow.
            after = places[end + 1 : end + 4]
            found += list(after[table.proves(after, statistics, n_tried=3)])
    return found


def _likely_runs(table: Evidence, cells: Matrix) -> Iterator[tuple[int, int]]:
    """The starts and ends of runs whose sum or mean is near the row that follows."""
    keys = np.argsort(-np.nan_to_num(table.spread / table.step))[:4]
    cells, step = cells[:, keys].T, table.step[keys, None]
    sums, counts = (
        np.pad(part.cumsum(axis=1), ((0, 0), (1, 0)))[:, :-1]
        for part in (np.nan_to_num(cells), np.isfinite(cells))
    )
    tolerance = 0.51 * np.fmin(step, last_digit(cells)) + 1e-9 * np.abs(sums)
    tried = np.zeros(cells.shape[1], int)
    for length in range(2, min(cells.shape[1], LONGEST_RUN)):
        total, n = (part[:, length:] - part[:, :-length] for part in (sums, counts))
        after, allowed = cells[:, length:], tolerance[:, length:]
        near = np.abs(total - after) <= allowed + 3 * step * (step < 1)
        near |= np.abs(total / n - after) <= allowed
        # Cells that are too coarse to differ say nothing.
        near &= (after != cells[:, length - 1 : -1]) & (after != 0)
        ends = np.flatnonzero(near.sum(axis=0) >= max(2, len(keys) - 1)) + length
        ends = ends[tried[ends] < 2]
        tried[ends] += 1
        yield from ((end - length, end) for end in ends.tolist())


def _of_runs_between(table: Evidence, suspects: Mask) -> Mask:
    """The suspects that hold any statistic of the rows up to the next suspect."""
    found = np.zeros(len(suspects), bool)
    edges = [0, *np.flatnonzero(np.diff(suspects)) + 1, len(suspects)]
    runs = [np.arange(start, stop) for start, stop in pairwise(edges)]
    for pair in pairwise(runs):
        rows, body = pair if suspects[pair[0][0]] else pair[::-1]
        if len(body) > 1:
            found[rows] |= table.proves(rows, moments(table.values[body]))
    return found


def _of_groups(table: Evidence, labels: pd.Series, suspects: Mask) -> Mask:
    """The suspects, and the groups' own members, that sum up a group."""
    found = np.zeros(len(suspects), bool)
    if len(labels) > MOST_GROUPED_ROWS and not suspects.any():
        return found
    groups, levels = pd.factorize(labels.mask(suspects))
    for group in range(len(levels) if len(levels) <= MOST_GROUPS else 0):
        members = np.flatnonzero(groups == group)
        if len(members) < 4:
            continue
        part = table.values[members]
        whole = moments(part)
        for target in (whole[SUM] / 2, whole[MEAN]):
            own = np.nansum(np.abs(part - target) / table.step, axis=1).argmin()
            rest = moments(np.delete(part, own, axis=0))
            found[members[own]] |= table.proves(members[[own]], rest)[0]
        if len(rows := np.flatnonzero(suspects)):
            found[rows] |= table.proves(rows, whole)
    return found


class _Rest:
    """The rows not yet found, whose statistics are quick to take without a few."""

    def __init__(self, table: Evidence, found: Mask) -> None:
        self.places, self.median = np.flatnonzero(~found), table.median
        self.values = table.values[~found] if found.any() else table.values
        self.blocks = row_blocks(*self.values.shape)
        self.sums = threaded_sum(self._sums, self.blocks)
        self.weights = np.maximum(table.spread, table.step) ** -2.0

    def without(self, held: Sequence[int]) -> Matrix:
        n, total, squares = self.sums - self._sums(np.array(held, int))
        return from_sums(n, total / n + self.median, squares - total**2 / n)

    def nearest(self, *targets: Vector) -> list[int]:
        """The row that is nearest to each."""
        pulls = np.nan_to_num(self.weights * (np.array(targets) - self.median))

        def closest(rows: slice) -> tuple[Places, Vector]:
            shifted = self._shifted(rows)[0].T
            distances = self.weights @ shifted**2 - 2 * pulls @ shifted
            return rows.start + distances.argmin(axis=1), distances.min(axis=1)

        places, distances = zip(*threaded_map(closest, self.blocks), strict=True)
        return np.array(places)[np.argmin(distances, 0), range(len(targets))].tolist()

    def _shifted(self, rows: Positions) -> tuple[Matrix, Mask]:
        """Rows measured from the median, at which their gaps are put."""
        shifted = self.values[rows] - self.median
        shifted[absent := ~np.isfinite(shifted)] = 0
        return shifted, absent

    def _sums(self, rows: Positions) -> Matrix:
        shifted, absent = self._shifted(rows)
        squares = np.einsum("ij,ij->j", shifted, shifted)
        return np.array([len(absent) - absent.sum(0), shifted.sum(0), squares])


def _of_the_rest(table: Evidence, found: Mask, suspects: list[Mask]) -> Mask:
    """The rows that sum up all the others, wherever they stand.

    A total and a mean hide each other, so likely sets of rows are held out together.
    """
    rest, proven = _Rest(table, found), np.zeros(len(found), bool)
    n, whole = len(rest.places), rest.without([])
    total, mean, spread = rest.nearest(whole[SUM] / 2, whole[MEAN], whole[SD])
    singles = [[], [total], [mean], [spread]]
    singles.append([total, *rest.nearest(rest.without([total])[MEAN])])
    labelled = [[], *(np.flatnonzero(rows[~found]).tolist() for rows in suspects)]
    sets = {frozenset(a + b + c) for a, b, c in product(singles, singles[:2], labelled)}
    for held in (sorted(rows) for rows in sets if 0 < len(rows) <= n - 4):
        proven[rest.places[held]] |= table.proves(rest.places[held], rest.without(held))

    # A block at either end, listed from the inside out.
    sizes = range(1, min(LONGEST_BLOCK, n - 5) + 1)
    blocks = [range(k)[::-1] for k in sizes] + [range(n - k, n) for k in sizes]
    for block, more in product(blocks, singles[:2]):
        held, rows = sorted({*block, *more}), rest.places[block]
        statistics = rest.without(held)
        if len(block) <= 3 and n <= MOST_SAMPLED_ROWS and not more:
            body = table.values[np.delete(rest.places, held)]
            statistics = np.vstack([statistics, order_statistics(body)])
        fit = table.proves(rows, statistics, n_tried=4)
        if len(block) > 1 and not more:
            fit |= table.add_up_to(rows, statistics[SUM])
        proven[rows] |= fit
        if more and fit.any():
            proven[rest.places[more]] |= table.proves(rest.places[more], statistics)
    return proven


def _vouched_for(table: Evidence, found: Mask, once: Mask, is_mean: Mask) -> Mask:
    """Rows that fit less surely, but are named as summaries or stand beside one."""
    rows = np.flatnonzero((_near(found, LONGEST_BLOCK) | once) & ~found)
    rows, vouched = rows[:MOST_NAMED_ROWS], found.copy()
    fits, cells = np.zeros(len(found), bool), table.values[rows]
    for held in _held_out(found, once) if len(rows) else ():
        if (~held).sum() < 2:
            continue
        body = table.values[~held]
        plain, ordered = moments(body), order_statistics(body)
        relative = 100 * plain[SD] / plain[MEAN]
        evidence, share = table.of(rows, np.vstack([plain, ordered, relative]))
        fit = (share == 1) | (evidence > 2)
        large = (cells > ordered[GREATEST]) & (cells > plain[SUM] / 2)
        small = (cells < ordered[LEAST] / 2) & (cells > 0)
        n_cells = np.isfinite(cells).sum(axis=1).clip(2)
        apart = np.maximum(large.sum(axis=1), small.sum(axis=1)) >= 0.75 * n_cells
        # A weighted mean is only near the plain one.
        miss = np.sqrt(np.nanmean(((cells - plain[MEAN]) / plain[SD]) ** 2, axis=1))
        fits[rows] |= fit & held[rows]
        vouched[rows] |= once[rows] & (fit | apart | is_mean[rows] & (miss < 0.25))
    # A block of summaries grows through rows that fit or are named.
    for _ in range(LONGEST_BLOCK):
        vouched |= _near(vouched, 1) & (fits | once)
    return vouched


def _beyond(table: Evidence, found: Mask) -> Mask:
    """The few rows between a summary and the table's end, if unlike any case."""
    beyond = np.zeros(len(found), bool)
    for order in (slice(None), slice(None, None, -1)):
        n_rows = int(found[order].argmax())
        beyond[order][:n_rows] = n_rows <= min(3, len(found) / 4)
    if beyond.any():
        low, high = extremes(table.values[~beyond & ~found])
        cells = table.values[beyond]
        outside = ((cells < low) | (cells > high)).sum(axis=1)
        beyond[beyond] = outside > np.isfinite(cells).sum(axis=1) / 2
    return beyond


def _near(rows: Mask, distance: int) -> Mask:
    return np.convolve(rows, np.ones(2 * distance + 1))[distance:-distance] > 0


def _held_out(found: Mask, named: Mask) -> Iterator[Mask]:
    """The known and named rows, alone and with an end of the table near one."""
    yield (held := found | named)
    for order in (slice(None), slice(None, None, -1)):
        if found[order][:LONGEST_BLOCK].any():
            for size in range(1, LONGEST_BLOCK + 1):
                block = held.copy()
                block[order][:size] = True
                if size < len(held) and not held[order][size - 1]:
                    yield block


def _telling_columns(values: Matrix) -> Places:
    """A few columns from across the table, among those that vary."""
    sample = values[:: max(len(values) // 100, 1)]
    varying = np.flatnonzero(np.fmax.reduce(sample) > np.fmin.reduce(sample))
    return varying[:: max(-(-len(varying) // MOST_JUDGED_COLUMNS), 1)]


def _columns_of(values: Matrix, columns: Places) -> Matrix:
    """Each in one piece, and where they lie if they are evenly spaced."""
    if values.flags.fnc and not np.ptp(steps := np.diff(columns)):
        return values[:, columns[0] : columns[-1] + 1 : steps[0]]
    return np.asfortranarray(values[:, columns])


def _named(labels: Sequence[pd.Series], pattern: str, n: int) -> tuple[Mask, Mask]:
    """The rows with such a label, and those whose label no other row has."""
    named, once = np.zeros(n, bool), np.zeros(n, bool)
    blocks = row_blocks(n, 8)
    for column in labels:
        parts = (column.iloc[rows] for rows in blocks)
        found = np.concatenate(threaded_map(partial(_matches, pattern), parts))
        if found.sum() <= min(MOST_NAMED_ROWS, max(n / 2, n - 4)):
            named |= found
            once[found] |= ~column[found].duplicated(keep=False).to_numpy()
    return named, once


def _matches(pattern: str, labels: pd.Series) -> Mask:
    """Most labels are no summary's, which one search of all their lines shows."""
    texts = pa.chunked_array(pa.array(labels.dropna(), pa.string())).combine_chunks()
    whole = pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), "\n")
    if not pc.match_substring_regex(whole, f"(?m){pattern}")[0].as_py():
        return np.zeros(len(labels), bool)
    # "Arable land (% of total)" is a name like any other.
    short = labels.where(labels.str.len() <= LONGEST_NAME)
    return short.str.contains(pattern, na=False).to_numpy(bool)


def _by_shape(labels: Sequence[pd.Series], n: int) -> tuple[Mask, Mask]:
    """Where cases are named as s1 and s2 are: the rows so named, and the others."""
    for column in labels if n <= MOST_GROUPED_ROWS else ():
        texts = column.fillna("")
        if shape := names.numbered_shape(texts.iloc[:: max(n // 100, 1)]):
            usual = (texts.str.replace(r"\d+", "#", regex=True) == shape).to_numpy(bool)
            return usual, ~usual & ((~usual).sum() <= MOST_GROUPS)
    return np.zeros(n, bool), np.zeros(n, bool)
