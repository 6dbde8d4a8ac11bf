"""The statistics that a summary row may hold, and how surely a row holds one."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..steps import Matrix, Vector
from .cells import Mask

Places = NDArray[np.intp]
MOST_SAMPLED_ROWS = 2_000
# The evidence needed, as -log10 of the chance that some ordinary row fits as well.
CERTAIN = 3.7
# A total may have been taken before rounding, or may count rows that are withheld.
SLACK, TOTAL_SLACK = 1e-3, 3e-2
# The rows of `moments`, and of `order_statistics`.
SUM, MEAN, SD = range(3)
LEAST, GREATEST = 0, 4


class Evidence:
    """A few columns, and what it takes to say how surprising a match is."""

    def __init__(self, values: Matrix) -> None:
        self.values = values
        self.sample = sample = values[:: -(-len(values) // MOST_SAMPLED_ROWS)]
        low, lower, self.median, upper = np.nanquantile(
            sample, [0, 0.25, 0.5, 0.75], axis=0
        )
        self.spread, self.positive = (upper - lower) / 1.35, low >= 0
        self.step = rounding_step(sample)
        ranks = pd.DataFrame(sample).rank().corr().to_numpy()
        self.correlations = np.nan_to_num(ranks, nan=1)

    def of(self, rows: Places, statistics: Matrix) -> tuple[Vector, Vector]:
        """For each row's best statistic: the evidence, and the share of cells equal."""
        # Among rows that hardly differ, any one is near their mean.
        spread = np.fmin(self.spread, statistics[SD])
        evidence, share = self._within(SLACK, rows, statistics, spread)
        loose, _ = self._within(TOTAL_SLACK, rows, statistics[[SUM]], spread)
        return np.maximum(evidence, loose), share

    def proves(self, rows: Places, statistics: Matrix, n_tried: int = 0) -> Mask:
        """Which rows fit too well to be the best of `n_tried` guesses, or of all."""
        needed = CERTAIN + np.log10(n_tried or len(self.values))
        return self.of(rows, statistics)[0] >= needed

    def add_up_to(self, rows: Places, total: Vector) -> bool:
        """Whether these rows are subtotals, with or without the grand total."""
        sums, rounding = self.values[rows].sum(axis=0), len(rows) * self.step / 2
        misses = np.abs(sums - np.outer([1, 2], total))
        telling = len(total) > 2 and np.all(np.abs(total) > 100 * rounding)
        return bool(telling and np.all(misses <= rounding, axis=1).any())

    def _within(
        self, slack: float, rows: Places, statistics: Matrix, spread: Vector
    ) -> tuple[Vector, Vector]:
        cells = self.values[rows, None]
        digit = last_digit(cells)
        finest = np.fmin.reduce(digit, axis=2, keepdims=True)
        digit = np.minimum(digit, np.maximum(self.step, finest))
        distance = np.abs(statistics - self.median)
        tolerance = np.maximum(0.5001 * digit, slack * (distance - 3 * self.spread))
        equal = np.abs(cells - statistics) <= tolerance
        shares = equal.sum(axis=2) / np.isfinite(cells).sum(axis=2).clip(2)
        scale = np.where(distance > 3 * self.spread, distance, spread)
        scale = np.where(self.positive, np.minimum(scale, np.abs(statistics)), scale)
        odds = np.where(equal, scale / tolerance, 0)
        evidence = np.zeros(shares.shape)
        for row, which in np.argwhere((shares >= 0.5) & (equal.sum(axis=2) > 1)):
            # A value that many rows share, such as full marks, proves little.
            times = (self.sample == cells[row]).sum(axis=0)
            rarity = np.where(times > 2, len(self.sample) / times, np.inf)
            own = np.minimum(odds[row, which], rarity)
            # Correlated columns fit together, so count only independent directions.
            variances = np.linalg.eigvalsh(np.outer(own, own) * self.correlations)
            telling = variances[variances > max(8**2, 1e-12 * variances[-1])]
            misses = 1 - shares[row, which]
            evidence[row, which] = np.log10(telling).sum() / 2 - 4 * misses
        return evidence.max(axis=1), shares.max(axis=1)


def moments(values: Matrix) -> Matrix:
    """The sum, the mean, both standard deviations, the standard error and variance."""
    n = np.isfinite(values).sum(axis=0, dtype=float)
    return from_sums(n, np.nanmean(values, axis=0), n * np.nanvar(values, axis=0))


def from_sums(n: Vector, mean: Vector, squares: Vector) -> Matrix:
    """`moments`, from the sum of squares about the mean."""
    variance = squares / (n - 1)
    spreads = np.sqrt([variance, squares / n, variance / n])
    return np.vstack([n * mean, mean, spreads, variance])


def order_statistics(values: Matrix) -> Matrix:
    """The least, the quartiles, the greatest, the range and the count."""
    quantiles = np.nanquantile(values, np.linspace(0, 1, 5), axis=0)
    n = np.isfinite(values).sum(axis=0)
    return np.vstack([quantiles, quantiles[GREATEST] - quantiles[LEAST], n])


def rounding_step(values: Matrix) -> Vector:
    """What each column seems to be rounded to."""
    digits = last_digit(values[:: -(-len(values) // 200)])
    return np.nanquantile(digits, 0.3, axis=0, method="lower")


def last_digit(values: Matrix) -> Matrix:
    """The place of the last decimal, such as 0.01 for 3.25, down to the ninth digit."""
    digit = np.where(np.isfinite(values), 1e-9 * np.abs(values), np.nan)
    for decimals in range(8, -1, -1):
        digit[values.round(decimals) == values] = 10.0**-decimals
    return digit
