"""Figures of one cloud of points, in two or three dimensions."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .. import steps
from ..numerics.rounding import is_constant
from ..steps import Matrix
from ..tables.arguments import require_choice, require_flag
from ..tables.inputs import Table, as_table
from ..tables.labels import TableLike, is_numbering
from . import cases
from .markup import Widget
lazy from ..plots.groups import one_each
lazy from .labels import as_label, require_groups

MOST_DRAGGED = 150  # among more, one point has too little pull to see
MOST_FLAT = 500
MOST_ROTATED = 2000
SPREAD_LIMITS = (1e-100, 1e100)  # variances, and their products, must fit a float


def turn_line(X: TableLike, *, random_state: cases.Seed = 0) -> Widget:
    """Turn a line through two columns, and watch the variance it keeps and loses.

    Parameters
    ----------
    X : array or DataFrame
        A table of two columns. Of more than 500 rows, a sample is drawn.
    random_state : int, Generator or None, default 0
        Seeds the sample of a long table.

    Returns
    -------
    Widget
        The figure. Make it the last line of a notebook cell.

    Examples
    --------
    >>> from pca_helpers import widgets
    >>> widgets.turn_line([[1, 2], [2, 1], [3, 5], [6, 4]])
    Interactive figure: turn a line through 4 points (x, y)
    """
    table = _cloud(X, 2)
    centered = steps.center(table.values)
    rows = cases.sample(len(centered), MOST_FLAT, random_state)
    return Widget(
        "turn-line",
        f"turn a line through {_points(table)}",
        f"A line through the mean of {_points(table)}, with each point's shadow on "
        "it. The variance kept and the variance lost have a fixed sum.",
        {**_axes(table), **_fit(centered), "points": cases.shortened(centered[rows])},
        _note("Centred, not scaled.", len(rows), len(centered)),
    )


def drag_points(X: TableLike, *, random_state: cases.Seed = 0) -> Widget:
    """Drag the rows of two columns: mean, covariance, components and scores follow.

    Parameters
    ----------
    X : array or DataFrame
        A table of two columns. Of more than 150 rows, a sample is drawn.
    random_state : int, Generator or None, default 0
        Seeds the sample of a long table.

    Returns
    -------
    Widget
        The figure. Make it the last line of a notebook cell.

    Examples
    --------
    >>> from pca_helpers import widgets
    >>> widgets.drag_points([[1, 2], [2, 1], [3, 5], [6, 4]])
    Interactive figure: drag any of 4 points (x, y)
    """
    table = _cloud(X, 2)
    n_rows = len(table.values)
    rows = cases.sample(n_rows, MOST_DRAGGED, random_state)
    note = "Centred, not scaled. Each arrow is two standard deviations long."
    if len(rows) < n_rows:
        note += (
            f" The picture and its numbers are of {len(rows)} rows, "
            f"taken at random from {n_rows:,}."
        )
    return Widget(
        "drag-points",
        f"drag any of {_points(table)}",
        f"A cloud of {_points(table)} with its mean and principal components, "
        "which follow when a point moves.",
        {
            "columns": list(table.columns),
            "points": table.values[rows],
            "names": [str(name) for name in table.rows[rows]],
        },
        note,
    )


def six_steps(
    X: TableLike, *, scale: bool = False, random_state: cases.Seed = 0
) -> Widget:
    """Step through PCA on two columns, from centring to explained variance.

    Parameters
    ----------
    X : array or DataFrame
        A table of two columns. Of more than 500 rows, a sample is drawn.
    scale : bool, default False
        Whether step 1 standardises the columns, or only centres them.
    random_state : int, Generator or None, default 0
        Seeds the sample of a long table.

    Returns
    -------
    Widget
        The figure. Make it the last line of a notebook cell.

    Examples
    --------
    >>> from pca_helpers import widgets
    >>> widgets.six_steps([[1, 2], [2, 1], [3, 5], [6, 4]])
    Interactive figure: the six steps on 4 points (x, y)
    """
    require_flag("scale", scale)
    table = _cloud(X, 2)
    for name, column in zip(table.columns, table.values.T, strict=True):
        span = np.ptp(column)
        is_flat = is_constant(span, np.abs(column).max()) or span < SPREAD_LIMITS[0]
        if scale and is_flat:
            raise ValueError(f"Column {name!r} has no spread to standardise.")
    Z = (steps.standardize if scale else steps.center)(table.values)
    prepared = "standardised" if scale else "centred"
    rows = cases.sample(len(Z), MOST_FLAT, random_state)
    return Widget(
        "six-steps",
        f"the six steps on {_points(table)}",
        f"A cloud of {_points(table)} is {prepared}, its covariance matrix and "
        "eigenvectors are found, and it is projected on to the first of them.",
        {
            **_axes(table),
            **_fit(Z),
            "scale": scale,
            "deviations": table.values.std(axis=0, ddof=1),
            "points": cases.shortened(Z[rows]),
        },
        _note("", len(rows), len(Z)),
    )


def rotate_cloud(
    X: TableLike,
    color: ArrayLike | None = None,
    *,
    ddof: int = 1,
    random_state: cases.Seed = 0,
) -> Widget:
    """Rotate three columns, then swing round to face their principal plane.

    Parameters
    ----------
    X : array or DataFrame
        A table of three columns. Of more than 2,000 rows, a sample is drawn.
    color : Series or array, optional
        A group label for each row, or a number to shade by. A Series is matched to
        `X` by its row labels.
    ddof : {1, 0}, default 1
        Variances are divided by the number of rows less this.
    random_state : int, Generator or None, default 0
        Seeds the sample of a long table.

    Returns
    -------
    Widget
        The figure. Make it the last line of a notebook cell.

    Examples
    --------
    >>> from pca_helpers import widgets
    >>> widgets.rotate_cloud([[1, 2, 0], [2, 1, 1], [3, 5, 1], [6, 4, 3]])
    Interactive figure: rotate 4 points (x, y, z)
    """
    table = _cloud(X, 3)
    centered = steps.center(table.values)
    require_choice("ddof", ddof, (0, 1))
    labels = [] if color is None else [as_label(one_each(color, X, "color"))]
    for label in labels:
        require_groups(label, "color")
    keep = [row for label in labels for row in label.some_of_each()]
    rows = cases.sample(len(centered), MOST_ROTATED, random_state, keep)
    return Widget(
        "rotate-cloud",
        f"rotate {_points(table)}",
        f"A cloud of {_points(table)} in three dimensions. It looks widest when "
        "seen square on to the plane of its first two principal components.",
        {
            **_axes(table),
            **_fit(centered, ddof),
            "points": cases.shortened(centered[rows], 4),
            "labels": [label.for_page(rows) for label in labels],
            "color": 0,
        },
        _note(
            "Centred, not scaled." + " Variances divide by n." * (ddof == 0),
            len(rows),
            len(centered),
        ),
    )


def _cloud(X: TableLike, n_columns: int) -> Table:
    """A checked table whose columns all have names."""
    table = as_table(X)
    if len(table.columns) != n_columns:
        raise ValueError(
            f"This figure needs {n_columns} columns, not {len(table.columns)}."
        )
    values = np.asfortranarray(table.values)  # sums down columns run much faster
    spread = np.ptp(values, axis=0).max()
    if spread == 0:
        raise ValueError("Every row is the same, so there is no cloud to draw.")
    if not SPREAD_LIMITS[0] <= spread <= SPREAD_LIMITS[1]:
        raise ValueError(f"A spread of {spread:.3g} cannot be drawn. Change the units.")
    names = (
        "xyz"[:n_columns] if is_numbering(table.columns) else map(str, table.columns)
    )
    return Table(values, table.rows, pd.Index(list(names)))


def _axes(table: Table) -> dict[str, Any]:
    return {"columns": list(table.columns), "mean": table.values.mean(axis=0)}


def _fit(centered: Matrix, ddof: int = 1) -> dict[str, Any]:
    S = steps.covariance(centered, ddof)
    variances, W = steps.eigenpairs(S)
    variances = variances.clip(min=0)
    return {
        "covariance": S,
        "variances": variances,
        "shares": steps.variance_shares(variances),
        "directions": W.T,
    }


def _points(table: Table) -> str:
    return f"{len(table.values):,} points ({', '.join(table.columns)})"


def _note(preparation: str, n_drawn: int, n_rows: int) -> str:
    if n_drawn == n_rows:
        return preparation
    return (
        f"{preparation} A sample of {n_drawn:,} rows is drawn; "
        f"the numbers are of all {n_rows:,}."
    ).strip()
