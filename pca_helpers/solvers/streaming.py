"""Any number of rows, boiled down to p x p numbers that lose no component."""

from dataclasses import dataclass, field, replace

import numpy as np

from .. import steps
from ..numerics.lazy import AnyRows
from ..numerics.memory import require_memory
from ..numerics.threads import BLOCK_CELLS, row_blocks
from ..steps import Matrix, Vector
from ..tables.source import Source
from ..tables.stored import State
from .centered import Centered
from .column_stats import ColumnRanges, ColumnStats, scan_moments
from .moments import Moments, merge_moments
from .qr import (
    FactoredMoments,
    factored,
    is_well_conditioned,
    merge_factored,
    refined_cholesky,
    tsqr,
)

MATRICES_HELD = 24  # p x p, at the worst moment: waiting rows, their copy and a QR


@dataclass(frozen=True)
class Summary:
    """Moments if they resolve every component, and their factor if they do not."""

    ranges: ColumnRanges
    batch: Moments | FactoredMoments
    single_precision: bool = False

    @classmethod
    def scan(cls, source: Source, dtype: type = np.float64) -> Summary:
        """The moments alone, whether or not they resolve every component."""
        ranges, moments, dtype = scan_moments(source, dtype)
        return cls(ranges, moments, dtype is np.float32)

    def stats(self, scale: bool, divisor: float | None = None) -> ColumnStats:
        count, mean, squares = self.batch.count, self.batch.mean, self.batch.squares
        return ColumnStats(self.ranges, count, mean, squares, scale, divisor)

    def factor(self, times: Vector | float = 1.0) -> Matrix:
        """At most p rows with the cross-products of the centred rows, times this."""
        return factored(self.batch).factor * (self.ranges.unit * times)

    @property
    def is_lossless(self) -> bool:
        batch = self.batch
        return isinstance(batch, FactoredMoments) or is_well_conditioned(batch.scatter)

    def made_lossless(self, source: Source) -> Summary:
        """Itself, or if squaring has lost something, one from a second pass."""
        if self.is_lossless:
            return self
        (n, p), unit, mean = source.shape, self.ranges.unit, self.batch.mean
        factor = 1 / unit if np.any(unit != 1) else None
        Z = Centered(source, self.ranges.origin, mean * unit, factor)
        R = refined_cholesky(self.batch.scatter, Z.block, n)
        if R is None:
            R = tsqr(map(Z.block, row_blocks(n, p, 4 * p, thin=True)), p)
        return replace(self, batch=FactoredMoments(n, mean, R))


def summarize(source: Source) -> Summary:
    """The summary of one batch."""
    return Summary.scan(source).made_lossless(source)


def mean_and_factor(rows: AnyRows) -> tuple[Vector, Matrix]:
    """The mean, and at most p rows with the same cross-products as the centred rows.

    Variances, directions and sums of squared residuals depend on nothing else.
    """
    if len(rows) <= rows.shape[1]:
        return (few := rows[:]).mean(axis=0), steps.center(few)
    summary = summarize(Source(rows, np.zeros(rows.shape[1])))
    ranges = summary.ranges
    return ranges.origin + summary.batch.mean * ranges.unit, summary.factor()


def merge(first: Summary | None, second: Summary | None) -> Summary | None:
    """The summary of both sets of rows. None stands for no rows."""
    if first is None or second is None:
        return first or second
    ranges = first.ranges.union(second.ranges)
    single = first.single_precision or second.single_precision
    a, b = (s.batch.moved(*ranges.conversion_from(s.ranges)) for s in (first, second))
    if isinstance(a, Moments) and isinstance(b, Moments):
        merged = merge_moments(a, b)
        if is_well_conditioned(merged.scatter):  # batches that lie far apart may not be
            return Summary(ranges, merged, single)
    return Summary(ranges, merge_factored(factored(a), factored(b)), single)


def require_narrow_enough(width: int, limit: float | None = None) -> None:
    """Refuse a table whose p x p summaries would not fit in memory."""
    require_memory(
        MATRICES_HELD * width**2,
        f"Merging batches of {width:,} columns",
        "Pass `fit` the whole table instead, as a memory-mapped or sparse array.",
        limit,
    )


@dataclass
class Stream:
    """Batches as they arrive. Small ones wait, to be summarised a block at a time."""

    count: int = 0
    merged: Summary | None = None
    waiting: list[Matrix] = field(default_factory=list)
    epsilon: Vector | float = 0.0

    @classmethod
    def from_state(cls, state: State) -> Stream:
        if merged := state["merged"]:
            batch = merged["batch"]
            batch = (Moments if "scatter" in batch else FactoredMoments)(**batch)
            ranges = ColumnRanges(**merged["ranges"])
            merged = Summary(ranges, batch, merged["single_precision"])
        return cls(state["count"], merged, list(state["waiting"]), state["epsilon"])

    def add(self, source: Source) -> None:
        """Take a batch in. One that is refused leaves the stream as it was."""
        rows, width = source.shape
        if not self.count:
            require_narrow_enough(width)
        enough = max(2 * BLOCK_CELLS // width, 6 * width)
        if rows >= enough or source.long_integers:
            self.merged = merge(self.merged, summarize(source))
        elif rows:
            source.require_finite()
            self.waiting.append(source.block().astype(np.float64))
            self.epsilon = np.maximum(self.epsilon, source.epsilon)
        self.count += rows
        if self.count - (self.merged.batch.count if self.merged else 0) >= enough:
            self.summary()

    def summary(self) -> Summary | None:
        """The summary of every row so far."""
        if self.waiting:
            rows = Source(np.concatenate(self.waiting), np.asarray(self.epsilon))
            self.merged, self.waiting = merge(self.merged, summarize(rows)), []
        return self.merged
