"""The evidence on how many components to keep."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .. import palette
from .style import axes
lazy from ..analyses.cross_validation import CrossValidation
lazy from ..analyses.parallel_analysis import ParallelAnalysis

SIZE = (6.4, 3.6)
FEWEST_SHOWN = 15


def parallel_analysis(result: ParallelAnalysis, *, ax: Axes | None = None) -> Axes:
    """Draw the scree beside what noise reaches. Kept components are filled in.

    Parameters
    ----------
    result : ParallelAnalysis
        What `parallel_analysis` returned.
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
    >>> result = ph.parallel_analysis(datasets.load_wine().data, scale=True)
    >>> ax = plots.parallel_analysis(result)
    """
    kept = result.n_components
    variances = result.variances.to_numpy()[: _how_many(kept)]
    numbers = np.arange(1, len(variances) + 1)
    given = ",\ngiven the earlier components" * (result.method == "revised")
    ax = axes(ax, SIZE)
    ax.plot(numbers, variances, "o-", color=palette.BLUE, mfc="white", label="the data")
    ax.plot(
        numbers,
        result.thresholds.to_numpy()[: len(numbers)],
        "--",
        marker="_",
        color=palette.ORANGE,
        label=f"{result.noise} noise, {100 * result.quantile:g}% point{given}",
    )
    ax.plot(
        numbers[:kept],
        variances[:kept],
        "o",
        color=palette.BLUE,
        label=f"supported: {kept}",
    )
    ax.set(xlabel="component", ylabel="variance")
    ax.set_ylim(0, 1.08 * ax.dataLim.ymax)
    return _finish(ax)


def cross_validation(
    result: CrossValidation, *, rows: bool = False, ax: Axes | None = None
) -> Axes:
    """Draw the error on hidden cells against the number of components.

    Parameters
    ----------
    result : CrossValidation
        What `cross_validate_components` returned.
    rows : bool, default False
        Whether to add the error on whole held-out rows, which can only fall.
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
    >>> result = ph.cross_validate_components(datasets.load_wine().data, scale=True)
    >>> ax = plots.cross_validation(result)
    """
    kept = result.n_components
    errors = result.errors.iloc[: _how_many(kept) + 1]
    ax = axes(ax, SIZE)
    ax.plot(errors, "o-", color=palette.BLUE, ms=4, label="hidden cells")
    if rows:
        naive = result.row_errors.iloc[: len(errors)]
        ax.plot(naive, "s--", color=palette.GREY, ms=4, label="held-out rows")
    ax.axhline(errors[0], color=palette.GREY, lw=0.8, linestyle=":")
    ring = {"color": palette.ORANGE, "ms": 12, "mew": 1.8}
    ax.plot(kept, errors[kept], "o", mfc="none", label=f"supported: {kept}", **ring)  # type: ignore[arg-type]
    # Too many components can make the error enormous, which would flatten the dip.
    top = min(1.1 * errors.max(), 2 * errors[0])
    beyond = errors.index[errors > top]
    if len(beyond):
        ax.plot(
            beyond,
            np.full(len(beyond), top),
            "^",
            color=palette.BLUE,
            clip_on=False,
            label="off the scale",
        )
    ax.set(xlabel="number of components", ylabel="squared error / variance")
    ax.set_ylim(-0.04 * top, top)
    return _finish(ax)


def _how_many(kept: int) -> int:
    return max(FEWEST_SHOWN, 2 * kept)


def _finish(ax: Axes) -> Axes:
    ax.xaxis.set_major_locator(MaxNLocator(16, integer=True, min_n_ticks=1))
    ax.legend(loc="best")
    return ax
