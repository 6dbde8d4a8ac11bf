"""Unusual rows: where they lie, when they came and which variables made them so."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import StrMethodFormatter
from numpy.typing import ArrayLike, NDArray

from .. import palette
from ..steps import Vector
from . import groups
from .labels import font_size, name_points, short
from .style import axes, legend_beside
lazy from ..analyses.outliers.check import OutlierCheck

TITLES = {"t2": "T², distance within the model", "q": "Q, distance from the model"}
LIMIT_LOOK: dict[str, Any] = {"color": palette.INK, "linestyle": "--", "lw": 1}
# An axis turns logarithmic when a row lies this many times beyond the limit.
FAR_BEYOND = 8


def outlier_map(
    check: OutlierCheck,
    color: ArrayLike | None = None,
    *,
    top: int = 5,
    ax: Axes | None = None,
) -> Axes:
    """Draw each row's T² and Q, the limits that flagged it, and the worst rows' names.

    Parameters
    ----------
    check : OutlierCheck
        From `OutlierDetector.check`.
    color : Series or array, optional
        A group label for each row. Without it, flagged rows stand out.
    top : int, default 5
        How many of the worst rows to name.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        The plot. An axis is logarithmic, and says so, if a row lies far out on it.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> from pca_helpers import plots
    >>> wine = ph.datasets.load_wine().data
    >>> ax = plots.outlier_map(ph.OutlierDetector(3, scale=True).fit(wine).check(wine))
    """
    points = np.column_stack([check.t2, check.q])
    ax = axes(ax, (7, 4.4))
    split = _by_flag(check.flagged.to_numpy())
    if (labels := groups.row_labels(color, check.q, "color")) is not None:
        split = groups.split(labels, len(points))
    size = float(np.clip(22 / len(points) ** 0.28, 2.5, 6))
    handles = groups.draw_points(ax, points, split, size)
    names = [group.name for group in split]
    lines = [("limits", check.limits, "--")]
    lines += [("training rows' limits", check.training_limits, ":")] * check.mixed
    for name, limits, dashes in lines:
        look: Any = LIMIT_LOOK | {"linestyle": dashes}
        handles.append(ax.axvline(limits.t2, **look))
        ax.axhline(limits.q, **look)
        names.append(name)
    ax.set(xlabel=TITLES["t2"], ylabel=TITLES["q"])
    _fit_axis(ax, "x", points[:, 0], check.row_limits("t2").max())
    _fit_axis(ax, "y", points[:, 1], check.row_limits("q").max())
    worst = check.table(top)
    name_points(
        ax, worst[["T²", "Q"]], worst.index, color=palette.INK, fontsize=font_size(0.9)
    )
    title = None if labels is None else groups.title(labels)
    legend_beside(ax, handles=handles, labels=names, markerscale=6 / size, title=title)
    return ax


def control_chart(
    check: OutlierCheck,
    statistic: str = "q",
    *,
    log: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw "q" or "t2" row by row, in the table's order, against its limit.

    Parameters
    ----------
    check : OutlierCheck
        From `OutlierDetector.check`.
    statistic : {"q", "t2"}, default "q"
        Which distance to draw.
    log : bool, optional
        Whether the axis is logarithmic. By default it is if a row lies far out.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        The chart.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> from pca_helpers import datasets, plots
    >>> plant = ph.OutlierDetector(9, scale=True)
    >>> plant = plant.fit(datasets.load_tennessee_eastman("training").data)
    >>> faulty = datasets.load_tennessee_eastman("fault 4").data
    >>> ax = plots.control_chart(plant.check(faulty))
    """
    limit, series = check.row_limits(statistic), getattr(check, statistic)
    values, index = series.to_numpy(), series.index
    in_order = index.dtype.kind in "iufM" and index.is_monotonic_increasing
    places = index if in_order else np.arange(len(index))
    over = values > limit
    ax = axes(ax, (7.4, 2.8))
    ax.plot(places, values, color=palette.BLUE, lw=0.7)
    label = f"over: {over.mean():.1%}"
    ax.plot(places[over], values[over], "^", color=palette.ORANGE, ms=3, label=label)
    if check.mixed:
        ax.step(places, limit, where="mid", label="limit", **LIMIT_LOOK)
    else:
        ax.axhline(limit[0], label="limit", **LIMIT_LOOK)
    ax.set_xlabel(short(index.name) if in_order and index.name else "row")
    ax.set_ylabel(TITLES[statistic].replace(", ", ",\n"))
    _fit_axis(ax, "y", values, limit.max(), log)
    legend_beside(ax, markerscale=2)
    return ax


def contributions(
    contributions: pd.DataFrame | pd.Series, *, top: int = 10, ax: Axes | None = None
) -> Axes:
    """Draw the variables that add most to one row's statistic, or to several rows'.

    Parameters
    ----------
    contributions : DataFrame or Series
        From `OutlierDetector.contributions`. Several rows are averaged.
    top : int, default 10
        How many variables to show.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        A bar for each variable's share.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> from pca_helpers import plots
    >>> states = ph.datasets.load_usarrests().data
    >>> parts = ph.OutlierDetector(2, scale=True).fit(states).contributions(states)
    >>> ax = plots.contributions(parts.loc["Alaska"])
    """
    parts = abs(contributions) if contributions.ndim == 1 else abs(contributions).mean()
    if not parts.sum() > 0:
        raise ValueError("There is nothing to draw: no rows, or a statistic of zero.")
    percent = (100 * parts / parts.sum()).nlargest(top)
    ax = axes(ax, (6.4, 1.2 + 0.27 * len(percent)))
    bars = ax.barh(range(len(percent)), percent, color=palette.BLUE)
    ax.bar_label(bars, fmt="%.0f", padding=3, fontsize=font_size(0.9))
    ax.set_yticks(range(len(percent)), map(short, percent.index))
    ax.set_ylim(len(percent) - 0.4, -0.6)
    ax.margins(x=0.08)
    ax.set_xlabel(f"share of {short(parts.index.name or 'the statistic')}, %")
    return ax


def _by_flag(flagged: NDArray[np.bool_]) -> list[groups.Group]:
    return [
        groups.Group("within limits", np.flatnonzero(~flagged), palette.BLUE, "o"),
        groups.Group("flagged", np.flatnonzero(flagged), palette.ORANGE, "^"),
    ]


def _fit_axis(
    ax: Axes, axis: str, values: Vector, limit: float, log: bool | None = None
) -> None:
    largest = max(values.max(), limit)
    if largest > FAR_BEYOND * limit if log is None else log:
        ax.set(**{f"{axis}scale": "log"})
        line = ax.xaxis if axis == "x" else ax.yaxis
        line.set_major_formatter(StrMethodFormatter("{x:g}"))
        line.set_label_text(f"{line.get_label_text()} (log)")
        ends = (float(values[values > 0].min(initial=limit)) / 1.5, 2 * largest)
    else:
        ends = (-0.02 * largest, 1.1 * largest)
    ax.set(**{f"{axis}lim": ends})
