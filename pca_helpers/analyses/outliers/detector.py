"""Unusual rows: far along the components (T²), or far away from them (Q)."""

from collections.abc import Mapping
from dataclasses import asdict, astuple, fields
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, OutlierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from ...pca import PCA, from_eigenpairs
from ...solvers import centered_table
from ...steps import Vector
from ...tables import labels
from ...tables.arguments import (
    check_component_count,
    require_choice,
    require_flag,
    require_fraction,
    require_rank,
)
from ...tables.estimators import match_columns, remember_columns
from ...tables.inputs import Table, as_source, as_table
from ...tables.stored import State, Stored
from ..imputation import fit_incomplete, require_no_empty_column
from . import tails
from .check import STATISTICS, OutlierCheck
from .fingerprints import among, fingerprints
from .limits import Limits, NormalTheory, Seed, calibrated_limit
from .measures import Subspace
from .screen import gross_outliers

DICT_VERSION = 1


class OutlierDetector(Stored, OutlierMixin, BaseEstimator):
    """Flag rows that a PCA of the ordinary rows does not account for.

    A row is flagged if its T² (the distance within the components) or its Q (the
    distance from them) is over a limit. The limits assume independent rows: for rows
    in time, set them with `calibrate`.

    Parameters
    ----------
    n_components : int, default 2
        How many components describe an ordinary row.
    scale : bool, default False
        Whether to standardise the columns.
    confidence : float, default 0.99
        The chance that an ordinary row passes both tests.
    robust : bool, default True
        Whether to leave gross outliers, up to a fifth of the rows, out of the fit, and
        to widen the limits where the data is not normal. False fits every row and
        trusts normal theory.
    allow_gaps : bool, default False
        Whether to accept NaN, and judge each row on its measured cells.
    random_state : int, Generator or None, default 0
        The seed for samples of rows.

    Attributes
    ----------
    pca_ : PCA
        The model of the ordinary rows.
    set_aside_ : ndarray of int
        The positions of the rows left out of it as gross outliers.
    limits_, training_limits_ : Limits
        The limits for new rows, and for those given to `fit`, which it knows again.
    offset_ : float
        -1, the value of `score_samples` at the limit.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> flowers = ph.datasets.load_iris().data.to_numpy()
    >>> detector = ph.OutlierDetector(2, scale=True).fit(flowers)
    >>> detector.predict([[5.0, 3.4, 1.5, 0.2], [5.0, 3.4, 1.5, 2.4]]).tolist()
    [1, -1]
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        scale: bool = False,
        confidence: float = 0.99,
        robust: bool = True,
        allow_gaps: bool = False,
        random_state: Seed = 0,
    ) -> None:
        self.n_components = n_components
        self.scale = scale
        self.confidence = confidence
        self.robust = robust
        self.allow_gaps = allow_gaps
        self.random_state = random_state

    def fit(
        self, X: ArrayLike, y: None = None, *, row_weights: ArrayLike | None = None
    ) -> Self:
        """Fit the PCA and work out both pairs of limits.

        Parameters
        ----------
        X : DataFrame or array
            Numbers, with a row per case.
        y : None
            Ignored.
        row_weights : Series or array, optional
            Weights for the PCA. They are not counts, as scikit-learn's `sample_weight`
            is: for the limits, each row with any weight is one case.

        Returns
        -------
        OutlierDetector
            Itself.
        """
        require_fraction("confidence", self.confidence)
        for name in ("scale", "robust", "allow_gaps"):
            require_flag(name, getattr(self, name))
        table = as_table(X := labels.as_pandas(X), allow_missing=self.allow_gaps)
        k, rng = self.n_components, np.random.default_rng(self.random_state)
        check_component_count(k, table.values.shape)
        weights = labels.row_weights(row_weights, X)
        kept = np.ones(len(table.rows), bool) if weights is None else weights > 0
        if table.has_gaps:
            require_no_empty_column(table)
            kept &= ~np.isnan(table.values).all(axis=1)
        if (n := kept.sum()) < k + 3:
            raise ValueError(
                f"Limits for n_components={k} need at least {k + 3} rows, not {n}."
            )
        values = table.values if kept.all() else table.values[kept]
        gross = np.zeros(n, bool)
        if self.robust:
            gross = gross_outliers(values, k, self.scale, table.has_gaps, rng)
        self.set_aside_ = np.flatnonzero(kept)[gross]
        kept[self.set_aside_] = False
        weights = None if weights is None else weights[kept]
        self._fit_ordinary(_rows_of(X, kept), weights, rng)
        self._fitted_rows, self.offset_ = np.sort(fingerprints(values)), -1.0
        remember_columns(self, table.columns)
        return self

    def limits(self, confidence: float, *, training: bool = False) -> Limits:
        """The limits of normal theory, before any widening or calibration.

        Parameters
        ----------
        confidence : float
            The chance that a normal row passes each limit, taken alone.
        training : bool, default False
            Whether the limits are for the fitted rows or for new ones.

        Returns
        -------
        Limits
            The limit on T² and the limit on Q.
        """
        check_is_fitted(self)
        require_fraction("confidence", confidence)
        return self._above_rounding(*astuple(self._theory.limits(confidence, training)))

    def calibrate(self, X: ArrayLike) -> Self:
        """Set `limits_` from ordinary rows that were not used in `fit`.

        From then on `predict` holds every row to them, training rows too.

        Parameters
        ----------
        X : DataFrame or array
            The ordinary rows. The default confidence needs at least 199.

        Returns
        -------
        OutlierDetector
            Itself.
        """
        clean, confidence = self.check(X), self._confidence_of_each()
        t2 = calibrated_limit(clean.t2.to_numpy(), confidence)
        q = calibrated_limit(clean.q.to_numpy(), confidence)
        self.limits_ = Limits(float(t2), max(float(q), self._subspace.least_q))
        self._fitted_rows = self._fitted_rows[:0]
        return self

    def check(self, X: ArrayLike, *, training: bool | None = None) -> OutlierCheck:
        """Measure each row, and hold it to the limits that `predict` uses.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the fitted columns.
        training : bool, optional
            True holds every row to `training_limits_`, and False to `limits_`.

        Returns
        -------
        OutlierCheck
            Each row's T² and Q, and which rows are flagged.
        """
        table = self._table(X)
        (n, p), values = table.values.shape, table.values
        t2, q = self._subspace.measure(values)
        empty = np.isnan(values).sum(axis=1) if table.has_gaps else np.zeros(n)
        too_empty = empty > max(min(p / 2, p - self.pca_.n_components_ - 1), 0)
        if training is None and len(self._fitted_rows):
            seen = among(fingerprints(values), self._fitted_rows)
        else:
            seen = np.full(n, bool(training))
        return OutlierCheck(
            t2=pd.Series(t2, table.rows, name="T²"),
            q=pd.Series(q, table.rows, name="Q"),
            new_limits=self.limits_,
            training_limits=self.training_limits_,
            training=seen,
            scaled=self.pca_.scaled_,
            too_empty=too_empty,
        )

    def contributions(
        self, X: ArrayLike, statistic: str = "q", *, signed: bool = False
    ) -> pd.DataFrame:
        """Split each row's Q or T² into a part for each variable.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the fitted columns.
        statistic : {"q", "t2"}, default "q"
            Which to split.
        signed : bool, default False
            Whether to negate the part of a value that is low: below what the rest of
            its row suggests for Q, and below the column's mean for T².

        Returns
        -------
        DataFrame
            Parts that add up to each row's statistic. An empty cell's part is 0.
        """
        require_choice("statistic", statistic, STATISTICS)
        table = self._table(X)
        parts = self._subspace.contributions(table.values, statistic)
        columns = self._columns.set_names([None] * self._columns.nlevels)
        if columns.nlevels == 1:
            columns = columns.rename(STATISTICS[statistic])
        return pd.DataFrame(parts if signed else np.abs(parts), table.rows, columns)

    def predict(self, X: ArrayLike) -> NDArray[np.int_]:
        """Judge each row.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the fitted columns.

        Returns
        -------
        ndarray of int
            -1 for a row over either limit, 1 for an ordinary row, and 0 for one with
            too many gaps to be called ordinary.
        """
        return _verdicts(self.check(X))

    def fit_predict(self, X: ArrayLike, y: None = None) -> NDArray[np.int_]:
        """Fit, and judge these same rows by `training_limits_`.

        Parameters
        ----------
        X : DataFrame or array
            Numbers, with a row per case.
        y : None
            Ignored.

        Returns
        -------
        ndarray of int
            As for `predict`.
        """
        return _verdicts(self.fit(X).check(X, training=True))

    def score_samples(self, X: ArrayLike) -> Vector:
        """How ordinary each row is: the lower, the more unusual.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the fitted columns.

        Returns
        -------
        ndarray
            Minus the larger of T² and Q, as multiples of their limits.
        """
        return -self.check(X).excess.to_numpy()

    def decision_function(self, X: ArrayLike) -> Vector:
        """`score_samples`, shifted to be negative for the rows that are flagged.

        Parameters
        ----------
        X : DataFrame or array
            Rows with the fitted columns.

        Returns
        -------
        ndarray
            A number for each row.
        """
        return self.score_samples(X) - self.offset_

    def to_dict(self) -> dict[str, Any]:
        """The fitted detector as plain data, which holds no trace of any one row.

        Returns
        -------
        dict
            Numbers, text and lists, ready for `json.dump`.
        """
        check_is_fitted(self)
        pca, subspace = self.pca_, vars(self._subspace)
        return {
            "version": DICT_VERSION,
            "confidence": float(self.confidence),
            "robust": bool(self.robust),
            "allow_gaps": bool(self.allow_gaps),
            "scaled": bool(pca.scaled_),
            "columns": self._columns.tolist(),
            "n_samples": int(pca.n_samples_),
            "total_variance": float(pca.total_variance_),
            "subspace": {f.name: subspace[f.name].tolist() for f in fields(Subspace)},
            "theory": asdict(self._theory),
            "limits": asdict(self.limits_),
            "training_limits": asdict(self.training_limits_),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """The detector that `to_dict` described. It treats every row as new.

        Parameters
        ----------
        data : dict
            From `to_dict`. Damaged data, or a later version's, raises a ValueError.

        Returns
        -------
        OutlierDetector
            Ready to `check` and `predict`.
        """
        try:
            if data["version"] > DICT_VERSION:
                raise ValueError("it is from a later pca_helpers, so please upgrade")
            subspace = Subspace.from_dict(data["subspace"])
            settings = {
                key: data[key] for key in ("confidence", "robust", "allow_gaps")
            }
            self = cls(len(subspace.variances), scale=data["scaled"], **settings)
            names = [tuple(c) if isinstance(c, list) else c for c in data["columns"]]
            if len(names) != len(subspace.mean):
                raise ValueError("its columns do not match its numbers")
            remember_columns(self, pd.Index(names))
            self.pca_ = from_eigenpairs(
                subspace.variances,
                subspace.W,
                mean=subspace.mean,
                scale=subspace.scale,
                total_variance=data["total_variance"],
                n_samples=data["n_samples"],
                columns=self._columns,
                scaled=self.scale,
            )
            self._subspace = subspace
            self._theory = NormalTheory.from_dict(data["theory"])
            both = [Limits(**data[key]) for key in ("limits", "training_limits")]
            if not all(0 < x < np.inf for limits in both for x in astuple(limits)):
                raise ValueError("its limits are not positive numbers")
        except (KeyError, TypeError, ValueError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise ValueError(f"Cannot read the stored detector: {cause}.") from error
        self.limits_, self.training_limits_ = both
        self.set_aside_, self._fitted_rows = np.arange(0), np.empty(0, np.uint64)
        self.offset_ = -1.0
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.allow_gaps
        return tags

    def _fit_ordinary(
        self, X: ArrayLike, weights: Vector | None, rng: np.random.Generator
    ) -> None:
        k, epsilon = self.n_components, as_source(X).epsilon
        table, centered = centered_table(X, self.scale, allow_missing=self.allow_gaps)
        sample = np.sort(rng.permutation(len(table.rows))[: tails.MOST_ROWS])
        rows = table.values[sample]
        gaps = np.isnan(rows)
        if table.has_gaps:
            # Drawn values, unlike best guesses, leave the spread of Q as it was.
            rows = fit_incomplete(table.values, k).model.fill(rows, rng)
            X = pd.DataFrame(rows, columns=table.columns, copy=False)
            weights = None if weights is None else weights[sample]
            centered = centered_table(X, self.scale)[1]
        pca = PCA(k, scale=self.scale).fit(X, sample_weight=weights)
        rank = int(np.count_nonzero(pca.explained_variance_))
        if rank < k and len(self.set_aside_):  # they alone made the last components
            pca = PCA(rank, scale=self.scale).fit(X, sample_weight=weights)
        require_rank(pca.explained_variance_, pca.n_components_)

        subspace = Subspace.of(pca, rows, centered.std, epsilon)
        theory = NormalTheory.of(
            centered.rows, subspace.W, self.scale, self.random_state
        )
        self.pca_, self._subspace, self._theory = pca, subspace, theory
        confidence = self._confidence_of_each()
        both = np.array([astuple(theory.limits(confidence, x)) for x in (True, False)])
        if self.robust or weights is not None:
            Z, measured = subspace.centered(rows)[0], subspace.measure(rows)
            both = tails.widen(both, Z, gaps, measured, theory, confidence, self.scale)
        self.training_limits_, self.limits_ = (self._above_rounding(*x) for x in both)

    def _above_rounding(self, t2: float, q: float) -> Limits:
        return Limits(
            float(t2), max(float(q) * self._has_residuals(), self._subspace.least_q)
        )

    def _has_residuals(self) -> bool:
        return bool(self._theory.training.mean_q > self._subspace.least_q)

    def _confidence_of_each(self) -> float:
        """Two tests share the false alarms, unless Q has nothing to measure."""
        return 1 - (1 - self.confidence) / (2 if self._has_residuals() else 1)

    def _table(self, X: ArrayLike) -> Table:
        check_is_fitted(self)
        X = match_columns(self, X)
        return as_table(X, allow_missing=self.allow_gaps, min_rows=1)

    def _upgrade(self, state: State) -> None:
        state.update(robust=False, allow_gaps=False)
        if pca := state.get("pca_"):
            del state["_least_q"]
            state["set_aside_"] = np.arange(0)
            state["_subspace"] = {
                "mean": pca.mean_,
                "scale": pca.scale_,
                "W": pca.components_.T,
                "variances": pca.explained_variance_,
                "noise": 1.0 - state.pop("_constant"),
                "rounding": state.pop("_grain"),
            }

    def _rebuild(self, state: State) -> None:
        if "_subspace" in state:
            state["_subspace"] = Subspace.from_dict(state["_subspace"])
            state["_theory"] = NormalTheory.from_dict(state["_theory"])
            for name in ("limits_", "training_limits_"):
                state[name] = Limits(**state[name])


def _rows_of(X: ArrayLike, kept: NDArray[np.bool_]) -> ArrayLike:
    """Some rows of X, with its column names and its precision."""
    if kept.all():
        return X
    return X.iloc[kept] if isinstance(X, pd.DataFrame) else np.asanyarray(X)[kept]


def _verdicts(check: OutlierCheck) -> NDArray[np.int_]:
    return np.where(check.flagged, -1, np.where(check.too_empty, 0, 1))
