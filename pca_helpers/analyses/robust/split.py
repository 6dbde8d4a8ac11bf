"""Robust PCA: a table as a low-rank part, a few bad cells, and noise."""

import warnings
from dataclasses import dataclass
from itertools import islice
from numbers import Real

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ... import wording
from ...numerics.memory import require_memory
from ...progress import progress
from ...steps import Matrix
from ...tables.arguments import require_count
from ...tables.inputs import Table, as_source, as_table
from ..results import Result
from . import noise
from .recovery import require_recovery
from .scaling import SOLVER_ERROR, robust_scaling
from .search import EXACT, Iterate, needs_mean, search

SMALLEST_SIDE = 20
WORKING_COPIES = 10
type Cells = pd.DataFrame | Matrix


@dataclass(frozen=True, eq=False, repr=False)
class RobustSplit(Result):
    """X = low_rank + sparse + residual. The parts are DataFrames if X was one.

    Attributes
    ----------
    low_rank : DataFrame or array
        The table without its bad cells and its noise.
    sparse : DataFrame or array
        Zero, except in the cells more than `threshold` noise levels from `low_rank`.
    residual : DataFrame or array
        What is left: the noise.
    rank : int
        The rank of `low_rank`, counting the mean where that needs a dimension.
    noise : Series
        The noise level of each column: a standard deviation, in its own units.
    threshold : float
        How many noise levels make an anomaly.
    converged : bool
        False if `max_iterations` ran out.
    iterations : int
        The number of rounds taken.
    scaled : bool
        Whether each column was measured in its own spread.
    is_anomaly : DataFrame or array
        True in the cells where `sparse` is not zero.
    """

    low_rank: Cells
    sparse: Cells
    residual: Cells
    rank: int
    noise: pd.Series
    threshold: float
    converged: bool
    iterations: int
    scaled: bool

    @property
    def is_anomaly(self) -> Cells:
        """True in the cells that stand above the noise."""
        return self.sparse != 0

    def anomalies(self) -> pd.DataFrame:
        """The cells above the noise, by row and column, the farthest first.

        Returns
        -------
        DataFrame
            Each cell's row, column, value, expected value and distance from that.
        """
        frame = pd.DataFrame(self.sparse, copy=False)
        cells = rows, columns = np.nonzero(frame.to_numpy())
        expected, excess = np.asarray(self.low_rank)[cells], frame.to_numpy()[cells]
        levels = self.noise.to_numpy()[columns]
        with np.errstate(divide="ignore", over="ignore"):
            distance = excess / levels
        found = pd.DataFrame(
            {
                "row": frame.index.to_flat_index()[rows],
                "column": frame.columns.to_flat_index()[columns],
                "value": expected + excess,
                "expected": expected,
                "noise levels": distance,
            }
        )
        order = np.lexsort((-np.abs(excess), -np.abs(distance)))
        return found.iloc[order].reset_index(drop=True)

    def headline(self) -> str:
        count = int(np.count_nonzero(self.sparse))
        cells = f"{wording.count(count, 'cell')} of {self.sparse.size:,}"
        found = f"Rank {self.rank}, with {cells} " + (
            f"beyond {self.threshold:.1f} noise levels"
            if self.noise.any()
            else "corrupt and no noise"
        )
        return found if self.converged else f"NOT CONVERGED. {found}"

    def scaling(self) -> str:
        if self.scaled:
            return "each column in units of its own spread"
        return "columns in a common unit"

    def table(self) -> pd.DataFrame:
        """Nothing: a split shows only its headline. See `anomalies`.

        Returns
        -------
        DataFrame
            An empty table.
        """
        return pd.DataFrame()


def robust_pca(
    X: ArrayLike, *, threshold: float | None = None, max_iterations: int = 1000
) -> RobustSplit:
    """Split X into a low-rank part and the cells that do not fit it.

    The rank and the noise are found from the data. Columns need no scaling: each is
    measured in its own spread. Only a very wide table of like columns, such as a clip
    with a row for each frame, has one unit. For whole rows, use `OutlierDetector`.

    Parameters
    ----------
    X : DataFrame or array
        Numbers with no gaps, in at least 20 rows and 20 columns.
    threshold : float, optional
        How many noise levels from the fit make a cell an anomaly. By default, normal
        noise alone gives about one such cell in two tables.
    max_iterations : int, default 1000
        The most rounds to take. Stopping there gives a warning.

    Returns
    -------
    RobustSplit
        The low-rank part, the bad cells and the noise.

    Raises
    ------
    RecoveryError
        If the split is not exact, and too many cells are bad to vouch for it.

    Examples
    --------
    >>> import numpy as np
    >>> from pca_helpers import robust_pca
    >>> X = np.outer(np.arange(30.0), np.arange(1.0, 21))
    >>> X[4, 7] = -999
    >>> split = robust_pca(X)
    >>> split.rank, np.argwhere(split.is_anomaly).tolist()
    (1, [[4, 7]])
    >>> print(split.low_rank[4, 7].round(3))
    32.0
    """
    _check(as_source(X).shape, threshold, max_iterations)
    table = as_table(X)
    scaling = robust_scaling(table.values)
    Z = scaling.apply(table.values)
    fit, iterations = Iterate(Z), 0
    rounds = islice(search(Z, scaling.least_noise), max_iterations)
    for state in progress(rounds, "Robust PCA"):
        fit, iterations = state, iterations + 1
    if not fit.converged:
        warnings.warn(
            f"Robust PCA did not converge in {wording.count(iterations, 'iteration')}, "
            "so its parts cannot be trusted. Raise max_iterations.",
            RuntimeWarning,
            stacklevel=2,
        )
    if threshold is None:
        threshold = noise.default_threshold(Z.shape, fit.rank)
    Z -= fit.L
    levels, limits = np.zeros(Z.shape[1]), np.full(Z.shape[1], EXACT)
    if not fit.exact:
        levels = noise.noise_levels(Z, fit.rank, scaling.least_noise)
        limits = np.maximum(threshold * levels, EXACT)
        if fit.converged:
            require_recovery(Z, levels, scaling.least_noise)
    origin = -scaling.center / scaling.spread
    rank = fit.rank + needs_mean(fit, origin, np.maximum(levels, EXACT))
    low_rank = fit.L * scaling.spread
    low_rank += scaling.center
    residual = table.values - low_rank
    sparse = np.where(np.abs(Z, out=Z) > limits, residual, 0.0)
    residual -= sparse
    levels = np.where(levels > SOLVER_ERROR, levels * scaling.spread, 0.0)
    return RobustSplit(
        _like(X, table, low_rank),
        _like(X, table, sparse),
        _like(X, table, residual),
        rank,
        pd.Series(levels, table.columns, name="noise"),
        float(threshold),
        fit.converged,
        iterations,
        not scaling.shared,
    )


def _check(shape: tuple[int, ...], threshold: object, max_iterations: int) -> None:
    n, p = shape
    if min(n, p) < SMALLEST_SIDE:
        raise ValueError(
            f"Robust PCA needs at least {SMALLEST_SIDE} rows and {SMALLEST_SIDE} "
            f"columns, but this table is {n} x {p}: too few cells are left to outvote "
            "a bad one. To find unusual rows instead, use OutlierDetector."
        )
    positive = isinstance(threshold, Real) and float(threshold) > 0
    if threshold is not None and not positive:
        raise ValueError(f"threshold must be above 0, or None, not {threshold!r}.")
    require_count("max_iterations", max_iterations, 1)
    require_memory(
        WORKING_COPIES * n * p,
        f"Robust PCA of {n:,} x {p:,} cells",
        "Use fewer rows, or smaller frames.",
    )


def _like(X: ArrayLike, table: Table, values: Matrix) -> Cells:
    if not hasattr(X, "columns"):
        return values
    return pd.DataFrame(values, table.rows, table.columns, copy=False)
