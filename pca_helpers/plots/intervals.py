"""Bootstrap intervals for weights and shares."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .. import palette
from .labels import short
from .style import axes
lazy from ..analyses.bootstrap import Bootstrap


def weight_intervals(
    result: Bootstrap, component: int = 1, *, top: int = 15, ax: Axes | None = None
) -> Axes:
    """Draw one component's `top` largest weights with their intervals.

    A hollow marker means that the interval includes zero.

    Parameters
    ----------
    result : Bootstrap
        What `bootstrap` returned.
    component : int, default 1
        Its number, counted from 1.
    top : int, default 15
        The most weights to draw.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> from pca_helpers import datasets, plots
    >>> result = ph.bootstrap(datasets.load_wine().data, 3, scale=True)
    >>> ax = plots.weight_intervals(result)
    """
    table = result.weight_table(component)
    largest = np.argsort(-table["weight"].abs().to_numpy().round(12), kind="stable")
    shown = table.iloc[largest[:top]]
    weight, low, high = shown.to_numpy().T
    places = np.arange(len(shown))
    unsure = (low <= 0) & (high >= 0)
    ax = axes(ax, (6.4, 1.3 + 0.27 * len(shown)))
    ax.hlines(places, low, high, np.where(unsure, palette.GREY, palette.BLUE).tolist())
    ax.plot(weight[~unsure], places[~unsure], "o", color=palette.BLUE)
    ax.plot(weight[unsure], places[unsure], "o", color=palette.GREY, mfc="white")
    ax.axvline(0, color=palette.INK, lw=0.6, zorder=0)
    ax.set_yticks(places, map(short, shown.index))
    ax.set_ylim(len(shown) - 0.4, -0.6)
    label = f"weight in PC{component}, with {_interval_name(result)}"
    if len(shown) < len(table):
        label += f"\nthe {len(shown)} largest of {len(table):,}"
    rivals = {j for tie in result.near_ties if component in tie for j in tie}
    if others := ", ".join(f"PC{j}" for j in sorted(rivals - {component})):
        label += f"\nnot stable: nearly tied with {others}"
    ax.set_xlabel(label)
    return ax


def share_intervals(result: Bootstrap, *, ax: Axes | None = None) -> Axes:
    """Draw each component's share with its interval, and shade the near-ties.

    Parameters
    ----------
    result : Bootstrap
        What `bootstrap` returned.
    ax : matplotlib.axes.Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The axes drawn on.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> from pca_helpers import datasets, plots
    >>> result = ph.bootstrap(datasets.load_wine().data, 3, scale=True)
    >>> ax = plots.share_intervals(result)
    """
    numbers = np.arange(1, len(result.shares) + 1)
    low, high = 100 * result.shares_low, 100 * result.shares_high
    ax = axes(ax, (6.4, 3.6))
    label = _interval_name(result)
    ax.vlines(numbers, low, high, palette.BLUE, lw=2, label=label)
    ax.plot(numbers, 100 * result.shares.to_numpy(), "o", color=palette.BLUE)
    for count, tie in enumerate(result.near_ties):  # runs that overlap shade deeper
        label = "" if count else "nearly tied"
        span = (tie[0] - 0.3, tie[-1] + 0.3)
        ax.axvspan(*span, color=palette.AMBER, alpha=0.2, lw=0, label=label)
    ax.xaxis.set_major_locator(MaxNLocator(16, integer=True, min_n_ticks=1))
    ax.set(xlabel="component", ylabel="share of total variance, %")
    ax.set(
        xlim=(0.5, len(numbers) + 0.5),
        ylim=(0, 1.1 * high.fillna(100 * result.shares).max()),
    )
    ax.legend(loc="upper right")
    return ax


def _interval_name(result: Bootstrap) -> str:
    if result.withheld:
        return "no interval: the rows are too dependent"
    return f"{100 * result.confidence:g}% interval"
