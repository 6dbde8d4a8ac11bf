"""Fill the gaps in a table from its own components, and say how well that works."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning

from ... import wording
from ...numerics.threads import row_blocks, threaded_sum
from ...pca import PCA
from ...solvers import centered_table
from ...steps import Matrix
from ...tables.arguments import require_count, require_flag
from ...tables.estimators import match_columns
from ...tables.inputs import LARGEST_EXACT_INTEGER, Table, as_table
from ...tables.labels import as_pandas
from ..results import Result
from .em import fit_by_em
from .factor_model import FactorModel
from .incomplete import (
    IncompleteFit,
    fit_incomplete,
    require_no_empty_column,
)
from .iterative_pca import iterative_pca
from .trial import overall_errors, trial_errors

# In standard deviations. EM's is on the model, whose last digits move no guess.
TOLERANCE, EM_TOLERANCE = 1e-8, 1e-5
TRIAL_TOLERANCE, TRIAL_ITERATIONS = 1e-3, 200


@dataclass(frozen=True, repr=False, eq=False)
class Imputation(Result):
    """A table with its gaps filled, and the errors made on cells hidden as a trial.

    The errors hold only if cells are missing for reasons unrelated to their values.

    Attributes
    ----------
    filled : DataFrame or ndarray
        The table with a best guess in each gap. It is tidier than the truth, so take
        shares from `pca`, and not from a PCA of this.
    n_filled : int
        How many cells were filled.
    empty_rows : Index
        The rows with no measured cell, which are left empty.
    error, error_of_means : float
        The root mean square error of a filled cell, in standard deviations of its
        column, and that of filling with column means.
    column_errors : DataFrame
        Each column's number of gaps, and both errors in its own units.
    n_components, n_iterations : int
        The components used, and the rounds taken.
    converged, scaled : bool
        Whether the guesses stopped moving, and whether columns were standardised.
    model : FactorModel
        The fitted model as three arrays, which `to_dict` turns into plain data.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> wine = ph.datasets.load_wine().data
    >>> result = ph.impute(wine.mask(wine == 2.5), 3)
    >>> result.error < result.error_of_means
    True
    """

    filled: pd.DataFrame | Matrix
    n_filled: int
    empty_rows: pd.Index
    error: float
    error_of_means: float
    column_errors: pd.DataFrame
    n_components: int
    n_iterations: int
    converged: bool
    scaled: bool
    model: FactorModel
    _gaps: pd.DataFrame

    def fill(self, X: ArrayLike) -> pd.DataFrame | Matrix:
        """Fill the gaps in new rows from this model, without refitting it.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the fitted columns, and NaN in their gaps.

        Returns
        -------
        DataFrame or ndarray
            A filled copy. A row with no measured cell stays empty.

        Examples
        --------
        >>> import numpy as np
        >>> import pca_helpers as ph
        >>> result = ph.impute([[1, 2], [2, 4], [3, 6], [4, np.nan]], 1)
        >>> result.fill([[5, np.nan]]).round(2)
        array([[ 5., 10.]])
        """
        X = match_columns(self, X)
        return _filled(X, as_table(X, allow_missing=True, min_rows=1), self.model)

    def pca(
        self,
        n_components: int | None = None,
        sample_weight: ArrayLike | None = None,
        *,
        scale: bool | None = None,
    ) -> PCA:
        """The PCA that the complete table is expected to have.

        It decomposes the expected covariance under a normal model fitted by EM, which
        counts the spread of each unknown value as well as its best guess.

        Parameters
        ----------
        n_components : int, optional
            How many components to keep. By default, all. The model has at least as
            many factors as filled the gaps, so later components are rougher.
        sample_weight : Series or array, optional
            A weight for each row, as in `PCA.fit`.
        scale : bool, optional
            Whether to standardise the columns. By default, as in `impute`.

        Returns
        -------
        PCA
            A fitted estimator, centred on the means of `filled`.

        Examples
        --------
        >>> import numpy as np
        >>> import pca_helpers as ph
        >>> wine = ph.datasets.load_wine().data
        >>> gappy = wine.mask(np.random.default_rng(0).random(wine.shape) < 0.3)
        >>> ph.impute(gappy, 3, scale=True).pca(1).explained_variance_ratio_.round(2)
        array([0.37])
        """
        require_flag("scale", scale := self.scaled if scale is None else scale)
        fit = self._fit(sample_weight)
        pca, weights = fit.pca(n_components, scale), fit.weights / fit.weights.sum()
        filled, mean = np.asarray(self.filled, float), pca.mean_
        pca.mean_ = mean + threaded_sum(
            lambda rows: weights[rows] @ np.nan_to_num(filled[rows] - mean, copy=False),
            row_blocks(*filled.shape),
        )
        if sample_weight is not None:
            pca.sample_weight_ = weights
        return pca

    def draws(
        self,
        count: int,
        random_state: int | np.random.Generator | None = 0,
        sample_weight: ArrayLike | None = None,
    ) -> Iterator[pd.DataFrame | Matrix]:
        """Multiple imputation: complete tables that the measured cells allow.

        They differ by the noise in each unknown cell and by the doubt in the model.

        Parameters
        ----------
        count : int
            How many tables to draw.
        random_state : int, Generator or None, default 0
            The seed.
        sample_weight : Series or array, optional
            A weight for each row, as in `PCA.fit`.

        Returns
        -------
        iterator of DataFrame or ndarray
            One table at a time. Wholly empty rows are drawn too.

        Examples
        --------
        >>> import pca_helpers as ph
        >>> wine = ph.datasets.load_wine().data
        >>> first, second = ph.impute(wine.mask(wine == 2.5), 3).draws(2)
        >>> first.equals(second)
        False
        """
        require_count("count", count, 1)
        rng = np.random.default_rng(random_state)
        tables = self._fit(sample_weight).draws(count, rng)
        if not isinstance(self.filled, pd.DataFrame):
            return tables
        return (
            pd.DataFrame(t, self._gaps.index, self._columns, copy=False) for t in tables
        )

    def headline(self) -> str:
        """The finding, in a line.

        Returns
        -------
        str
            The number of cells filled, and their typical error.
        """
        parts = [
            f"Filled {wording.count(self.n_filled, 'cell')} from "
            f"{wording.count(self.n_components, 'component')}"
        ]
        if not np.isnan(self.error):
            parts.append(
                f"typical error {self.error:.2f} standard deviations, against "
                f"{self.error_of_means:.2f} for column means"
            )
        if len(self.empty_rows):
            parts.append(
                f"{wording.count(len(self.empty_rows), 'empty row')} left empty"
            )
        if not self.converged:
            parts.append("the guesses never settled")
        return "; ".join(parts)

    def table(self) -> pd.DataFrame:
        """The evidence.

        Returns
        -------
        DataFrame
            The same as `column_errors`.
        """
        return self.column_errors

    @property
    def _columns(self) -> pd.Index:
        return self._gaps.columns

    def _fit(self, sample_weight: ArrayLike | None) -> IncompleteFit:
        if sample_weight is None:
            return self._unweighted_fit
        return fit_incomplete(self._measured(), self.n_components, sample_weight)

    @cached_property
    def _unweighted_fit(self) -> IncompleteFit:
        return fit_incomplete(self._measured(), self.n_components)

    def _measured(self) -> pd.DataFrame | Matrix:
        if isinstance(self.filled, pd.DataFrame):
            return self.filled.mask(self._gaps.to_numpy())
        return np.where(self._gaps, np.nan, self.filled)


def impute(
    X: ArrayLike,
    n_components: int,
    scale: bool = False,
    *,
    regularized: bool = True,
    estimate_error: bool = True,
    max_iterations: int = 1000,
    random_state: int | np.random.Generator | None = 0,
) -> Imputation:
    """Fill NaN cells from the table's own components. Known cells never change.

    Parameters
    ----------
    X : DataFrame or array
        Numbers, with a row per case and NaN in the gaps.
    n_components : int
        How many components to fill from. 0 gives the column means.
    scale : bool, default False
        True standardises the columns and gives them one level of noise: the regularised
        iterative PCA of R's missMDA. False assumes no common unit, so each column gets
        its own level: factor analysis, fitted by EM. Neither way do the guesses depend
        on the units. `Imputation.pca` is standardised or not to match.
    regularized : bool, default True
        False gives plain iterative PCA, which allows for no noise and so overfits.
    estimate_error : bool, default True
        Whether to hide known cells and measure how well they are filled.
    max_iterations : int, default 1000
        After this many rounds it stops, with scikit-learn's `ConvergenceWarning`.
    random_state : int, Generator or None, default 0
        The seed that picks the cells to hide.

    Returns
    -------
    Imputation
        The filled table, its errors, and the PCA that allows for the gaps.

    Examples
    --------
    >>> import numpy as np
    >>> import pca_helpers as ph
    >>> table = [[1, 2, 3], [2, 4, 6], [3, np.nan, 9], [4, 8, 12], [5, 10, 15]]
    >>> ph.impute(table, 1).filled[2].round(3)
    array([3., 6., 9.])
    """
    require_count("n_components", n_components, 0)
    require_count("max_iterations", max_iterations, 1)
    require_flag("regularized", regularized)
    require_flag("estimate_error", estimate_error)
    table, prepared = centered_table(X := as_pandas(X), scale, allow_missing=True)
    require_no_empty_column(table)
    gaps = np.isnan(table.values)
    rows, varies = ~np.all(gaps, axis=1), prepared.std > 0
    centered, units = (
        prepared.varying_columns()[np.flatnonzero(rows)],
        prepared.scale * varies,
    )
    _require_room(n_components, *centered.shape)

    fit = partial(iterative_pca, scale=scale, regularized=regularized)
    tolerance = TOLERANCE
    if regularized and not scale:
        fit, tolerance = partial(fit_by_em), EM_TOLERANCE
        centered, units = centered / prepared.std[varies], prepared.std

    errors = np.full((2, len(varies)), np.nan)
    if estimate_error:
        errors[:] = 0.0
        errors[:, varies] = units[varies] * trial_errors(
            centered,
            lambda part: fit(part, n_components, TRIAL_TOLERANCE, TRIAL_ITERATIONS)[0],
            np.random.default_rng(random_state),
        )
        errors[:, (~gaps).sum(axis=0) < 2] = np.nan  # no cell to spare for a trial
    model, rounds, converged = fit(centered, n_components, tolerance, max_iterations)
    if regularized and not converged:  # the plain kind often never settles
        warnings.warn(
            f"The guesses were still moving after {rounds} rounds. "
            "Use fewer components, or raise max_iterations.",
            ConvergenceWarning,
            stacklevel=2,
        )
    model = model.in_units(prepared.mean, units)
    counts = gaps[rows].sum(axis=0)
    relative = errors / np.where(varies, prepared.std, np.nan)
    error, error_of_means = overall_errors(relative, counts)
    return Imputation(
        filled=_filled(X, table, model),
        n_filled=int(counts.sum()),
        empty_rows=table.rows[~rows],
        error=error,
        error_of_means=error_of_means,
        column_errors=pd.DataFrame(
            {"gaps": counts, "PCA": errors[0], "mean": errors[1]}, table.columns
        ),
        n_components=n_components,
        n_iterations=rounds,
        converged=converged,
        scaled=scale,
        model=model,
        _gaps=pd.DataFrame(gaps, table.rows, table.columns, copy=False),
    )


def _require_room(k: int, n: int, p: int) -> None:
    if k > (most := min(n - 2, p - 1)):
        raise ValueError(
            f"n_components={k} would reproduce any guess exactly. With "
            f"{wording.count(n, 'row')} and {wording.count(p, 'varying column')}, "
            f"the maximum is {most}."
        )


def _filled(X: ArrayLike, table: Table, model: FactorModel) -> pd.DataFrame | Matrix:
    """A copy of X with its gaps filled, but for rows that are all gaps."""
    gaps, filled = np.isnan(table.values), model.fill(table.values)
    filled[gaps.all(axis=1)] = np.nan
    if not isinstance(X, pd.DataFrame):
        return filled
    frame = pd.DataFrame(filled, table.rows, table.columns, copy=False)
    # Complete columns keep their type: float64 would round a very long integer.
    complete = ~np.any(gaps, axis=0)
    for position in np.flatnonzero(X.dtypes != np.float64).tolist():
        column = X.iloc[:, position]
        if complete[position]:
            frame.isetitem(position, column.array.copy())
        elif column.dtype.kind in "iu" and (column.abs() > LARGEST_EXACT_INTEGER).any():
            raise ValueError(
                f"Column {column.name!r} holds integers so long that filling its gaps "
                "would round them. Subtract the column's minimum first."
            )
    return frame
