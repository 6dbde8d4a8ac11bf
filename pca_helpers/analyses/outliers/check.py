"""The verdict on a table of rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ... import wording
from ...steps import Vector
from ...tables.arguments import require_choice
from ..results import Result
from .limits import Limits

STATISTICS = {"q": "Q", "t2": "T²"}


@dataclass(frozen=True, repr=False, eq=False)
class OutlierCheck(Result):
    """Each row's T² and Q, and the limits that they were held to.

    Attributes
    ----------
    t2, q : Series
        Each row's squared distance within the model, and from it.
    new_limits, training_limits : Limits
        The limits for new rows, and for rows that the fit has seen.
    limits : Limits
        The limits for new rows, unless every row is a training row.
    training : ndarray of bool
        The rows that were held to `training_limits`.
    mixed : bool
        Whether there are both training rows and new ones.
    excess : Series
        T² or Q as a multiple of its limit, whichever is larger.
    flagged : Series of bool
        The rows over either limit.
    worst : ndarray of int
        The positions of the flagged rows, the furthest out first.
    too_empty : ndarray of bool
        The rows with under half their cells measured, or no more than the components.
    judged : Series of bool
        False for a row that is not flagged, but is too empty to be called normal.
    scaled : bool
        Whether the columns were standardised.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> states = ph.datasets.load_usarrests().data
    >>> check = ph.OutlierDetector(2, scale=True).fit(states).check(states)
    >>> check.q.idxmax()
    'Alaska'
    """

    t2: pd.Series
    q: pd.Series
    new_limits: Limits
    training_limits: Limits
    training: NDArray[np.bool_]
    scaled: bool
    too_empty: NDArray[np.bool_]

    @property
    def limits(self) -> Limits:
        """The limits for new rows, unless every row is a training row."""
        return self.training_limits if self.training.all() else self.new_limits

    @property
    def mixed(self) -> bool:
        """Whether there are both training rows and new ones."""
        return bool(self.training.any() and not self.training.all())

    @property
    def excess(self) -> pd.Series:
        """T² or Q as a multiple of its limit, whichever is larger."""
        return pd.Series(self._excess, self.t2.index, name="times the limit")

    @cached_property
    def _excess(self) -> Vector:
        t2, q = self.t2.to_numpy(), self.q.to_numpy()
        return np.maximum(t2 / self.row_limits("t2"), q / self.row_limits("q"))

    @property
    def flagged(self) -> pd.Series:
        """The rows over either limit."""
        return pd.Series(self._excess > 1, self.t2.index, name="flagged")

    @property
    def judged(self) -> pd.Series:
        """False for a row that is not flagged, but too empty to be called normal."""
        return (self.flagged | ~self.too_empty).rename("judged")

    @property
    def worst(self) -> NDArray[np.intp]:
        """The positions of the flagged rows, the furthest out first."""
        excess = self._excess
        flagged = np.flatnonzero(excess > 1)
        # Rounding must not decide the order of equal rows.
        return flagged[np.argsort(-np.log(excess[flagged]).round(9), kind="stable")]

    def row_limits(self, statistic: str) -> Vector:
        """The limit that each row was held to.

        Parameters
        ----------
        statistic : {"t2", "q"}
            Which limit.

        Returns
        -------
        ndarray
            A limit for each row.
        """
        require_choice("statistic", statistic, STATISTICS)
        both = (self.training_limits, self.new_limits)
        own, new = (getattr(limits, statistic) for limits in both)
        return np.where(self.training, own, new)

    def headline(self) -> str:
        """The finding, in a line.

        Returns
        -------
        str
            How many rows were flagged, and by what limits.
        """
        own, unjudged = self.training_limits, np.sum(~self.judged)
        return (
            f"{self.flagged.sum():,} of {wording.count(len(self.t2), 'row')} flagged, "
            f"for T² above {self.limits.t2:.4g} or Q above {self.limits.q:.4g}"
            + f"; for training rows, {own.t2:.4g} or {own.q:.4g}" * self.mixed
            + f"; {unjudged:,} too empty to judge" * bool(unjudged)
        )

    def table(self, top: int | None = None) -> pd.DataFrame:
        """The flagged rows, worst first.

        Parameters
        ----------
        top : int, optional
            The most rows to list.

        Returns
        -------
        DataFrame
            T², Q and the excess. "over" names the limits that each row exceeds.
        """
        excess, t2, q = self.excess.to_numpy(), self.t2.to_numpy(), self.q.to_numpy()
        worst = self.worst[:top]
        which = (t2 > self.row_limits("t2")) + 2 * (q > self.row_limits("q"))
        over = np.array(["", "T²", "Q", "both"])[which[worst]]
        columns = {"T²": t2[worst], "Q": q[worst], "times the limit": excess[worst]}
        return pd.DataFrame(columns | {"over": over}, self.t2.index[worst])
