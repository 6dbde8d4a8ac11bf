"""Cases as points, in two or three dimensions."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
lazy import matplotlib.pyplot as plt

from .. import palette
from ..names import axis_label
from ..steps import Matrix
from ..tables.arguments import require_choice
from ..tables.inputs import as_table
from ..tables.labels import as_pandas
from . import groups
from .groups import EllipseKind, Group, literal
from .labels import font_size, name_points
from .style import axes, legend_beside
from .thinning import visible_rows

MOST_NAMED_POINTS = 100
# Viridis without its yellow, which is lost on white and, in the dark theme, on black.
SHADES = ListedColormap(plt.get_cmap("viridis")(np.linspace(0, 0.8, 256)))


def cloud(
    points: ArrayLike,
    color: ArrayLike | None = None,
    *,
    marker: ArrayLike | None = None,
    ellipse: EllipseKind | None = None,
    name_rows: bool | Collection[Hashable] = False,
    axis_names: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the rows of a two- or three-column table, with equal units on each axis.

    Parameters
    ----------
    points : DataFrame or array
        A row per point.
    color : Series or array, optional
        A group for each row, or a measurement to shade by. Where it and `points` both
        have row labels, they are matched by them.
    marker : Series or array, optional
        A second label for each row, shown by shape. At most 10 groups.
    ellipse : {"data", "mean"}, optional
        A 95% ellipse for each group of three or more: the data ellipse, where its
        cases lie, or the confidence ellipse of its mean. The groups are those of
        `color` or, if it has none, of `marker`.
    name_rows : bool or list of row labels, default False
        Write every row's label, or these, beside their points. At most 100.
    axis_names : list of str, optional
        By default, the columns' names or, for an array, x, y and z.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> from pca_helpers import datasets, plots
    >>> iris = datasets.load_iris()
    >>> ax = plots.cloud(iris.data[["petal length", "petal width"]], iris.labels)
    """
    table = as_table(points, min_rows=1)
    n_columns = len(table.columns)
    if n_columns not in (2, 3):
        raise ValueError(f"A cloud needs 2 or 3 columns, not {n_columns}.")
    require_choice("ellipse", ellipse, (None, *groups.ELLIPSES))
    named = _named_rows(name_rows, table.rows)
    if n_columns == 3 and (ellipse or len(named)):
        raise ValueError("ellipse and name_rows need a flat plot, of two columns.")
    if axis_names is None:
        framed = isinstance(as_pandas(points), pd.DataFrame)
        axis_names = [*map(literal, table.columns)] if framed else [*"xyz"[:n_columns]]
    if len(axis_names) != n_columns:
        raise ValueError(f"axis_names must hold {n_columns} names, one for each axis.")
    colors = groups.row_labels(color, points, "color")
    markers = groups.row_labels(marker, points, "marker")
    if n_columns == 3 and ax is None:
        figure = plt.figure(figsize=(7, 5), layout="constrained")
        ax = figure.add_subplot(projection="3d")
    ax = axes(ax)
    _draw_rows(ax, table.values, colors, markers, ellipse)
    ax.set(**{f"{a}label": name for a, name in zip("xyz", axis_names, strict=False)})
    if n_columns == 3:
        ax.set_box_aspect(np.ptp(table.values, axis=0), zoom=0.9)  # type: ignore[call-arg, arg-type]
        ax.locator_params(nbins=4)
        ax.xaxis.labelpad = ax.yaxis.labelpad = 10  # clear of the numbers
    else:
        ax.set_aspect("equal", adjustable="datalim")
    if len(named):
        ax.margins(0.1)
        ink = palette.BLUE if colors is None else palette.INK
        look: dict[str, Any] = {"color": ink, "fontsize": font_size(0.8)}
        name_points(ax, table.values[named], table.rows[named], **look)
    return ax


def scores(
    pca: BaseEstimator,
    X: ArrayLike,
    color: ArrayLike | None = None,
    components: Sequence[int] = (1, 2),
    *,
    marker: ArrayLike | None = None,
    ellipse: EllipseKind | None = None,
    name_rows: bool | Collection[Hashable] = False,
    ax: Axes | None = None,
) -> Axes:
    """Draw a score plot: the rows of X on two or three components.

    Parameters
    ----------
    pca : PCA, MixedPCA, KernelPCA or sklearn.decomposition.PCA
        The fit. What its `transform` gives is drawn, whitened or not.
    X : DataFrame or array
        The rows to draw, which may be new.
    color : Series or array, optional
        A group for each row, or a measurement to shade by. Where it and `X` both have
        row labels, they are matched by them.
    components : list of int, default (1, 2)
        Which to draw, counted from 1.
    marker : Series or array, optional
        A second label for each row, shown by shape. At most 10 groups.
    ellipse : {"data", "mean"}, optional
        A 95% ellipse for each group of three or more: the data ellipse, where its
        cases lie, or the confidence ellipse of its mean.
    name_rows : bool or list of row labels, default False
        Write every row's label, or these, beside their points. At most 100.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> birds = ph.datasets.load_penguins()
    >>> pca = ph.PCA(2, scale=True).fit(birds.data)
    >>> ax = ph.plots.scores(pca, birds.data, color=birds.labels, ellipse="data")
    """
    points = score_points(pca, X, components)
    names = [literal(name) for name in axis_labels(pca, components)]
    options: dict[str, Any] = {"ellipse": ellipse, "name_rows": name_rows, "ax": ax}
    return cloud(points, color, marker=marker, axis_names=names, **options)


def scores_3d(
    pca: BaseEstimator,
    X: ArrayLike,
    color: ArrayLike | None = None,
    *,
    marker: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the rows of X on the first three components.

    Parameters
    ----------
    pca : fitted PCA
        With at least three components.
    X : DataFrame or array
        The rows to draw.
    color, marker : Series or array, optional
        Labels for the rows, as for `scores`.
    ax : Axes3D, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes3D
        The axes drawn on.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> iris = ph.datasets.load_iris()
    >>> ax = ph.plots.scores_3d(ph.PCA(3).fit(iris.data), iris.data, iris.labels)
    """
    return scores(pca, X, color, (1, 2, 3), marker=marker, ax=ax)


def score_points(
    pca: BaseEstimator, X: ArrayLike, components: Sequence[int]
) -> pd.DataFrame | Matrix:
    """The chosen scores, with row labels only if X has them."""
    all_scores = np.asarray(pca.transform(X))
    chosen = all_scores[:, component_positions(components, all_scores.shape[1], (2, 3))]
    if isinstance(X, pd.DataFrame) or hasattr(X, "coords"):  # or xarray
        return pd.DataFrame(chosen, as_pandas(X).index)
    return chosen


def axis_labels(pca: BaseEstimator, components: Sequence[int]) -> list[str]:
    shares = getattr(pca, "explained_variance_ratio_", None)
    return [
        f"PC{j}" if shares is None else axis_label(j, shares[j - 1]) for j in components
    ]


def component_positions(
    components: Sequence[int], available: int, counts: tuple[int, ...] = (2,)
) -> list[int]:
    """Components counted from 1 as positions counted from 0, or a refusal."""
    valid = set(components) & set(range(1, available + 1))
    if len(components) not in counts or len(valid) != len(components):
        raise ValueError(
            f"Cannot draw components {tuple(components)}: this fit has {available}, "
            f"counted from 1. Choose {' or '.join(map(str, counts))} different ones."
        )
    return [number - 1 for number in components]


def _named_rows(
    name_rows: bool | Collection[Hashable], rows: pd.Index
) -> NDArray[np.intp]:
    if isinstance(name_rows, bool | np.bool_):
        named = np.arange(len(rows) * name_rows)
    else:
        wanted = pd.Index([name_rows] if isinstance(name_rows, str) else name_rows)
        if len(unknown := wanted[~wanted.isin(rows)]):
            raise ValueError(f"name_rows has {unknown.tolist()[0]!r}, which is no row.")
        named = rows.get_indexer_for(wanted)
    if len(named) > MOST_NAMED_POINTS:
        raise ValueError(f"At most {MOST_NAMED_POINTS} rows can be named.")
    return named


def _draw_rows(
    ax: Axes,
    points: Matrix,
    colors: pd.Series | None,
    markers: pd.Series | None,
    ellipse: EllipseKind | None,
) -> None:
    """The points, their ellipses, and one legend that explains them all."""
    size = float(np.clip(22 / len(points) ** 0.28, 1.5, 6))
    shaded = groups.is_measurement(colors)
    grouped = None if shaded else colors
    hues = groups.split(grouped, len(points))
    shapes = groups.split(markers, len(points), "marker")
    main = shapes if grouped is None else hues
    keys: list[tuple[Artist, str]] = []
    titles = [
        groups.title(labels) for labels in (grouped, markers) if labels is not None
    ]
    if colors is not None and shaded:
        _shade(ax, points, colors, shapes, size)
    elif len(titles) == 2:
        groups.draw_points(ax, points, groups.crossed(hues, shapes), size)
        keys += [(Patch(color=hue.color, alpha=0.7, lw=0), hue.name) for hue in hues]
        titles = [f"colour: {titles[0]}", f"shape: {titles[1]}"]
    else:
        groups.draw_points(ax, points, main, size)
        keys += [(_key(g.marker, g.color), g.name) for g in main] if titles else []
    if markers is not None and colors is not None:
        keys += [(_key(shape.marker, palette.GREY), shape.name) for shape in shapes]
    if ellipse:
        for group in main:
            ink = palette.GREY if shaded else group.color
            groups.draw_ellipse(ax, points[group.rows], ellipse, ink)
        keys += [(Line2D([], [], color=palette.GREY, lw=1.3), groups.ELLIPSES[ellipse])]
    if keys:
        handles, names = zip(*keys, strict=True)
        legend: dict[str, Any] = {"handles": handles, "labels": names}
        legend |= {"title": "\n".join(titles), "alignment": "left"}
        if points.shape[1] == 3:  # the third axis has its label on the right
            ax.legend(loc="upper left", **legend)
        else:
            legend_beside(ax, **legend)


def _key(marker: str, color: str) -> Line2D:
    return Line2D([], [], ls="", marker=marker, color=color, ms=6, mew=0, alpha=0.7)


def _shade(
    ax: Axes, points: Matrix, labels: pd.Series, shapes: list[Group], size: float
) -> None:
    """Colour the points by a measurement, and grey where it is missing."""
    shades = labels.to_numpy(dtype=float, na_value=np.nan)
    look: dict[str, Any] = {"s": size**2, "lw": 0, "plotnonfinite": True}
    look["cmap"] = SHADES.with_extremes(bad=palette.GREY)
    known = shades[np.isfinite(shades)]
    look["norm"] = Normalize(known.min(), known.max())
    for shape in shapes:
        rows = shape.rows[visible_rows(points[shape.rows], 600)]
        look |= {"c": shades[rows], "marker": shape.marker}
        dots = ax.scatter(*points[rows].T, **look)
    name = "" if labels.name is None else literal(labels.name)
    name += " (grey: missing)" * (len(known) < len(shades))
    ax.figure.colorbar(dots, ax=ax, label=name, shrink=0.8)
