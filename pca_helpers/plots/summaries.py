"""Pictures of a fit: covariances, shares of variance and weights."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from .. import palette
from ..display import rounded
from .groups import literal
from .labels import font_size
from .style import axes

MOST_PRINTED_COLUMNS = 12
MOST_NAMED_ROWS = 40


def covariance(
    S: ArrayLike, *, label: str | None = None, ax: Axes | None = None
) -> Axes:
    """Draw a covariance or correlation matrix as a heat map.

    Parameters
    ----------
    S : DataFrame or array
        The matrix.
    label : str, optional
        The colour bar's name. By default "correlation" if the diagonal is all 1, and
        otherwise "covariance".
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> X = ph.datasets.load_iris().data
    >>> ax = ph.plots.covariance(X.corr())
    """
    table = pd.DataFrame(S)
    if label is None:
        label = "correlation" if np.allclose(np.diag(table), 1) else "covariance"
    side = float(np.clip(2.6 + 0.4 * len(table), 4, 7.5))
    return _heat_map(table, label, axes(ax, (side + 0.9, side)))


def weights(W: ArrayLike, *, label: str = "weight", ax: Axes | None = None) -> Axes:
    """Draw a table of weights or loadings as a heat map.

    Parameters
    ----------
    W : DataFrame or array
        A row per variable and a column per component, such as `pca.weights()`.
    label : str, default "weight"
        The colour bar's name.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> X = ph.datasets.load_iris().data
    >>> ax = ph.plots.weights(ph.PCA(2).fit(X).weights())
    """
    table = pd.DataFrame(W)
    height = float(np.clip(1 + 0.3 * len(table), 2.4, 7.5))
    width = min(3.2 + 0.8 * table.shape[1], 8)
    return _heat_map(table, label, axes(ax, (width, height)))


def explained_variance(
    result: BaseEstimator | ArrayLike, *, ax: Axes | None = None
) -> Axes:
    """Draw a scree plot: each component's share, and their running total.

    Parameters
    ----------
    result : fitted PCA or array
        A fit, ours or scikit-learn's, or the shares themselves as fractions.
    ax : Axes, optional
        Where to draw. By default, a new figure.

    Returns
    -------
    Axes
        The axes drawn on.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> X = ph.datasets.load_iris().data
    >>> ax = ph.plots.explained_variance(ph.PCA().fit(X))
    """
    percent = 100 * np.asarray(getattr(result, "explained_variance_ratio_", result))
    numbers = np.arange(1, len(percent) + 1)
    ax = axes(ax, (6.4, 3.6))
    bars = ax.bar(numbers, percent, color=palette.BLUE, label="this component")
    ax.plot(numbers, percent.cumsum(), "o-", color=palette.ORANGE, label="cumulative")
    if len(percent) <= MOST_PRINTED_COLUMNS:
        labels = [f"{share:.1f}" for share in percent]
        # The first bar ends where the running total starts, so its label goes inside.
        ax.bar_label(bars, ["", *labels[1:]], padding=2, fontsize=font_size(0.9))
        ax.text(
            1,
            percent[0] / 2,
            labels[0],
            color="white",
            ha="center",
            fontsize=font_size(0.9),
        )
    ax.xaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
    ax.set(xlabel="component", ylabel="share of total variance, %", ylim=(0, 105))
    ax.set_xlim(0.4, len(percent) + 0.6)
    ax.legend(loc="center right", title="share", alignment="left")
    return ax


def _heat_map(table: pd.DataFrame, quantity: str, ax: Axes) -> Axes:
    values = table.to_numpy(dtype=float)
    reach = np.abs(values).max()
    image = ax.imshow(values, cmap="RdBu_r", vmin=-reach, vmax=reach, aspect="auto")
    bar = ax.figure.colorbar(image, ax=ax, label=quantity, shrink=0.8)
    if values.min() >= 0 and reach:
        bar.ax.set_ylim(0, reach)
    if len(table) <= MOST_NAMED_ROWS:
        ax.set_yticks(range(len(table)), map(literal, table.index))
    if table.shape[1] <= MOST_NAMED_ROWS:
        names = [literal(name) for name in table.columns]
        slant: dict[str, Any] = {}
        if max(map(len, names)) > 4:
            slant = {"rotation": 50, "ha": "right", "rotation_mode": "anchor"}
        ax.set_xticks(range(len(names)), names, **slant)
    ax.tick_params(length=0, labelsize=font_size(0.9 if len(table) <= 20 else 0.8))
    ax.spines[:].set_visible(False)
    if table.shape[1] <= MOST_PRINTED_COLUMNS and len(table) <= MOST_NAMED_ROWS:
        for (row, column), value in np.ndenumerate(values):
            text = f"{rounded(value, 2):.2f}" if 0.1 < reach < 100 else f"{value:.2g}"
            ink = "white" if abs(value) > 0.6 * reach else palette.INK
            size = font_size(0.85)
            ax.text(column, row, text, color=ink, ha="center", va="center", size=size)
    return ax
