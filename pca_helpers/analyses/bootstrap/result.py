"""What a bootstrap found."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
lazy from scipy.optimize import linear_sum_assignment

from ... import wording
from ...steps import Matrix
from ..results import Result

MOST_ROTATED = 200


@dataclass(frozen=True, repr=False, eq=False)
class Bootstrap(Result):
    """Estimates with confidence intervals, and the resampled fits behind them.

    Attributes
    ----------
    weights, weights_low, weights_high : pandas.DataFrame
        The weights and the ends of their intervals: a column for each component.
    shares, shares_low, shares_high : pandas.Series
        The shares of the variance, and the ends of their intervals.
    variances : pandas.Series
        The components' variances.
    near_ties : tuple of tuples
        Runs of components, such as `((2, 3),)`, in which no variance can be told from
        any other. Runs may overlap, and may include the first component left out.
    resampled_shares, resampled_variances : numpy.ndarray
        A row for each resample.
    resampled_weights : numpy.ndarray
        Resample x variable x component: only the first, when all would be too large.
    cosines : numpy.ndarray
        Resample x original direction x resampled direction.
    rows_per_draw : float
        How many rows were drawn together. For a time series, the length of a block.
    serial : bool
        Whether the rows were resampled in blocks, as a time series.
    widening : float
        What the margins were multiplied by, to allow for few blocks.
    confidence : float
        The intervals' nominal coverage.
    scaled : bool
        Whether the columns were standardised.
    """

    weights: pd.DataFrame
    weights_low: pd.DataFrame
    weights_high: pd.DataFrame
    shares: pd.Series
    shares_low: pd.Series
    shares_high: pd.Series
    variances: pd.Series
    near_ties: tuple[tuple[int, ...], ...]
    resampled_shares: Matrix
    resampled_variances: Matrix
    resampled_weights: Matrix
    cosines: Matrix
    rows_per_draw: float
    serial: bool
    widening: float
    confidence: float
    scaled: bool

    @property
    def withheld(self) -> bool:
        """Whether the rows are too dependent for intervals, which are then NaN."""
        return len(self.cosines) == 0

    @property
    def angles(self) -> pd.Series:
        """The most degrees by which each direction moves, at this confidence."""
        angles = [self.subspace_angle([j + 1]) for j in range(len(self.shares))]
        return pd.Series(angles, self.shares.index, name="angle, degrees")

    @property
    def stable(self) -> pd.Series:
        """Whether each component is known to be tied with no other."""
        tied = [number - 1 for tie in self.near_ties for number in tie]
        alone = ~np.isin(np.arange(len(self.shares)), tied) & (not self.withheld)
        return pd.Series(alone, self.shares.index, name="stable")

    @property
    def effective_columns(self) -> pd.Series:
        """About how many columns carry each component: its participation ratio."""
        return (1 / (self.weights**4).sum()).rename("effective columns")

    def subspace_angle(self, components: Iterable[int]) -> float:
        """Find the most that the space of some components tilts, at this confidence.

        Parameters
        ----------
        components : iterable of int
            Their numbers, counted from 1.

        Returns
        -------
        float
            The largest principal angle, in degrees.
        """
        chosen = _positions(components, self.cosines.shape[1])
        if self.withheld:
            return np.nan
        block = self.cosines[:, chosen][:, :, chosen]
        least = np.linalg.svd(block, compute_uv=False)[:, -1].round(14).clip(0, 1)
        angle = np.quantile(np.degrees(np.arccos(least)), self.confidence)
        return float(min(self.widening * angle, 90))

    def weight_table(self, component: int = 1) -> pd.DataFrame:
        """List one component's weights, with the two ends of each interval.

        Parameters
        ----------
        component : int, default 1
            Its number, counted from 1.

        Returns
        -------
        pandas.DataFrame
            The columns are "weight", "low" and "high".
        """
        (j,) = _positions([component], len(self.shares))
        parts = (self.weights, self.weights_low, self.weights_high)
        values = np.column_stack([part.iloc[:, j] for part in parts])
        return pd.DataFrame(values, self.weights.index, ["weight", "low", "high"])

    def loading_intervals(
        self, rotate: Callable[[Matrix], ArrayLike] = np.asarray
    ) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
        """Put intervals on the loadings, repeating a rotation in each resample.

        Parameters
        ----------
        rotate : callable, optional
            Takes a p x k array of loadings, and returns the rotated ones.

        Returns
        -------
        loadings, low, high : pandas.DataFrame
            The rotated loadings, and the ends of their intervals.
        """
        own = rotate(self.weights.to_numpy() * np.sqrt(self.variances.to_numpy()))
        loadings = pd.DataFrame(own).set_axis(self.weights.index)
        margin = np.full(loadings.shape, np.nan)
        if not self.withheld:
            W = self.resampled_weights[:MOST_ROTATED]
            unrotated = W * np.sqrt(self.resampled_variances[: len(W), None])
            rotated = align(np.array([*map(rotate, unrotated)]), np.asarray(own))[0]
            distances = np.abs(rotated - np.asarray(own))
            margin = np.quantile(distances, self.confidence, axis=0, method="weibull")
        margin *= self.widening
        return loadings, loadings - margin, loadings + margin

    def headline(self) -> str:
        if self.withheld:
            return (
                "No intervals: each row depends so much on those before it that the "
                "table has too few independent stretches. Try the changes between rows"
            )
        ties = ", ".join(map(tie_name, self.near_ties))
        blocks = f" in blocks of {self.rows_per_draw:.0f} rows" * self.serial
        return (
            f"{100 * self.confidence:g}% intervals from "
            f"{wording.count(len(self.cosines), 'resample')}{blocks}; "
            f"near-ties: {ties or 'none'}"
        )

    def table(self) -> pd.DataFrame:
        """Each component's share with its interval, and how far its direction moves.

        Returns
        -------
        DataFrame
            A line per component. Shares are percentages, and angles are in degrees.
        """
        ends = {"share, %": self.shares, "low": self.shares_low}
        table = 100 * pd.DataFrame(ends | {"high": self.shares_high})
        return table.join(self.angles)


def tie_name(tie: tuple[int, ...]) -> str:
    """Such as "PC2 and PC3", or "PC2 to PC4"."""
    return f"PC{tie[0]} {'and' if len(tie) == 2 else 'to'} PC{tie[-1]}"


def align(resampled: Matrix, W: Matrix) -> tuple[Matrix, NDArray[np.intp]]:
    """Reorder and flip each resample's columns to match those of W."""
    signed, order = matching(W.T @ resampled)
    return resampled @ signed, order


def matching(overlaps: Matrix) -> tuple[Matrix, NDArray[np.intp]]:
    """The signed permutations that `align` multiplies by, and their orders."""
    order = np.abs(overlaps).argmax(axis=2)
    # Only where two directions want the same partner is there anything to settle.
    for i in np.flatnonzero((np.diff(np.sort(order)) == 0).any(axis=1)):
        order[i] = linear_sum_assignment(-(overlaps[i] ** 2))[1]
    # One product by a signed permutation is quicker than indexing long columns.
    signed = np.eye(overlaps.shape[2])[order] * np.where(overlaps < 0, -1, 1)
    return signed.mT, order


def _positions(components: Iterable[int], available: int) -> list[int]:
    chosen = list(dict.fromkeys(components))
    if not chosen or not set(chosen) <= set(range(1, available + 1)):
        raise ValueError(f"Choose components from 1 to {available}, not {chosen}.")
    return [number - 1 for number in chosen]
