"""Directions and shadows in a plane."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from .. import palette, steps
from ..names import component_names
from ..steps import Matrix, Vector
from ..tables.inputs import as_table
from ..tables.labels import align_rows, as_pandas
from .clouds import cloud
from .style import axes
from .thinning import visible_rows


def arrow(
    tip: ArrayLike,
    label: str = "",
    color: str = palette.INK,
    *,
    start: ArrayLike = (0, 0),
    ax: Axes | None = None,
) -> Axes:
    """Draw an arrow, with its label just beyond the tip.

    Parameters
    ----------
    tip : pair of float
        Where it points to.
    label : str, optional
        Its name, which may hold maths between dollar signs.
    color : str, optional
        Its colour, such as one from `palette`.
    start : pair of float, default (0, 0)
        Where it begins.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> from pca_helpers import plots
    >>> ax = plots.arrow([3, 4], "v")
    """
    ax = axes(ax)
    tip, start = np.asarray(tip, dtype=float), np.asarray(start, dtype=float)
    look = {"arrowstyle": "-|>", "color": color, "lw": 2, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", tuple(tip), tuple(start), arrowprops=look, annotation_clip=False)
    heading = (tip - start) / (np.linalg.norm(tip - start) or 1)
    across, up = np.round(heading).astype(int) + 1
    ax.annotate(
        label,
        tuple(tip),
        tuple(4 * heading),
        textcoords="offset points",
        ha=("right", "center", "left")[across],
        va=("top", "center", "bottom")[up],
        color=color,
        fontweight="bold",
        bbox={"facecolor": "white", "alpha": 0.75, "lw": 0, "pad": 1},
    )
    ax.update_datalim([start, tip + 0.2 * (tip - start)])
    ax.autoscale_view()
    return ax


def components(
    X: ArrayLike, variances: Vector, W: ArrayLike, *, ax: Axes | None = None
) -> Axes:
    """Draw a two-column cloud, and its directions two standard deviations long.

    Parameters
    ----------
    X : DataFrame or array
        A row per point.
    variances : array
        The variance along each direction.
    W : DataFrame or array
        The directions, as columns.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> from pca_helpers import datasets, plots, steps
    >>> X = datasets.load_iris().data[["sepal length", "petal length"]]
    >>> ax = plots.components(X, *steps.eigenpairs(X.cov().to_numpy()))
    """
    mean = _plane(X).mean(axis=0)
    ax = cloud(X, ax=ax)
    W = _by_column(W, X, "W")
    tips = mean + (W * 2 * np.sqrt(np.maximum(variances, 0))).T
    colors = (palette.ORANGE, palette.GREEN)
    for tip, name, color in zip(tips, component_names(2), colors, strict=False):
        arrow(tip, name, color, start=mean, ax=ax)
    return ax


def projection(
    X: ArrayLike, direction: ArrayLike, name: str = "line", *, ax: Axes | None = None
) -> Axes:
    """Draw a two-column cloud, a line through its mean, shadows and residuals.

    The shadows are also the points' reconstructions from that one direction.
    Every part is labelled, so `ax.legend()` explains the picture.

    Parameters
    ----------
    X : DataFrame or array
        A row per point.
    direction : Series or pair of float
        Along the line, of any length.
    name : str, default "line"
        What a legend calls the line.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> from pca_helpers import datasets, plots
    >>> X = datasets.load_iris().data[["sepal length", "petal length"]]
    >>> ax = plots.projection(X, [1, 2])
    """
    points = _plane(X)
    mean = points.mean(axis=0)
    direction = _by_column(direction, X, "direction")
    unit = np.reshape(direction, (2, 1)) / np.linalg.norm(direction)
    shadows = steps.reconstruct(steps.project(points - mean, unit), unit, mean)
    ax = cloud(X, ax=ax)
    ax.lines[-1].set_label("points")
    ax.axline(
        tuple(mean), tuple(mean + unit[:, 0]), color=palette.INK, lw=0.8, label=name
    )
    rows = visible_rows(points, 100)
    segments = list(np.stack([points[rows], shadows[rows]], axis=1))
    ax.add_collection(
        LineCollection(segments, color=palette.GREY, lw=0.6, label="residuals")
    )
    shadows = shadows[visible_rows(shadows, 2000)]
    ax.plot(*shadows.T, "D", color=palette.ORANGE, ms=2.8, label="shadows")
    return ax


def _by_column(weights: ArrayLike, X: ArrayLike, name: str) -> Matrix:
    """Weights in the order of the columns of X, by name if both have names."""
    X = as_pandas(X)
    if isinstance(weights, pd.Series | pd.DataFrame) and isinstance(X, pd.DataFrame):
        weights = align_rows(weights, X.columns, name)
    return np.asarray(weights, dtype=float)


def _plane(X: ArrayLike) -> Matrix:
    points = as_table(X).values
    if points.shape[1] != 2:
        raise ValueError(f"This picture needs 2 columns, not {points.shape[1]}.")
    return points
