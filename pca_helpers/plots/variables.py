"""Variables as arrows, points or curves: biplots, the correlation circle and more."""

from collections.abc import Collection, Hashable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, FancyArrowPatch
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from .. import palette
from ..analyses.fitted import read_fit
from ..names import axis_label
from ..steps import Matrix
from ..tables.arguments import require_choice, require_count
from ..tables.inputs import as_table
from ..tables.labels import align_rows
from . import groups
from .clouds import axis_labels, cloud, component_positions, score_points
from .groups import literal
from .labels import font_size, name_points
from .style import axes, legend_beside
lazy from ..analyses.interpretation import Interpretation
lazy from ..analyses.mixed.estimator import MixedPCA

# The power of each component's standard deviation that moves from points to arrows.
SCALINGS = {"distance": 0.0, "symmetric": 0.5, "covariance": 1.0}
ARROW_NAMES = {"distance": "weight", "symmetric": "arrow", "covariance": "loading"}
# Among this many times more variables than arrows, the longest tend to form a bundle.
CROWD, FEWEST_DEGREES_APART, SHORTEST_PART = 5, 12, 0.2


def biplot(
    pca: BaseEstimator,
    X: ArrayLike,
    color: ArrayLike | None = None,
    components: Sequence[int] = (1, 2),
    *,
    marker: ArrayLike | None = None,
    ellipse: groups.EllipseKind | None = None,
    scaling: str = "distance",
    top: int = 10,
    name_rows: bool | Collection[Hashable] = False,
    ax: Axes | None = None,
) -> Axes:
    """Draw rows as points and the longest variables as arrows.

    A point's dot product with an arrow approximates that cell in every `scaling`.
    Arrows are stretched to suit the cloud, and are read on the top and right axes.

    Parameters
    ----------
    pca : PCA, MixedPCA or sklearn.decomposition.PCA
        The fit. Whitening makes no difference here.
    X : DataFrame or array
        The rows to draw.
    color : Series or array, optional
        A group for each row, or a measurement to shade by, as for `scores`.
    components : pair of int, default (1, 2)
        Which to draw, counted from 1.
    marker : Series or array, optional
        A second label for each row, shown by shape.
    ellipse : {"data", "mean"}, optional
        A 95% ellipse for each group, as for `scores`.
    scaling : {"distance", "covariance", "symmetric"}, default "distance"
        "distance" draws scores and weights, so distances between points approximate
        the rows'. "covariance" draws scores of variance 1 and loadings, so the arrows'
        dot products approximate covariances. "symmetric" is halfway between.
    top : int, default 10
        The most arrows to draw. With over five times as many variables, only the
        longest of each bundle is drawn.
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
    >>> arrests = ph.datasets.load_usarrests().data
    >>> pca = ph.PCA(2, scale=True).fit(arrests)
    >>> ax = ph.plots.biplot(pca, arrests, name_rows=["Florida", "Vermont"])
    """
    require_choice("scaling", scaling, SCALINGS)
    fit = read_fit(getattr(pca, "pca_", pca))
    pair = component_positions(components, len(fit.deviations))
    deviations = fit.deviations[pair]
    if not deviations.all():
        raise ValueError(f"Components {tuple(components)} include one of no variance.")
    moved = deviations ** SCALINGS[scaling]
    points = score_points(pca, X, components) * (deviations**fit.whitened / moved)
    tips = fit.directions[:, pair] * moved
    ax = cloud(
        points,
        color,
        marker=marker,
        ellipse=ellipse,
        name_rows=name_rows,
        axis_names=axis_labels(pca, components),
        ax=axes(ax, (7, 5.6)),
    )
    distances = np.linalg.norm(points, axis=1)
    reach = np.quantile(distances, 0.97) or deviations[0] / moved[0]
    stretch = reach / np.hypot(*tips.T).max()
    drawn = _longest(tips, top)
    _arrows(ax, stretch * tips[drawn], fit.columns[drawn])
    _cross(ax)
    ax.margins(0.1)
    to_arrow = (lambda value: value / stretch, lambda value: value * stretch)
    for add, side in ((ax.secondary_xaxis, "top"), (ax.secondary_yaxis, "right")):
        scale = add(side, functions=to_arrow)  # type: ignore[arg-type]
        scale.tick_params(labelsize=font_size(0.8), length=2)
        if side == "top":
            if np.abs(tips).max() < 0.1:  # longer numbers would run together
                scale.locator_params("x", nbins=4)
            note = _selection(len(drawn), len(tips), top)
            scale.set_xlabel(f"{ARROW_NAMES[scaling]}{note}", fontsize=font_size(0.9))
    if legend := ax.get_legend():  # past the right axis's numbers
        legend.set_bbox_to_anchor((1.08, 0.5))
    return ax


def correlation_circle(
    interpretation: Interpretation,
    components: Sequence[int] = (1, 2),
    *,
    supplementary: ArrayLike | None = None,
    top: int = 10,
    ax: Axes | None = None,
) -> Axes:
    """Draw each variable's correlations with two components.

    An arrow that reaches the circle lies wholly in this plane.

    Parameters
    ----------
    interpretation : Interpretation
        What `interpret` returned.
    components : pair of int, default (1, 2)
        Which to draw, counted from 1.
    supplementary : DataFrame or Series, optional
        Numbers for the same rows that took no part in the fit, drawn as dashed arrows.
    top : int, default 10
        The most arrows to draw. The other variables become dots.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> crimes = ph.datasets.load_usarrests().data
    >>> urban = crimes.pop("UrbanPop")
    >>> reading = ph.interpret(ph.PCA(2, scale=True).fit(crimes), crimes)
    >>> ax = ph.plots.correlation_circle(reading, supplementary=urban)
    """
    correlations = interpretation.correlations
    pair = component_positions(components, correlations.shape[1])
    tips = correlations.to_numpy()[:, pair]
    drawn = _longest(tips, top)
    extra = (
        None if supplementary is None else interpretation.supplementary(supplementary)
    )
    ax = axes(ax, (5.8, 5.8))
    ax.add_patch(Circle((0, 0), 1, fill=False, color=palette.GREY))
    _arrows(ax, tips[drawn], correlations.index[drawn])
    _cross(ax)
    keys = []
    if extra is not None:
        _arrows(ax, extra.to_numpy()[:, pair], extra.index, palette.ORANGE, "--")
        look: dict[str, Any] = {"color": palette.ORANGE, "lw": 1, "ls": "--"}
        keys.append(Line2D([], [], label="supplementary", **look))
    if len(others := np.delete(tips, drawn, axis=0)):
        label = f"{len(others):,} more"
        keys += ax.plot(
            *others.T, ".", color=palette.GREY, ms=4, alpha=0.6, label=label
        )
    if keys:
        ax.legend(handles=keys, title="variables", loc="lower left", alignment="left")
    x, y = (axis_label(j + 1, interpretation.shares.iloc[j]) for j in pair)
    ax.set(xlabel=f"correlation with {x}", ylabel=f"correlation with {y}")
    ticks = np.linspace(-1, 1, 5)
    ax.set(xticks=ticks, yticks=ticks, xlim=(-1.4, 1.4), ylim=(-1.4, 1.4), aspect=1)
    return ax


def categories(
    result: MixedPCA | pd.DataFrame,
    components: Sequence[int] = (1, 2),
    *,
    top: int = 40,
    ax: Axes | None = None,
) -> Axes:
    """Draw a map of categories: each at the mean scores of its rows.

    The categories of one variable share a colour and a shape.

    Parameters
    ----------
    result : MixedPCA or DataFrame
        A fit, or a table of mean scores with a line per category.
    components : pair of int, default (1, 2)
        Which to draw, counted from 1.
    top : int, default 40
        The most categories to name, farthest from the centre first.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> import pandas as pd
    >>> import pca_helpers as ph
    >>> birds = pd.read_csv(ph.datasets.path("penguins/penguins.csv"))
    >>> ax = ph.plots.categories(ph.MixedPCA(2).fit(birds[["species", "island"]]))
    """
    require_count("top", top, 1)
    means = getattr(result, "category_scores_", result)
    if not isinstance(means, pd.DataFrame) or means.empty:
        raise ValueError("There are no categories to draw. Fit a MixedPCA to some.")
    points = means.iloc[:, component_positions(components, means.shape[1])]
    variables, names = None, None
    if not isinstance(result, pd.DataFrame):
        encoding, names = result.encoding_, axis_labels(result, components)
        sources = encoding.variables[encoding.is_indicator]
        if sources.nunique() <= groups.MOST_GROUPS:
            in_order = pd.Categorical(sources, sources.unique())
            variables = pd.Series(in_order, points.index, name="variable")
    farthest = np.argsort(-np.linalg.norm(points, axis=1), kind="stable")[:top]
    ax = cloud(points, variables, axis_names=names, ax=axes(ax, (7.4, 5.6)))
    if variables is not None:
        ax.get_legend().remove()  # type: ignore[union-attr]  # each name says it
    _cross(ax)
    ax.margins(0.15)
    named = points.iloc[farthest]
    name_points(ax, named, named.index, color=palette.INK, fontsize=font_size(0.85))
    return ax


def loading_curves(
    loadings: ArrayLike, positions: ArrayLike | None = None, *, ax: Axes | None = None
) -> Axes:
    """Draw a curve per component, for variables that have an order.

    Parameters
    ----------
    loadings : DataFrame or array
        A row per variable and a column per component.
    positions : Series or array, optional
        Where each variable lies, such as its wavelength. By default, the row labels
        if those are numbers, or else 1, 2, 3 and so on.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> from pca_helpers import plots
    >>> ax = plots.loading_curves([[0.5, -0.7], [0.7, 0], [0.5, 0.7]], [850, 900, 950])
    """
    table = as_table(loadings, min_rows=1)
    name = getattr(table.rows if positions is None else positions, "name", None)
    if positions is None:
        positions = pd.to_numeric(table.rows, errors="coerce")
        if pd.isna(positions).any():
            positions = np.arange(1, len(table.rows) + 1)
    elif isinstance(positions, pd.Series):
        positions = align_rows(positions, loadings, "positions")
    places = np.asarray(positions)
    if len(places) != len(table.rows):
        raise ValueError(
            f"There are {len(places)} positions for {len(table.rows)} variables."
        )
    order = np.argsort(places, kind="stable")
    ax = axes(ax, (7, 3.4))
    looks = zip(
        table.values[order].T, cycle(palette.GROUP_COLORS), cycle(groups.LINE_STYLES)
    )
    curves = [
        ax.plot(places[order], curve, color=color, linestyle=dashes)[0]
        for curve, color, dashes in looks
    ]
    ax.axhline(0, color=palette.GREY, lw=0.6, zorder=0)
    ax.set(xlabel=literal(name or "variable"), ylabel="loading")
    names = map(literal, table.columns)
    legend_beside(ax, handles=curves, labels=names, title="component")
    return ax


def _arrows(
    ax: Axes, tips: Matrix, names: pd.Index, color: str = palette.INK, dashes: str = "-"
) -> None:
    look: dict[str, Any] = {"color": color, "lw": 1, "ls": dashes, "zorder": 3}
    look |= {"arrowstyle": "-|>", "mutation_scale": 10, "shrinkA": 0, "shrinkB": 0}
    for tip in tips:
        ax.add_artist(FancyArrowPatch((0, 0), tip, in_layout=False, **look))
    ax.update_datalim(1.15 * tips)
    name_points(ax, tips, names, arrows=True, color=color, fontsize=font_size(0.9))


def _cross(ax: Axes) -> None:
    for draw_axis in (ax.axhline, ax.axvline):
        draw_axis(0, color=palette.GREY, lw=0.5, zorder=0)


def _longest(tips: Matrix, top: int) -> list[int]:
    require_count("top", top, 1)
    lengths, angles = np.hypot(*tips.T), np.degrees(np.arctan2(tips[:, 1], tips[:, 0]))
    waiting = np.argsort(-np.round(lengths / lengths.max(), 12), kind="stable")
    if len(tips) <= CROWD * top:
        return waiting[:top].tolist()
    waiting = waiting[lengths[waiting] >= SHORTEST_PART * lengths.max()]
    chosen: list[int] = []
    while len(waiting) and len(chosen) < top:
        chosen.append(waiting[0])
        apart = np.abs((angles[waiting] - angles[waiting[0]] + 180) % 360 - 180)
        waiting = waiting[apart >= FEWEST_DEGREES_APART]
    return chosen


def _selection(drawn: int, count: int, top: int) -> str:
    if count > CROWD * top:
        return f" ({drawn} of {count:,} arrows, each the longest in its direction)"
    return f" (the {drawn} longest of {count:,} arrows)" if drawn < count else ""
