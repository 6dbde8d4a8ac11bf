"""Choose k by how well k components predict cells that they have not seen."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import wording
from ..numerics.lazy import AnyRows
from ..numerics.threads import threaded_map
from ..solvers import centered_table
from ..steps import Matrix, Vector, center
from ..tables.arguments import require_count
from ..tables.labels import TableLike
from .folds import Folds
from .results import Result
from .row_order import Rows, canonical_order, is_serial, typical_autocorrelation

FIRST_SEARCH = 30
ALONE = 1e-10  # 1 - leverage, at which a column has become a component by itself


@dataclass(frozen=True, repr=False, eq=False)
class CrossValidation(Result):
    """Squared errors for each k, relative to the table's variance.

    Attributes
    ----------
    n_components : int
        The fewest components whose error is within one standard error of the least.
    errors : pandas.Series
        The error on hidden cells, for each number of components from 0.
    standard_errors : pandas.Series
        Those of each error's difference from the smallest.
    row_errors : pandas.Series
        The error from projecting whole held-out rows, which only ever falls.
    serial : bool
        Whether the rows were treated as a time series.
    scaled : bool
        Whether the columns were standardised.
    """

    n_components: int
    errors: pd.Series
    standard_errors: pd.Series
    row_errors: pd.Series
    serial: bool
    scaled: bool

    def headline(self) -> str:
        kept = f"Cross-validation keeps {wording.count(self.n_components, 'component')}"
        at_the_end = 0 < self.n_components == self.errors.index[-1]
        return kept + ", the most that it tried" * at_the_end

    def table(self) -> pd.DataFrame:
        """The errors side by side.

        Returns
        -------
        DataFrame
            A line for each number of components, from 0.
        """
        return pd.concat([self.errors, self.standard_errors, self.row_errors], axis=1)


def cross_validate_components(
    X: TableLike,
    scale: bool = False,
    *,
    rows: Rows = "auto",
    max_components: int | None = None,
    n_folds: int = 10,
    random_state: int | np.random.Generator | None = 0,
) -> CrossValidation:
    """Find the fewest components that predict hidden cells about as well as any.

    Directions are fitted without a fold of rows. Each cell of those rows is then
    hidden in turn and predicted from the rest of its row. The prediction is shrunk
    towards the mean as far as the training rows show that it should be.

    Parameters
    ----------
    X : table
        Cases in rows and variables in columns.
    scale : bool, default False
        Whether to standardise the columns.
    rows : {"auto", "independent", "serial"}, default "auto"
        "serial" rows are judged on what the row before does not predict. "auto"
        decides from the rows' order, and takes a sorted table as independent.
    max_components : int, optional
        The most to try. By default the search goes on until well past the best.
    n_folds : int, default 10
        How many parts the rows are dealt into.
    random_state : int or numpy.random.Generator, default 0
        The seed of the deal.

    Returns
    -------
    CrossValidation
        The count, and the errors behind it.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> from pca_helpers import datasets
    >>> ph.cross_validate_components(datasets.load_wine().data, True).n_components
    3
    """
    require_count("n_folds", n_folds, 2)
    _, prepared = centered_table(X, scale, min_rows=3)
    values: AnyRows = prepared.varying_columns()
    if serial := is_serial(values, rows):  # prewhitening
        values = center(values[1:] - typical_autocorrelation(values) * values[:-1])
    if (order := canonical_order(values)) is not None:
        values = values[order]
    folds = Folds.of(values, n_folds, random_state)
    most = min(folds.fewest_training_rows, values.shape[1]) - 1
    if max_components is not None:
        require_count("max_components", max_components, 1)
        most = min(most, max_components)
    reach = min(most, max_components or FIRST_SEARCH)
    cells, whole_rows = _errors_by_fold(folds, reach)
    while reach < most and cells.sum(axis=0).argmin() > 2 / 3 * reach:
        reach = min(most, 4 * reach)
        cells, whole_rows = _errors_by_fold(folds, reach)
    total = np.einsum("ij,ij", whole := folds.whole(), whole)
    errors = cells.sum(axis=0) / total
    excess = (cells - cells[:, [errors.argmin()]]) / folds.sizes[:, None]
    spread = np.std(excess * (len(values) / total), axis=0, ddof=1)
    standard_errors = spread / np.sqrt(len(folds))
    good_enough = errors <= errors.min() + standard_errors + 1e-14
    index = pd.RangeIndex(reach + 1, name="k")
    return CrossValidation(
        int(good_enough.argmax()),
        pd.Series(errors, index, name="hidden cells"),
        pd.Series(standard_errors, index, name="standard error"),
        pd.Series(whole_rows.sum(axis=0) / total, index, name="held-out rows"),
        serial,
        scale,
    )


def hidden_cell_errors(
    held_out: tuple[Vector, Vector, Vector], unexplained: Vector, leverages: Vector
) -> Vector:
    """Each column's squared error, were its rows' scores found without it.

    A cell x pulls the fit towards itself by its column's leverage h, the sum of its
    squared weights. So with a residual r, the rest of the row predicts x - r / (1 - h).
    That is wild for a column that is nearly a component by itself, and is multiplied
    by the slope that suits the training rows, of which `unexplained` is left in r.
    `held_out` has the sums of x², xr and r².
    """
    alone = 1 - leverages < ALONE  # the other columns say nothing, so guess the mean
    pull = 1 / np.maximum(1 - leverages, ALONE)
    covariance = 1 - unexplained * pull
    variance = covariance + unexplained * pull * (pull - 1)
    slope = np.where(alone, 0, covariance / variance.clip(ALONE)).clip(0, 1)
    of_cell, of_residual = 1 - slope, slope * pull
    xx, xr, rr = held_out
    return of_cell**2 * xx + 2 * of_cell * of_residual * xr + of_residual**2 * rr


def _errors_by_fold(folds: Folds, reach: int) -> tuple[Matrix, Matrix]:
    """Sums of squared errors on cells and on rows: a line per fold, a column per k."""

    def products(A: Matrix, B: Matrix) -> Vector:
        return np.asarray(np.einsum("ij,ij->j", A, B))

    def errors_of(fold: int) -> Matrix:
        _, W, rows, training = folds.fit_without(fold, reach)
        spread = products(training, training).clip(np.finfo(float).tiny)
        fitted = training @ W
        explained = np.cumsum(W**2 * products(fitted, fitted), axis=1).T / spread
        residuals, leverages, xx = rows.copy(), np.zeros(len(W)), products(rows, rows)
        sums = [(xx.sum(), xx.sum())]
        for scores, direction, part in zip((rows @ W).T, W.T, explained, strict=True):
            residuals -= np.outer(scores, direction)
            leverages += direction**2
            xr, rr = products(rows, residuals), products(residuals, residuals)
            hidden = hidden_cell_errors((xx, xr, rr), (1 - part).clip(0), leverages)
            sums.append((hidden.sum(), rr.sum()))
        return np.array(sums)

    sums = np.array(threaded_map(errors_of, range(len(folds)), "Cross-validation"))
    return sums[..., 0], sums[..., 1]
