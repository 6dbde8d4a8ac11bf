"""Z for the analyses: its rows as they are asked for, or one dense array."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from ..numerics.lazy import LazyRows, Positions
from ..numerics.rounding import divisors
from ..numerics.threads import row_blocks, threaded_sum
from ..steps import Matrix, Vector
from ..tables.arguments import require_flag
from ..tables.inputs import Table, as_source, table_of
from ..tables.labels import TableLike
from ..tables.source import Source
from .centered import Centered
from .column_stats import scan_columns
from .streaming import summarize

NEAR_ZERO = 16  # standard deviations


@dataclass(frozen=True)
class DenseCentered:
    """`values * scale + mean` gives the table back. `rows` is the same, unstored.

    A constant column is exact zeros, with `std` 0 and `scale` 1.
    """

    rows: LazyRows
    mean: Vector
    scale: Vector
    std: Vector
    source: Source

    @cached_property
    def values(self) -> Matrix:
        return self.rows[:]

    def factor(self) -> Matrix:
        """At most p rows with the cross-products of `values`, if those have no gaps."""
        return summarize(self.source).factor(~self.constant / self.scale)

    @property
    def constant(self) -> NDArray[np.bool_]:
        """Which columns do not vary."""
        return self.std == 0

    def varying_columns(self) -> LazyRows:
        """The centred table without its constant columns."""
        if not self.constant.any():
            return self.rows
        varying = np.flatnonzero(self.std)
        shape = len(self.rows), len(varying)
        return LazyRows(shape, lambda rows: self.rows[rows, varying])


def centered_table(
    X: TableLike, scale: bool, *, allow_missing: bool = False, min_rows: int = 2
) -> tuple[Table, DenseCentered]:
    """The caller's table, and that centred as `PCA` would. Gaps, if allowed, stay.

    >>> centered_table([[1e200, 0.3], [3e200, 0.1 + 0.2]], True)[1].values.round(3)
    array([[-0.707,  0.   ],
           [ 0.707,  0.   ]])
    """
    require_flag("scale", scale)
    source = as_source(X, min_rows=min_rows)
    table = table_of(source, allow_missing=allow_missing)
    if not source.is_plain(np.float64):
        source = replace(source, values=table.values, long_integers={})
    n = len(table.rows)
    filled, counts = _at_means(source) if table.has_gaps else (source, n)
    stats = scan_columns(filled, scale)
    std = stats.std * np.sqrt((n - 1) / np.maximum(counts - 1, 1))
    divisor, constant = divisors(std, scale), np.flatnonzero(std == 0)
    # What rounding took from the mean matters only far from zero.
    near = np.all(np.abs(stats.mean) <= NEAR_ZERO * std, where=std > 0)
    Z = Centered(
        source, stats.mean, None if near else stats.remainder, (std > 0) / divisor
    )
    make = partial(_rows_of, Z, constant)
    rows = LazyRows(Z.shape, make, source.found.setdefault(("centered", scale), {}))
    return table, DenseCentered(rows, stats.mean, divisor, std, source)


def _rows_of(Z: Centered, constant: NDArray[np.intp], rows: Positions) -> Matrix:
    block = Z.block(rows)
    block[:, constant] += 0.0  # not -0.0
    return block


def _at_means(source: Source) -> tuple[Source, Vector]:
    """A copy with each gap at its column's mean, and each column's measured cells.

    Such a cell changes neither the mean nor the scatter.
    """
    values = source.block()
    lowest, known = np.nan_to_num(np.fmin.reduce(values)), ~np.isnan(values)
    sums = threaded_sum(
        lambda rows: np.fmax(values[rows] - lowest, 0).sum(axis=0),
        row_blocks(*values.shape),
    )
    counts = np.maximum(np.count_nonzero(known, axis=0), 1)
    return replace(
        source, values=np.where(known, values, lowest + sums / counts)
    ), counts
