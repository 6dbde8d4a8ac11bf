"""Each column's mean, spread and rounding, from one pass over the table."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from ..numerics.cross_product import cross_product
from ..numerics.lazy import Positions
from ..numerics.rounding import (
    CONSTANT_ROUNDINGS,
    EPSILON,
    SAFE_SIZES,
    divisors,
    is_between,
    is_constant,
    power_of_two,
    rounding_step,
)
from ..numerics.threads import BLOCK_CELLS, row_blocks, threaded_map, threaded_sum
from ..steps import Matrix, Vector
from ..tables.source import ALL, Source
from .centered import Centered
from .moments import Moments

SAMPLE_ROWS = 32
# Standard deviations from the origin to the mean. Within the first, the table is read
# where it lies, and one digit may cancel. Past the second, the pass is made again.
NEAR, FAR_OFF = 4, 10


@dataclass(frozen=True)
class ColumnRanges:
    """Where each column lies. Sums are taken of (x - origin) / unit.

    `size` is roughly the column's magnitude and `epsilon` its relative rounding. `low`
    and `high` bound x - origin, and are infinite where the column plainly varies.
    """

    origin: Vector
    size: Vector
    low: Vector
    high: Vector
    epsilon: Vector

    @cached_property
    def unit(self) -> Vector:
        """1, or a power of two where the squares would overflow or vanish."""
        safe = is_between(self.size, SAFE_SIZES[np.float64]) | (self.size == 0)
        if safe.all():
            return np.ones(len(safe))
        return np.where(safe, 1.0, power_of_two(np.maximum(self.size, 1e-300)))

    def union(self, other: ColumnRanges) -> ColumnRanges:
        """The ranges of both sets of rows, from this one's origin."""
        with np.errstate(over="ignore"):
            gap = other.origin - self.origin
        if not np.isfinite(gap).all():
            raise ValueError("The values are too large for float64. Rescale the table.")
        return ColumnRanges(
            self.origin,
            np.maximum(self.size, other.size),
            np.minimum(self.low, other.low + gap),
            np.maximum(self.high, other.high + gap),
            np.maximum(self.epsilon, other.epsilon),
        )

    def conversion_from(self, other: ColumnRanges) -> tuple[Vector, Vector]:
        """The stretch and shift from the other's origin and unit to this one's."""
        stretch = np.where(other.size > 0, other.unit, self.unit) / self.unit
        return stretch, (other.origin - self.origin) / self.unit


class ColumnStats:
    """A whole table's column statistics, which define the Z that PCA decomposes.

    `remainder` is what rounding took from `mean`. `factor` is 1 / scale, or 0 for a
    constant column. `divisor` turns sums of squares into variances.
    """

    def __init__(
        self,
        ranges: ColumnRanges,
        count: int,
        mean: Vector,
        squares: Vector,
        scale: bool,
        divisor: float | None = None,
    ) -> None:
        self.ranges, self.count, self.divisor = ranges, count, divisor or count - 1
        self.offset = mean * ranges.unit
        self.mean = ranges.origin + self.offset
        self.remainder = (ranges.origin - self.mean) + self.offset
        varies = ~is_constant(ranges.high - ranges.low, self.mean, ranges.epsilon)
        self.varying: NDArray[np.intp] = varies.nonzero()[0]
        self.std = np.sqrt(np.maximum(squares, 0) / self.divisor) * ranges.unit * varies
        self._require_usable(scale)
        self.scale = divisors(self.std, scale)
        self.factor = varies / self.scale
        self.scaled_std = self.std * self.factor
        # A dot product would wake BLAS's threads, to spin through the next pass.
        self.total_variance = float(np.square(self.scaled_std).sum())
        self.most_components = min(count - 1, len(self.varying))

    def centered(self, source: Source) -> Centered:
        return Centered(source, self.ranges.origin, self.offset, self.factor)

    @cached_property
    def rounding(self) -> Vector:
        """A bound on the rounding in a cell of each column, stored or computed."""
        epsilon = self.ranges.epsilon
        # A float64 has digits to spare for the roundings of a derived column.
        roundings = np.where(epsilon > EPSILON, 1, 4)
        stored = roundings * rounding_step(np.hypot(self.mean, self.std), epsilon)
        computed = 16 * EPSILON * self.most_components**0.5 * self.std
        return np.minimum(np.maximum(stored, computed), self.std / 8)

    @property
    def noise_norm(self) -> float:
        """The largest singular value of a table of unit noise, of this shape."""
        return self.count**0.5 + len(self.varying) ** 0.5

    def is_above_rounding(self, singular_value: float) -> bool:
        """Whether no rounding of the input could make such a component of Z."""
        largest = float((self.rounding * self.factor).max())
        return singular_value > self.noise_norm * largest

    def _require_usable(self, scale: bool) -> None:
        if not len(self.varying):
            raise ValueError("Every column is constant: there is no variance to share.")
        spread = self.std[self.varying].min() if scale else self.std.max()
        if not is_between(spread, (1e-300, np.inf) if scale else (1e-140, 1e140)):
            hint = "" if scale else ", or pass scale=True to rescale each column"
            raise ValueError(
                f"A standard deviation of {spread:.0e} is too extreme for float64 to "
                f"work with. Rescale the table{hint}."
            )


def scan_moments(
    source: Source, dtype: type = np.float64
) -> tuple[ColumnRanges, Moments, type]:
    """The table's moments, and the type that products were taken in after all."""
    dtype = np.float64 if source.is_mostly_zeros else dtype
    ranges, mean, scatter, dtype = _scan(source, _mean_and_scatter, dtype)
    return ranges, Moments(source.shape[0], mean, scatter), dtype


def scan_columns(source: Source, scale: bool) -> ColumnStats:
    """The column statistics alone, for routes that need no p x p matrix."""
    ranges, mean, squares, _ = _scan(source, _mean_and_squares, np.float64)
    return ColumnStats(ranges, source.shape[0], mean, squares, scale, source.divisor)


@np.errstate(all="ignore")  # a bad cell shows in its column's sums
def _scan(
    source: Source,
    measure: Callable[[Centered, type], tuple[Vector, Matrix]],
    dtype: type,
) -> tuple[ColumnRanges, Vector, Matrix, type]:
    """The shifted-data algorithm: one pass about a guess at the mean.

    A second follows only if the guess was poor or the squares left the type's range.
    """
    if (key := (measure, dtype)) in source.found:
        return source.found[key]
    origin = _rough_mean(source).astype(dtype).astype(np.float64)
    mean, products = measure(Centered(source, origin), dtype)
    squares = products.diagonal() if products.ndim == 2 else products
    spread = np.sqrt(np.maximum(squares, 0.0) / source.shape[0])
    ranges = _column_ranges(source, origin, spread, dtype)
    far = np.abs(mean) > FAR_OFF * spread
    safe = is_between(ranges.size, SAFE_SIZES[dtype]) | (ranges.low == ranges.high)
    if far.any() or not safe.all():
        nearer = origin + np.where(far & safe, mean, 0.0)
        low, high = ranges.low - (nearer - origin), ranges.high - (nearer - origin)
        ranges, dtype = replace(ranges, origin=nearer, low=low, high=high), np.float64
        mean, products = measure(Centered(source, nearer, None, 1 / ranges.unit), dtype)
    return source.found.setdefault(key, (ranges, mean, products, dtype))


def _rough_mean(source: Source) -> Vector:
    """A point near the mean, zero if that will do, and exact for a constant column."""
    n, p = source.shape
    origin = np.zeros(p)
    columns: Positions = ALL
    if source.is_sparse:  # a column of mostly zeros is near its mean already
        indices = source.values.indices
        parts = row_blocks(max(len(indices), 1), 1, p)
        filled = sum(np.bincount(indices[part], minlength=p) for part in parts)
        columns = np.flatnonzero(filled > n / 2)
    step = -(-n // min(max(BLOCK_CELLS // p, 1), SAMPLE_ROWS))
    sample = source.shifted(origin, slice(0, n, step), columns)
    gaps = sample - sample[0]
    middle = (gaps / len(sample)).sum(axis=0)
    origin[columns] = sample[0] + middle
    if n * p > BLOCK_CELLS and not source.is_sparse:
        spread = gaps.std(axis=0)
        if np.all(np.abs(origin) <= NEAR * spread) and spread.max() < np.inf:
            return np.zeros(p)
    return origin


def _column_ranges(
    source: Source, origin: Vector, spread: Vector, dtype: type
) -> ColumnRanges:
    """Look up the exact range of each column that may be constant, extreme or bad."""
    magnitude, (tiny, huge) = np.abs(origin), SAFE_SIZES[dtype]
    flicker = CONSTANT_ROUNDINGS * magnitude * np.maximum(source.epsilon, EPSILON)
    unsure = (~is_between(spread, (np.maximum(flicker, tiny), huge))).nonzero()[0]
    size, high = magnitude + spread, np.full(len(origin), np.inf)
    low = -high
    if len(unsure):
        low[unsure], high[unsure] = source.bounds(origin, unsure)
        size[unsure] = np.maximum(magnitude, np.maximum(high, -low))[unsure]
        if not np.isfinite((high - low)[unsure]).all():
            source.refuse_overflow()
    return ColumnRanges(origin, size, low, high, source.epsilon)


def _mean_and_scatter(Z: Centered, dtype: type) -> tuple[Vector, Matrix]:
    (n, p), root_weights = Z.shape, Z.source.root_weights
    if Z.source.is_mostly_zeros:
        matrix = Z.sparse_block()
        sums, scatter = root_weights() @ matrix, (matrix.T @ matrix).toarray()
    else:
        sums, scatter = cross_product(partial(Z.block, dtype=dtype), n, p, root_weights)
    root = sums / n**0.5
    for rows in row_blocks(p, p):
        scatter[rows] -= root[rows, None] * root
    return sums / n, scatter


def _mean_and_squares(Z: Centered, _: type) -> tuple[Vector, Vector]:
    source, (n, p) = Z.source, Z.shape

    def totals(rows: slice = ALL, columns: slice = ALL) -> Matrix:
        if source.is_sparse:
            block = Z.sparse_block(rows)
            squares = np.bincount(block.indices, block.data**2, p)
        else:
            block = Z.block(rows, columns)
            squares = np.einsum("ij,ij->j", block, block)
        return np.array([source.root_weights(rows) @ block, squares])

    if source.is_sparse:
        sums, squares = threaded_sum(totals, row_blocks(n, 1 + source.values.nnz // n))
    elif n >= p or (p <= BLOCK_CELLS // 4 and source.values.flags.c_contiguous):
        least = max(8, min(n // 64, 4 * BLOCK_CELLS // p))
        sums, squares = threaded_sum(totals, row_blocks(n, p, least))
    else:
        parts = threaded_map(partial(totals, ALL), row_blocks(p, n, 64))
        sums, squares = np.hstack(parts)
    return sums / n, squares - sums**2 / n
