"""Rows of a table that are really square pictures."""

from collections.abc import Mapping
from math import isqrt

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..steps import Matrix
from .groups import literal
from .style import axes


def tiled(rows: ArrayLike) -> Matrix:
    """Fold each row into a square picture, and set the pictures side by side.

    Parameters
    ----------
    rows : DataFrame or array
        A picture in each row, line after line.

    Returns
    -------
    ndarray
        One wide picture.

    Examples
    --------
    >>> from pca_helpers import plots
    >>> plots.tiled([[1, 2, 3, 4], [5, 6, 7, 8]])
    array([[1., 2., 5., 6.],
           [3., 4., 7., 8.]])
    """
    pixels = np.atleast_2d(np.asarray(rows, dtype=float))
    side = isqrt(pixels.shape[1])
    if side**2 != pixels.shape[1]:
        raise ValueError(f"{pixels.shape[1]} pixels do not make a square picture.")
    return np.hstack(list(pixels.reshape(-1, side, side)))


def images(
    strips: Mapping[str, ArrayLike],
    limits: tuple[float, float] = (0, 1),
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw named strips of square pictures.

    Parameters
    ----------
    strips : dict
        For each strip's name, its pictures as rows. All strips have as many.
    limits : pair of float, default (0, 1)
        The values shown as black and as white.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> from pca_helpers import datasets, plots
    >>> ax = plots.images({"digits": datasets.load_mnist().data[:8]})
    """
    sheet = np.vstack([tiled(rows) for rows in strips.values()])
    height, width = sheet.shape
    ax = axes(ax, (7.2, 0.2 + 6.2 * height / width))
    ax.imshow(sheet, cmap="gray", vmin=limits[0], vmax=limits[1])
    middles = (np.arange(len(strips)) + 0.5) * height / len(strips)
    ax.set_yticks(middles, map(literal, strips))
    ax.set_xticks([])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax
