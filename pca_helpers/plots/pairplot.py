"""Every pair of columns, with a histogram of each column."""

import textwrap
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike, NDArray
lazy import matplotlib.pyplot as plt

from ..steps import Vector
from ..tables.inputs import as_table
from . import groups
from .groups import literal
from .thinning import visible_rows

MOST_COLUMNS = 12
# A prime, so that round measurements seldom fall on an edge and change with the units.
BINS = 17


def pairs(
    X: ArrayLike,
    color: ArrayLike | None = None,
    *,
    ax: NDArray[np.object_] | None = None,
) -> NDArray[np.object_]:
    """Draw a triangle of scatter plots with histograms on its diagonal.

    Parameters
    ----------
    X : DataFrame or array
        A row per case, and at most 12 columns.
    color : Series or array, optional
        A group for each row, matched by row label where both have them.
    ax : array of Axes, optional
        A square array, with a row and a column per column of X.

    Returns
    -------
    array of Axes
        The panels. Those above the diagonal are hidden.

    Examples
    --------
    >>> from pca_helpers import datasets, plots
    >>> iris = datasets.load_iris()
    >>> panels = plots.pairs(iris.data, iris.labels)
    """
    table = as_table(X)
    values, count = table.values, len(table.columns)
    if count > MOST_COLUMNS:
        raise ValueError(
            f"A pair plot of {count} columns is unreadable. "
            f"Choose at most {MOST_COLUMNS}."
        )
    colors = groups.row_labels(color, X, "color")
    split = groups.split(colors, len(values))
    if ax is None:
        side = min(2.4 + 1.1 * count, 9)
        figure = plt.figure(figsize=(side, side), layout="none")
        margins = {"left": 0.11, "bottom": 0.1, "right": 0.99, "top": 0.99}
        spacing = margins | {"wspace": 0.1, "hspace": 0.1}
        ax = figure.subplots(count, count, squeeze=False, gridspec_kw=spacing)
    names = [textwrap.fill(literal(name), 12) for name in table.columns]
    low, high = values.min(axis=0), values.max(axis=0)
    margin = 0.06 * np.where(high > low, high - low, 1)
    limits = np.column_stack([low - margin, high + margin])
    cells = 900 // count  # about one for each pixel of a panel
    for row, column in np.ndindex(count, count):
        panel = ax[row, column]
        if column > row:
            panel.set_visible(False)
            continue
        panel.set_xlim(limits[column])
        panel.locator_params(nbins=3)
        if row == column:
            _histograms(panel, values[:, column], split)
        else:
            points = values[:, [column, row]]
            thinned = [
                replace(group, rows=group.rows[visible_rows(points[group.rows], cells)])
                for group in split
            ]
            groups.draw_points(panel, points, thinned, 13 / count**0.9)
            panel.set_ylim(limits[row])
        _label_edges(panel, names, row, column)
    ax[0, 0].figure.align_xlabels(ax[-1])
    if colors is not None and count > 1:
        handles, labels = ax[1, 0].lines, [group.name for group in split]
        ax[0, 0].figure.legend(
            handles,
            labels,
            loc="upper right",
            markerscale=count / 2,
            fontsize="large",
            title=groups.title(colors),
            title_fontsize="large",
        )
    return ax


def _histograms(panel: Axes, column: Vector, split: list[groups.Group]) -> None:
    edges = np.histogram_bin_edges(column, BINS)
    for number, group in enumerate(split):
        counts, _ = np.histogram(column[group.rows], edges)
        panel.stairs(counts, edges, color=group.color, fill=True, alpha=0.25)
        dashes = groups.LINE_STYLES[number % len(groups.LINE_STYLES)]
        panel.stairs(counts, edges, color=group.color, linestyle=dashes)
    panel.set_yticks([])


def _label_edges(panel: Axes, names: list[str], row: int, column: int) -> None:
    size = 10 if len(names) <= 6 else 8
    panel.tick_params(labelsize=max(size - 1.5, 7.5), length=2)
    if row == len(names) - 1:
        panel.set_xlabel(names[column], fontsize=size)
        if len(names) > 6:  # level numbers would run into the next panel's
            panel.tick_params(axis="x", labelrotation=90)
    else:
        panel.set_xticks([])
    if column == 0:
        panel.set_ylabel(names[row] if row else "count", fontsize=size)
    else:
        panel.set_yticks([])
