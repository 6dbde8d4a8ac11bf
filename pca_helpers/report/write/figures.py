"""The book's plots at a journal's column width, each with the call that redraws it.

Matplotlib is imported lazily, so that it loads while the tables are being written.
"""

import io
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
import pandas as pd
lazy import matplotlib.style
lazy from matplotlib.axes import Axes
lazy from matplotlib.backends.backend_agg import FigureCanvasAgg
lazy from matplotlib.figure import Figure
lazy from matplotlib.font_manager import fontManager
lazy from matplotlib.layout_engine import ConstrainedLayoutEngine
lazy from PIL import Image

from ... import plots
from ...names import axis_label
from ...steps import Vector
from ...widgets.cases import sample
from ..contents import Contents, ScoredContents
from ..rows import Placed
lazy from ...plots.labels import short
lazy from ...plots.style import STYLE

WIDTH = 85 / 25.4  # inches
LOW, MEDIUM, SQUARE = 2.4, 2.9, 3.4
PRINT_DPI = 300
MOST_POINTS, MOST_VECTOR_POINTS = 10_000, 1000
MOST_ARROWS = 12
MOST_NAMED_ROWS = 5
MOST_CURVES = 4
LEGEND_CHARACTERS = 50
COLUMN_STYLE = {
    "figure.constrained_layout.use": False,
    "axes.titley": 1,  # or each drawing would search for a place
    "font.size": 8,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "legend.fontsize": 7,
    "legend.title_fontsize": 7.5,
    "legend.columnspacing": 1,
    "legend.handletextpad": 0.4,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "text.hinting": "no_hinting",  # it gains nothing at print size, and takes time
    # Text stays text, so that it can be edited and any script has a font.
    "svg.fonttype": "none",
    "svg.hashsalt": "report",
}
# For the Chinese, Japanese and Korean that Matplotlib's own font lacks.
FURTHER_FONTS = (
    *("Noto Sans CJK JP", "Droid Sans Fallback"),  # Linux
    *("Arial Unicode MS", "Hiragino Sans"),  # macOS
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic"),  # Windows
)
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
# Matplotlib's settings and the warning filters belong to the whole process.
_SETTINGS = Lock()

Images = dict[str, bytes]


@dataclass(frozen=True)
class Plot:
    """A figure: its height in inches, what draws it, and the same as Python text."""

    name: str
    height: float
    draw: Callable[..., object]
    code: str


def plan(contents: Contents) -> Iterator[Plot]:
    """The figures that this report has."""
    analysis, fitted = contents.analysis, contents.fitted
    pca, variables, seed = (
        analysis.pca,
        analysis.variables,
        analysis.options.random_state,
    )
    shares = pca.explained_variance_ratio_
    draw: Callable[..., object]
    rows = _drawn_rows(fitted, seed)
    color = None if contents.color is None else contents.color.iloc[rows]
    if pca.n_components_ >= 2:
        draw = partial(plots.cloud, _plane(fitted, shares).iloc[rows], color)
        yield Plot("scores", MEDIUM, draw, "plots.scores(pca, X, color)")
        draw = partial(
            plots.biplot, pca, analysis.data.iloc[rows], color, top=MOST_ARROWS
        )
        yield Plot("biplot", SQUARE, draw, "plots.biplot(pca, X, color)")
        draw = partial(plots.correlation_circle, variables, top=MOST_ARROWS)  # type: ignore[arg-type]
        code = "plots.correlation_circle(ph.interpret(pca, X))"
        yield Plot("correlation-circle", SQUARE, draw, code)
    if (times := analysis.times) is not None:
        draw = partial(plots.scores_over_time, fitted.scores.iloc[:, :3], times)
        yield Plot("time", LOW, draw, "plots.scores_over_time(scores[:, :3], times)")
    if analysis.curve is not None or analysis.ordered:
        loadings, code = (
            variables.loadings.iloc[:, :MOST_CURVES],
            "loadings.iloc[:, :4]",
        )
        if (curve := analysis.curve) is not None:
            loadings = loadings.loc[curve.index]
            code += f".loc[{curve.index[0]!r} : {curve.index[-1]!r}]"
        draw = partial(_loading_curves, loadings, curve)
        yield Plot("loading-curves", LOW, draw, f"plots.loading_curves({code})")
    draw = partial(_evidence, plots.parallel_analysis, analysis.parallel)
    yield Plot("scree", LOW, draw, "plots.parallel_analysis(parallel)")
    if validation := analysis.cross_validation:
        draw = partial(_evidence, plots.cross_validation, validation)
        yield Plot("cross-validation", LOW, draw, "plots.cross_validation(validation)")
    if fitted.check is not None:
        draw = partial(_outlier_map, fitted, rows)
        yield Plot("outliers", MEDIUM, draw, "plots.outlier_map(check)")
    if new := contents.new:
        if pca.n_components_ >= 2:
            draw = partial(_among, fitted, new, shares, seed)
            yield Plot("new-scores", MEDIUM, draw, "plots.cloud(both, kinds)")
        yield from _new_outliers(new, seed)


def plan_scored(contents: ScoredContents) -> Iterator[Plot]:
    """The figures of rows placed in a saved model."""
    new, shares = contents.new, contents.model.shares
    rows = _drawn_rows(new, 0)
    color = None if contents.color is None else contents.color.iloc[rows]
    if len(shares) >= 2:
        draw = partial(plots.cloud, _plane(new, shares).iloc[rows], color)
        yield Plot("new-scores", MEDIUM, draw, "")
    yield from _new_outliers(new, 0)


def draw(
    planned: Iterator[Plot],
    take_pixels: Callable[[str, Image.Image], object] | None = None,
) -> Images:
    """Each figure as SVG, by name. `take_pixels` gets each name and its picture."""
    installed = {font.name for font in fontManager.ttflist}
    fonts = ["sans-serif", *(name for name in FURTHER_FONTS if name in installed)]
    style: Any = ["default", *STYLE, COLUMN_STYLE, {"font.family": fonts}]
    images = {}
    with _SETTINGS, matplotlib.style.context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        for plot in planned:
            figure = _laid_out(plot)
            if take_pixels:
                take_pixels(plot.name, _pixels(figure))
            images[plot.name] = _svg(figure)
    return images


def write_png(pixels: Image.Image, path: Path) -> None:
    pixels.save(path, "png", dpi=(PRINT_DPI, PRINT_DPI), compress_level=3)


def _laid_out(plot: Plot) -> Figure:
    """Left to `savefig`, the layout would be worked out again for each file."""
    layout = ConstrainedLayoutEngine()
    figure = Figure((WIDTH, plot.height), dpi=PRINT_DPI, layout=layout)
    FigureCanvasAgg(figure)
    ax = figure.add_subplot()
    plot.draw(ax=ax)
    _move_legend_below(figure, ax)
    if _n_points(ax) > MOST_VECTOR_POINTS:  # or the page would be slow to open
        for dots in (*ax.lines, *ax.collections):
            dots.set_rasterized(True)
    layout.execute(figure)
    figure.set_layout_engine(None)
    return figure


def _n_points(ax: Axes) -> int:
    dots = sum(np.size(dots.get_offsets()) // 2 for dots in ax.collections)
    return dots + sum(np.size(line.get_xdata()) for line in ax.lines)


def _svg(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="svg", metadata=NO_METADATA)
    return buffer.getvalue()


def _pixels(figure: Figure) -> Image.Image:
    canvas = figure.canvas  # the layout's, which has measured every text already
    assert isinstance(canvas, FigureCanvasAgg)
    canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def _drawn_rows(placed: Placed, random_state: int) -> np.ndarray:
    """A sample of a long table's rows, with those furthest out."""
    worst = placed.worst[:MOST_NAMED_ROWS]
    return sample(len(placed.data), MOST_POINTS, random_state, worst)


def _plane(placed: Placed, shares: Vector) -> pd.DataFrame:
    axes = [axis_label(j + 1, shares[j]) for j in range(2)]
    return placed.scores.iloc[:, :2].set_axis(axes, axis=1)


def _evidence(plot: Callable[..., Axes], result: object, ax: Axes) -> None:
    plot(result, ax=ax).locator_params("x", nbins=8)


def _loading_curves(loadings: pd.DataFrame, curve: pd.Series | None, ax: Axes) -> None:
    """Without a curve's positions, the columns are evenly spaced and named."""
    if curve is not None:
        plots.loading_curves(loadings, curve, ax=ax)
        return
    places = np.arange(len(loadings))
    plots.loading_curves(loadings, places, ax=ax)
    named = places[:: len(places) // 20 + 1]
    ax.set_xticks(named, map(short, loadings.index[named]), rotation=90)


def _new_outliers(new: Placed, random_state: int) -> Iterator[Plot]:
    if new.check is not None:
        rows = _drawn_rows(new, random_state)
        draw = partial(_outlier_map, new, rows)
        yield Plot("new-outliers", MEDIUM, draw, "plots.outlier_map(placed.check)")


def _outlier_map(placed: Placed, rows: np.ndarray, ax: Axes) -> None:
    check = placed.check
    assert check is not None
    names = placed.names(rows, brief=True)
    per_row = {
        name: pd.Series(np.asarray(values)[rows], names)
        if isinstance(values, pd.Series)
        else values[rows]
        for name in (field.name for field in fields(check))
        if isinstance(values := getattr(check, name), pd.Series | np.ndarray)
    }
    plots.outlier_map(replace(check, **per_row), top=MOST_NAMED_ROWS, ax=ax)


def _among(
    fitted: Placed, new: Placed, shares: Vector, random_state: int, ax: Axes
) -> None:
    parts = [
        _plane(p, shares).iloc[_drawn_rows(p, random_state)] for p in (fitted, new)
    ]
    kinds = np.repeat(["fitted rows", "new rows"], [len(part) for part in parts])
    plots.cloud(pd.concat(parts, ignore_index=True), kinds, ax=ax)


def _move_legend_below(figure: Figure, ax: Axes) -> None:
    """Beside the axes, a legend would take half of the width."""
    if not (legend := ax.get_legend()) or not legend.get_texts():
        return
    labels = [text.get_text() for text in legend.get_texts()]
    title = legend.get_title().get_text()
    widths = [len(label) + 6 for label in labels]
    in_one_line = sum(widths) <= LEGEND_CHARACTERS
    columns = len(labels) if in_one_line else max(1, LEGEND_CHARACTERS // max(widths))
    lines = -(-len(labels) // columns) + bool(title)
    figure.set_figheight(figure.get_figheight() + 0.15 * (lines - 1))
    figure.legend(
        [handle for handle in legend.legend_handles if handle is not None],
        labels,
        title=title or None,
        loc="outside lower center",
        ncols=columns,
    )
    legend.remove()
