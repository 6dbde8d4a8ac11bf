"""The PCA estimator: it checks the input, calls on a solver and holds the fit."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from . import steps
from .names import scaling_name
from .solvers import dask as dask_tables
from .solvers.choose import KEPT_TOO_LITTLE, solve, solve_summary
from .solvers.projection import Projector
from .solvers.spectrum import Spectrum
from .solvers.streaming import Stream, Summary
from .steps import Matrix, Vector
from .tables.arguments import check_component_count, require_flag
from .tables.estimators import match_columns, output_names, remember_columns
from .tables.inputs import as_source, check_shape
from .tables.labels import TableLike, as_pandas, is_dask, row_weights
from .tables.source import Source
from .tables.stored import State, Stored

# After `partial_fit`, these are worked out when one is next read.
RESULTS = (
    "components_",
    "explained_variance_",
    "explained_variance_ratio_",
    "singular_values_",
    "total_variance_",
    "mean_",
    "scale_",
    "scaled_",
    "whitened_",
    "n_components_",
    "solver_",
)
WIDEST_SUMMARY_KEPT = 1000  # columns: 8 MB in a pickle


class PCA(Stored, TransformerMixin, BaseEstimator):
    """Principal component analysis of an array, data frame, sparse or Dask table.

    Parameters
    ----------
    n_components : int, float or None, default None
        A count, a share of the variance between 0 and 1, or None for the table's
        numerical rank.
    scale : bool, default False
        Whether to standardise the columns first.
    whiten : bool, default False
        Whether to give every column of scores a variance of 1.

    Attributes
    ----------
    components_ : ndarray of shape (k, p)
        The directions, as rows. In each, the entry of largest magnitude is positive.
    explained_variance_ : ndarray of shape (k,)
        The variance along each direction, with the divisor n - 1.
    explained_variance_ratio_ : ndarray of shape (k,)
        Each variance as a share of `total_variance_`.
    singular_values_ : ndarray of shape (k,)
        Those of the centred table, standardised if `scale` was set.
    total_variance_ : float
        The variance of all the components, kept or not.
    mean_ : ndarray of shape (p,)
        What was subtracted from each column.
    scale_ : ndarray of shape (p,)
        What each column was then divided by.
    scaled_ : bool
        Whether this fit standardised the columns.
    whitened_ : bool
        Whether this fit whitens its scores.
    sample_weight_ : ndarray of shape (n,) or None
        The rows' weights, scaled to sum to 1.
    n_components_ : int
        The number of components kept, k.
    n_samples_ : int
        The number of rows, n.
    n_features_in_ : int
        The number of columns, p.
    feature_names_in_ : ndarray of shape (p,)
        The columns' names, if they are all text.
    solver_ : {"covariance", "gram", "krylov", "svd"}
        The route that gave the answer.

    Examples
    --------
    However it is computed, the result is that of the six textbook steps.

    >>> import numpy as np
    >>> from pca_helpers import PCA, datasets, steps
    >>> X = datasets.load_iris().data.to_numpy()
    >>> Z = steps.standardize(X)                   # 1. standardise
    >>> S = steps.covariance(Z)                    # 2. the covariance matrix
    >>> variances, W = steps.eigenpairs(S)         # 3. its eigendecomposition
    >>> W = W[:, :2]                               # 4. sort, and keep k
    >>> scores = steps.project(Z, W)               # 5. project
    >>> shares = steps.variance_shares(variances)  # 6. explained variance
    >>> pca = PCA(2, scale=True)
    >>> np.allclose(pca.fit_transform(X), scores), np.allclose(pca.components_, W.T)
    (True, True)
    >>> pca.explained_variance_ratio_.round(3), shares[:2].round(3)
    (array([0.728, 0.23 ]), array([0.728, 0.23 ]))
    """

    def __init__(
        self,
        n_components: int | float | None = None,
        *,
        scale: bool = False,
        whiten: bool = False,
    ) -> None:
        self.n_components = n_components
        self.scale = scale
        self.whiten = whiten

    def fit(
        self, X: TableLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Find the components of a table, forgetting any earlier rows.

        Parameters
        ----------
        X : table of shape (n, p)
            Rows are cases. NumPy, pandas, polars, Arrow, xarray, sparse or Dask.
        y : None
            Ignored.
        sample_weight : array-like of shape (n,), optional
            How much each row counts, in any unit. A Series is matched by its labels.
            A row of weight 0 takes no part, and the lightest of the others counts as
            one case in the divisor n - 1. Not for Dask tables.

        Returns
        -------
        PCA
            Itself, fitted.

        Examples
        --------
        >>> from pca_helpers import PCA
        >>> PCA(1).fit([[0, 0], [3, 4], [9, 1]], sample_weight=[2, 1, 0]).components_
        array([[0.6, 0.8]])
        """
        if not is_dask(X):
            self._fit(as_source(X), row_weights(sample_weight, X))
        elif sample_weight is not None:
            raise TypeError("sample_weight needs a table in memory, not a Dask table.")
        else:
            self._check_settings()
            summary = dask_tables.summarize_on_workers(X)
            columns = dask_tables.column_labels(X)
            self._start_over(self._solve(summary, len(columns)), summary, columns)
        return self

    def fit_transform(
        self, X: TableLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> TableLike:
        """Fit, and return the scores of these same rows.

        Parameters
        ----------
        X : table of shape (n, p)
            As for `fit`.
        y : None
            Ignored.
        sample_weight : array-like of shape (n,), optional
            As for `fit`. Rows of weight 0 get scores too.

        Returns
        -------
        ndarray of shape (n, k)
            As from `transform`.

        Examples
        --------
        >>> from pca_helpers import PCA
        >>> PCA(1).fit_transform([[0, 0], [6, 8]]).ravel()
        array([-5.,  5.])
        """
        if is_dask(X):
            return self.fit(X, y, sample_weight).transform(X)
        source = as_source(X)
        scores = self._fit(source, row_weights(sample_weight, X)).scores
        if (
            scores is None
            or sample_weight is not None
            or source.float_type is np.float32
        ):
            return self._projector().scores(source)
        return scores / np.sqrt(self.explained_variance_) if self.whiten else scores

    def partial_fit(self, X: TableLike, y: object = None) -> Self:
        """Add a batch of rows, however few. The result is that of one `fit` on all.

        The components are worked out when they are next asked for.

        Parameters
        ----------
        X : table of shape (any, p)
            The next rows. A batch that is refused changes nothing.
        y : None
            Ignored.

        Returns
        -------
        PCA
            Itself.

        Examples
        --------
        >>> from pca_helpers import PCA
        >>> pca = PCA(1)
        >>> for row in [[0, 0], [3, 4], [6, 8]]:
        ...     pca = pca.partial_fit([row])
        >>> pca.components_, pca.n_samples_
        (array([[0.6, 0.8]]), 3)
        """
        self._check_settings()
        if is_dask(X):
            raise TypeError("Pass a Dask table to `fit`, which reads it in batches.")
        started = self.__sklearn_is_fitted__()
        source = as_source(match_columns(self, X) if started else X, min_rows=0)
        stream = self._resume() if started else Stream()
        stream.add(source)
        if not started:
            remember_columns(self, source.columns)
        self._stream: Stream | None = stream
        self.sample_weight_: Vector | None = None
        self.n_samples_ = stream.count
        for name in RESULTS:
            self.__dict__.pop(name, None)
        return self

    def transform(self, X: TableLike) -> TableLike:
        """The scores of any rows.

        Parameters
        ----------
        X : table of shape (any, p)
            Columns are matched by name, where both tables have names.

        Returns
        -------
        ndarray of shape (any, k)
            float32 if `X` is, and otherwise float64. A Dask table gives a lazy one.

        Examples
        --------
        >>> from pca_helpers import PCA
        >>> PCA(1).fit([[0, 0], [6, 8]]).transform([[9, 12]])
        array([[10.]])
        """
        scores = self._projector().scores
        X = match_columns(self, X)
        if is_dask(X):
            dask_tables.column_labels(X)
            names = pd.Index(self.get_feature_names_out())
            return dask_tables.map_rows(X, scores, names, dask_tables.score_type(X))
        return scores(as_source(X, min_rows=1))

    def inverse_transform(self, X: TableLike) -> TableLike:
        """The rows that some scores stand for, in the original columns and units.

        Parameters
        ----------
        X : table of shape (any, k)
            The scores.

        Returns
        -------
        ndarray of shape (any, p)
            In float64, with the scaling undone and the mean added back.

        Examples
        --------
        >>> from pca_helpers import PCA
        >>> PCA(1).fit([[0, 0], [6, 8]]).inverse_transform([[10]])
        array([[ 9., 12.]])
        """
        rows, names = self._projector().rows, list(self.get_feature_names_out())
        X = X if is_dask(X) else as_pandas(X)
        if hasattr(X, "columns") and set(X.columns) == set(names):
            X = X[names]
        if is_dask(X):
            return dask_tables.map_rows(X, rows, self._columns, np.float64)
        return rows(as_source(X, min_rows=1))

    def get_feature_names_out(
        self, input_features: ArrayLike | None = None
    ) -> NDArray[np.object_]:
        """The names of the score columns.

        Parameters
        ----------
        input_features : array-like of str, optional
            Only checked against the fitted columns.

        Returns
        -------
        ndarray of str
            PC1, PC2 and so on.

        Examples
        --------
        >>> from pca_helpers import PCA
        >>> PCA().fit([[0, 0], [3, 4], [9, 1]]).get_feature_names_out()
        array(['PC1', 'PC2'], dtype=object)
        """
        self._require_fitted()
        return output_names(self, self.n_components_, input_features)

    def summary(self) -> pd.DataFrame:
        """Each kept component's variance and its share of the total.

        Returns
        -------
        DataFrame
            A row per component. Its heading says whether the fit was standardised.

        Examples
        --------
        >>> from pca_helpers import PCA, datasets
        >>> PCA(1, scale=True).fit(datasets.load_iris().data).summary().round(1)
        standardised  variance  share, %  cumulative, %
        PC1                2.9      72.8           72.8
        """
        names = self.get_feature_names_out()
        percent = 100 * self.explained_variance_ratio_
        table = {
            "variance": self.explained_variance_,
            "share, %": percent,
            "cumulative, %": percent.cumsum(),
        }
        return self._captioned(pd.DataFrame(table, index=names))

    def weights(self) -> pd.DataFrame:
        """The matrix W with labels.

        Returns
        -------
        DataFrame
            A row per variable and a column per direction.

        Examples
        --------
        >>> from pca_helpers import PCA
        >>> PCA(1).fit([[0, 0], [6, 8]]).weights()
        centred only  PC1
        0             0.6
        1             0.8
        """
        names = self.get_feature_names_out()
        variables = self._columns.set_names([None] * self._columns.nlevels)
        return self._captioned(pd.DataFrame(self.components_.T, variables, names))

    def __getattr__(self, name: str) -> Any:
        # Python comes here only for a missing attribute, as after `partial_fit`.
        if name in RESULTS and (stream := vars(self).get("_stream")):
            self._store(self._solve(stream.summary(), self.n_features_in_))
        return object.__getattribute__(self, name)

    def __sklearn_is_fitted__(self) -> bool:
        return "n_samples_" in vars(self)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _check_settings(self, shape: tuple[int, int] | None = None) -> None:
        check_component_count(
            self.n_components, shape, allow_fraction=True, allow_none=True
        )
        require_flag("scale", self.scale)
        require_flag("whiten", self.whiten)

    def _fit(self, source: Source, weights: Vector | None) -> Spectrum:
        counted = source if weights is None else source.weighted(weights)
        if counted.shape[0] < 2:
            raise ValueError("sample_weight is above zero for only 1 sample, not two.")
        self._check_settings(counted.shape)
        spectrum, summary = solve(counted, self.n_components, self.scale)
        self._start_over(spectrum, summary if weights is None else None, source.columns)
        self.n_samples_, self.sample_weight_ = source.shape[0], weights
        return spectrum

    def _solve(self, summary: Summary | None, width: int) -> Spectrum:
        shape = (summary.batch.count if summary else 0, width)
        check_shape(shape)
        self._check_settings(shape)
        assert summary is not None
        return solve_summary(summary, self.n_components, self.scale)

    def _start_over(
        self, spectrum: Spectrum, summary: Summary | None, columns: pd.Index
    ) -> None:
        self._store(spectrum)
        remember_columns(self, columns)
        self.n_samples_, self.sample_weight_ = spectrum.stats.count, None
        keep = summary and len(columns) <= WIDEST_SUMMARY_KEPT
        self._stream = Stream(self.n_samples_, summary) if keep else None

    def _store(self, spectrum: Spectrum) -> None:
        stats, values = spectrum.stats, spectrum.singular_values
        if self.whiten and values[-1] == 0:
            raise ValueError(
                f"Cannot whiten {len(values)} components: the table's rank is "
                f"{np.count_nonzero(values)}, and the rest have no variance."
            )
        self.solver_, self.n_components_ = spectrum.route, len(values)
        self.mean_, self.scale_ = stats.mean, stats.scale
        self.components_, self.singular_values_ = spectrum.directions.T, values
        self.total_variance_ = stats.total_variance
        self.explained_variance_ = spectrum.variances
        self.explained_variance_ratio_ = self.explained_variance_ / self.total_variance_
        self.scaled_, self.whitened_ = bool(self.scale), bool(self.whiten)
        self._remainder, self._std = stats.remainder, stats.std

    def _projector(self) -> Projector:
        self._require_fitted()
        W, score_std = self.components_.T, np.sqrt(self.explained_variance_)
        columns = self.mean_, self._remainder, self._std, self.scale_
        return Projector(*columns, W, score_std, self.whitened_)

    def _resume(self) -> Stream:
        stream, solved = self._stream, "components_" in vars(self)
        if not stream or (solved and stream.merged and not stream.merged.is_lossless):
            raise ValueError(KEPT_TOO_LITTLE)
        return stream

    def _require_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("This PCA is not fitted yet. Call `fit` first.")

    def _captioned(self, table: pd.DataFrame) -> pd.DataFrame:
        return table.rename_axis(columns=scaling_name(self.scaled_))

    def _upgrade(self, state: State) -> None:
        if old := state.pop("_projection", None):
            state["scaled_"], state["whitened_"] = state.pop("_scaled"), old["whiten"]
            state["_remainder"], state["_std"] = old["remainder"], old["std"]
        if "_seen" not in state:
            return
        seen = state.pop("_seen") or {}  # a stream, a fit's summary, or nothing
        if summary := seen.get("_summary", seen):
            summary["ranges"], summary["single_precision"] = summary["ruler"], False
            summary["ranges"].pop("unit", None)
        stream = {"count": state["n_samples_"], "merged": summary}
        stream |= {
            "waiting": seen.get("_waiting", []),
            "epsilon": seen.get("_epsilon", 0),
        }
        state["_stream"], state["sample_weight_"] = stream if seen else None, None

    def _rebuild(self, state: State) -> None:
        if state.get("_stream"):
            state["_stream"] = Stream.from_state(state["_stream"])


def from_eigenpairs(
    variances: Vector,
    directions: Matrix,
    *,
    mean: Vector,
    scale: Vector,
    total_variance: float,
    n_samples: int,
    columns: pd.Index,
    scaled: bool,
) -> PCA:
    """A fitted PCA from components found elsewhere, with directions as columns."""
    pca, k = PCA(len(variances), scale=scaled), len(variances)
    remember_columns(pca, columns)
    pca.solver_, pca.n_components_, pca.n_samples_ = "covariance", k, n_samples
    pca.mean_, pca.scale_, pca.total_variance_ = mean, scale, total_variance
    pca.components_, pca.explained_variance_ = steps.fix_signs(directions).T, variances
    pca.singular_values_ = np.sqrt(variances * (n_samples - 1))
    pca.explained_variance_ratio_ = variances / total_variance
    pca.scaled_, pca.whitened_, pca.sample_weight_, pca._stream = (
        scaled,
        False,
        None,
        None,
    )
    # Only the choice of precision for scores needs each column's spread, and roughly.
    left_out = max(total_variance - variances.sum(), 0) / len(mean)
    pca._remainder, pca._std = (
        0 * mean,
        scale * np.sqrt(directions**2 @ variances + left_out),
    )
    return pca
