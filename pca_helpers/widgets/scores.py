"""Explore the scores of a fitted PCA."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from .. import palette
from ..analyses.fitted import read_fit
from ..names import axis_label
from ..numerics.lazy import AnyRows, subset
from ..plots import groups
from ..solvers import mean_and_factor
from ..steps import Matrix
from ..tables.arguments import require_choice
from ..tables.labels import TableLike, align_rows, as_pandas
from . import cases, measurements
from .labels import MOST_GROUPS, Label, as_label, require_groups
from .markup import Widget

MOST_ROWS = 2000
MOST_COMPONENTS = 30
MOST_UNUSUAL_KEPT = 500
N_EXTREMES = 100
# A name for each row, or a function that names only the rows that are drawn.
Names = ArrayLike | Callable[[cases.Rows], Iterable[object]]


def explore_scores(
    pca: BaseEstimator,
    X: TableLike,
    color: ArrayLike | None = None,
    names: Names | None = None,
    *,
    marker: ArrayLike | None = None,
    labels: TableLike | None = None,
    ellipse: groups.EllipseKind | None = None,
    unusual: ArrayLike | None = None,
    random_state: cases.Seed = 0,
) -> Widget:
    """Choose two components of a fitted PCA, and point at a row of X to identify it.

    The reader can colour by one label and shape by another, draw ellipses, and save
    the picture as SVG or PNG. A Series or DataFrame is matched to `X` by its row
    labels, and an array or list by position.

    Parameters
    ----------
    pca : PCA or MixedPCA
        A fit with two components or more. scikit-learn's `PCA` serves too. The first
        30 components are offered.
    X : array or DataFrame
        The cases to draw. Of more than 2,000, a sample is drawn.
    color : Series, array or str, optional
        A label for each row, or the name of a column of `labels`. Up to 20 values
        each get a colour, and more numbers or dates are cut into five bands.
    names : Series, array or callable, optional
        What to call each row, or a function that names the rows at given positions.
        The default is the row labels of `X`.
    marker : Series, array or str, optional
        Like `color`, for the points' shapes, with up to ten values.
    labels : DataFrame, optional
        Further labels, for the menus and for each case's card.
    ellipse : {None, "data", "mean"}, default None
        The ellipse drawn at first round each colour: the one that holds 95% of normal
        data, or the 95% confidence region for the group's mean.
    unusual : Series or array of bool, optional
        The rows to ring.
    random_state : int, Generator or None, default 0
        Seeds the sample of a long table.

    Returns
    -------
    Widget
        The figure. Make it the last line of a notebook cell.

    Examples
    --------
    >>> from pca_helpers import PCA, datasets, widgets
    >>> iris = datasets.load_iris()
    >>> widgets.explore_scores(PCA().fit(iris.data), iris.data, color=iris.labels)
    Interactive figure: the scores of 150 cases on 4 components
    """
    if not hasattr(pca, "explained_variance_ratio_"):
        raise TypeError("The first argument must be a fitted PCA, as in PCA().fit(X).")
    require_choice("ellipse", ellipse, (None, *groups.ELLIPSES))
    scores = np.asarray(pca.transform(X))
    n_rows, n_fitted = scores.shape
    if n_fitted < 2:
        raise ValueError("Exploring scores needs 2 components, and this fit has 1.")
    scores = scores[:, :MOST_COMPONENTS].astype(float, copy=False)
    n_components = scores.shape[1]
    shares = pca.explained_variance_ratio_[:n_components]
    X = as_pandas(X)
    known, chosen = _labels(X, labels, color=color, marker=marker)
    is_unusual = _flags(unusual, X, n_rows)

    notes = _preparation(pca)
    if n_components < n_fitted:
        notes.append(f"The first {n_components} of {n_fitted} components are offered.")
    rows = np.arange(n_rows)
    if n_rows > MOST_ROWS:
        rows = _sample(pca, scores, known, is_unusual, random_state)
        notes.append(
            f"{len(rows):,} of {n_rows:,} cases are drawn: the {N_EXTREMES} most "
            "extreme, some of every group, and a random sample of the rest."
        )
        if (n_ringed := is_unusual[rows].sum()) < is_unusual.sum():
            notes.append(f"They include {n_ringed:,} of the unusual rows.")

    described = [label.for_page(rows) for label in known]
    for label, content in zip(known, described, strict=True):
        for group, look in zip(label.groups, content.get("groups", []), strict=True):
            look |= _ellipses(subset(scores, group.rows))
    cases_on = f"{n_rows:,} cases on {n_components} components"
    return Widget(
        "explore-scores",
        f"the scores of {cases_on}",
        f"A scatter plot of the scores of {cases_on}, two components at a time.",
        {
            "axes": [axis_label(j + 1, share) for j, share in enumerate(shares)],
            "scores": cases.shortened(scores[rows], 5),
            "names": _names(names, X, rows),
            "labels": described,
            **chosen,
            "mostMarkers": MOST_GROUPS["marker"],
            "ellipse": ellipse,
            "everyCase": {"color": palette.BLUE, **_ellipses(scores)},
            "unusual": np.flatnonzero(is_unusual[rows]),
            "nUnusual": is_unusual.sum(),
            **measurements.for_cards(X, rows),
        },
        " ".join(notes),
    )


def _preparation(pca: BaseEstimator) -> list[str]:
    if not hasattr(pca, "whiten"):  # MixedPCA has no choice of scaling to report
        return []
    fit = read_fit(pca)
    scaling = "Standardised." if fit.scaled else "Centred, not scaled."
    return [scaling, *["The scores are whitened."] * fit.whitened]


def _labels(
    X: TableLike, table: TableLike, **roles: Any
) -> tuple[list[Label], dict[str, int | None]]:
    """Every label, and the places among them of those chosen for colour and marker."""
    frame = pd.DataFrame(None if table is None else align_rows(table, X, "labels"))
    known = [as_label(column) for _, column in frame.items()]
    places: dict[str, int | None] = dict.fromkeys(roles)
    for role, given in roles.items():
        if given is None:
            continue
        if isinstance(given, str) and given in frame:
            place = list(frame).index(given)
        elif isinstance(given, str) and table is not None:
            raise ValueError(f"{role} is {given!r}, which is not a column of labels.")
        else:
            label = as_label(groups.one_each(given, X, role), role)
            twins = [
                i
                for i, other in enumerate(known)
                if other.title == label.title
                and other.values.astype(object).equals(label.values.astype(object))
            ]
            place = twins[0] if twins else len(known)
            known += [] if twins else [label]
        require_groups(known[place], role)
        places[role] = place
    return known, places


def _flags(unusual: ArrayLike | None, X: TableLike, n_rows: int) -> np.ndarray:
    if unusual is None:
        return np.zeros(n_rows, dtype=bool)
    flags = groups.one_each(unusual, X, "unusual")
    if flags.dtype.kind != "b":  # a detector's -1 and 1 would both count as True
        raise ValueError("unusual must hold True or False for each row.")
    return flags.to_numpy(bool, na_value=False)


def _names(names: Names | None, X: TableLike, rows: cases.Rows) -> list[str]:
    if callable(names):
        return [str(name) for name in names(rows)]
    if names is not None:
        return [str(name) for name in groups.one_each(names, X, "names").iloc[rows]]
    index = X.index[rows] if isinstance(X, pd.DataFrame) else pd.Index(rows)
    prefix = f"{index.name or 'Row'} " if index.dtype.kind in "iu" else ""
    return [f"{prefix}{name}" for name in index]


def _sample(
    pca: BaseEstimator,
    scores: Matrix,
    known: list[Label],
    is_unusual: np.ndarray,
    random_state: cases.Seed,
) -> cases.Rows:
    """The rows furthest out in standard deviations, the unusual ones, and others."""
    shares = pca.explained_variance_ratio_[: scores.shape[1]]
    spreads = np.ones(len(shares)) if getattr(pca, "whiten", False) else shares
    weights = np.divide(1, spreads, out=np.zeros(len(shares)), where=shares > 1e-12)
    distances = np.einsum("ij,ij,j->i", scores, scores, weights)
    unusual = np.flatnonzero(is_unusual)
    keep = [
        *np.argpartition(distances, -N_EXTREMES)[-N_EXTREMES:],
        *unusual[np.argsort(-distances[unusual])[:MOST_UNUSUAL_KEPT]],
        *(row for label in known for row in label.some_of_each()),
    ]
    return cases.sample(len(scores), MOST_ROWS, random_state, keep)


def _ellipses(scores: AnyRows) -> dict[str, Any]:
    """The moments of all of a group's rows, drawn or not, and its ellipses' radii."""
    n = len(scores)
    if n < 3:
        return {}
    mean, factor = mean_and_factor(scores)
    S = cases.shortened(factor.T @ factor / (n - 1), 5)
    return {
        "mean": cases.shortened(mean[None])[0],
        "covariance": [row[: i + 1] for i, row in enumerate(S)],
        "radii": {kind: groups.ellipse_radius(kind, n) for kind in groups.ELLIPSES},
    }
