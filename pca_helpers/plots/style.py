"""The book's look, and what every plot needs to start."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
lazy import matplotlib.pyplot as plt

from .. import palette
from . import screens

STYLE = [
    Path(__file__).with_name("book.mplstyle"),
    {"axes.prop_cycle": cycler(color=palette.GROUP_COLORS)},
]


def use_style() -> None:
    """Give all later Matplotlib figures the book's look, sharp in notebooks.

    Examples
    --------
    >>> from pca_helpers import plots
    >>> plots.use_style()
    """
    plt.style.use(STYLE)  # type: ignore[arg-type]
    if "ipykernel" in sys.modules:
        from matplotlib_inline.backend_inline import set_matplotlib_formats

        set_matplotlib_formats("retina")
        if folder := screens.site_folder():
            from IPython import get_ipython

            formatter = get_ipython().display_formatter.formatters["image/png"]
            formatter.for_type(Figure, partial(screens.publish, folder=folder))


def axes(ax: Axes | None, size: tuple[float, float] | None = None) -> Axes:
    """The caller's axes, or those of a new figure."""
    return plt.subplots(figsize=size, layout="constrained")[1] if ax is None else ax


def legend_beside(ax: Axes, **options: Any) -> None:
    """Put the legend to the right of the axes, where it covers no data."""
    ax.legend(loc="center left", bbox_to_anchor=(1.02, 0.5), **options)
