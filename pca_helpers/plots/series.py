"""Scores against time."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from numpy.typing import ArrayLike

from .. import palette
from ..names import component_names
from ..tables.inputs import as_table
from ..tables.labels import align_rows
from .groups import literal
from .style import axes


def scores_over_time(
    scores: ArrayLike, times: ArrayLike, *, ax: Axes | None = None
) -> Axes:
    """Draw each component's scores against time, one under another on one scale.

    Parameters
    ----------
    scores : DataFrame or array
        A row per time, and a column per component.
    times : Series or array
        Each row's date or year, in any order. A Series is matched by its labels.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        Each component's name marks its zero line.

    Examples
    --------
    >>> from pca_helpers import plots
    >>> ax = plots.scores_over_time([[2, 0], [-1, 1], [-1, -1]], [2021, 2022, 2023])
    >>> [label.get_text() for label in ax.get_yticklabels()]
    ['PC1', 'PC2']
    """
    table, when = as_table(scores), align_rows(times, scores, "times")
    names = component_names(table.values.shape[1])
    if isinstance(scores, pd.DataFrame):
        names = [literal(name) for name in table.columns]
    order = when.argsort().to_numpy()
    values = table.values[order]
    gap = 0.05 * np.ptp(values)
    drops = values.max(axis=0)[1:] - values.min(axis=0)[:-1] + gap
    zeros = -np.cumsum([0, *drops])
    ax = axes(ax, (7, 4))
    for series, zero in zip(values.T, zeros, strict=True):
        ax.axhline(zero, color=palette.GREY, lw=0.5)
        ax.plot(when.iloc[order], series + zero, color=palette.BLUE, lw=0.6)
    if when.dtype.kind == "M":
        ticks = AutoDateLocator(minticks=3, maxticks=7)
        ax.xaxis.set(major_locator=ticks, major_formatter=ConciseDateFormatter(ticks))
    ax.set_yticks(zeros, names)
    ax.set(xlabel=literal(when.name or "time"), ylabel="score, about each zero line")
    return ax
