"""Split rows into labelled groups, each with a colour and a marker."""

from dataclasses import dataclass
from itertools import cycle
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import special
lazy from matplotlib.axes import Axes
lazy from matplotlib.lines import Line2D
lazy from matplotlib.patches import Ellipse

from .. import palette, steps
from ..steps import Matrix
from ..tables.categories import category_codes
from ..tables.labels import align_rows

EllipseKind = Literal["data", "mean"]

MOST_GROUPS = 20
SHAPES = (*palette.GROUP_MARKERS, "X", "*", "<", ">")
LINE_STYLES = ("-", "--", ":", "-.")
ELLIPSES: dict[EllipseKind, str] = {
    "data": "95% data ellipse",
    "mean": "95% ellipse of the mean",
}


@dataclass(frozen=True)
class Group:
    name: str
    rows: NDArray[np.intp]
    color: str
    marker: str


def row_labels(labels: ArrayLike | None, X: object, name: str) -> pd.Series | None:
    """`one_each`, for labels that may not have been given."""
    return None if labels is None else one_each(labels, X, name)


def one_each(labels: ArrayLike, X: object, name: str) -> pd.Series:
    """A label for each row of X, in its order: matched by row label, or refused."""
    if isinstance(labels, str):
        raise ValueError(f"{name} must hold a label for each row, not {labels!r}.")
    aligned = align_rows(labels, X, name)
    if aligned.ndim == 2 and aligned.shape[1] != 1:
        raise ValueError(f"{name} must hold one label for each row, as a column does.")
    return aligned.squeeze(axis=1) if aligned.ndim == 2 else aligned


def literal(label: object) -> str:
    """A user's label, escaped so that Matplotlib does not read it as maths."""
    return str(label).replace("$", r"\$")


def title(labels: pd.Series) -> str:
    """What a legend calls these labels."""
    return literal("group" if labels.name is None else labels.name)


def is_measurement(labels: pd.Series | None) -> bool:
    """Whether these are numbers, and too many to be the names of groups."""
    if labels is None:
        return False
    return labels.dtype.kind in "iuf" and labels.nunique() > MOST_GROUPS


def split(labels: pd.Series | None, n_rows: int, name: str = "color") -> list[Group]:
    """One group per distinct label, in sorted order. No labels make one group."""
    if labels is None:
        return [Group("", np.arange(n_rows), palette.BLUE, "o")]
    if len(labels) != n_rows:
        raise ValueError(f"{name} has {len(labels)} labels for {n_rows} rows.")
    codes, levels = category_codes(pd.Series(labels))
    members = {i: literal(level) for i, level in enumerate(levels)}
    members |= {-1: "missing"} if np.any(codes < 0) else {}
    most, shapes = MOST_GROUPS, cycle(palette.GROUP_MARKERS)
    if name == "marker":
        most, shapes = len(SHAPES), cycle(SHAPES)
    if len(members) > most:
        raise ValueError(
            f"{name} has {len(members)} distinct labels, and a legend can tell "
            f"{most} apart. Merge some of them."
        )
    looks = zip(members.items(), cycle(palette.GROUP_COLORS), shapes, strict=False)
    return [
        Group(level, np.flatnonzero(codes == code), color, marker)
        for (code, level), color, marker in looks
    ]


def crossed(colors: list[Group], shapes: list[Group]) -> list[Group]:
    """A group for each pair of a colour and a shape that some row has."""
    return [
        Group(f"{color.name}, {shape.name}", rows, color.color, shape.marker)
        for color in colors
        for shape in shapes
        if len(rows := color.rows[np.isin(color.rows, shape.rows, kind="table")])
    ]


def draw_points(
    ax: Axes, points: Matrix, groups: list[Group], size: float
) -> list[Line2D]:
    """Draw each group's rows of a two- or three-column array."""
    # Lines without the line: Matplotlib stamps these far faster than a scatter.
    return [
        ax.plot(
            *points[group.rows].T,
            linestyle="",
            marker=group.marker,
            markersize=size,
            markeredgewidth=0,
            color=group.color,
            alpha=0.7,
            label=group.name,
        )[0]
        for group in groups
    ]


def ellipse_radius(kind: EllipseKind, n: int) -> float:
    """The Mahalanobis radius of a 95% ellipse for a group of n cases, 3 or more."""
    if kind == "data":  # as R's car and ggplot2 draw it for normal data
        return float(np.sqrt(2 * special.fdtri(2, n - 1, 0.95)))
    hotelling = 2 * (n - 1) / (n - 2) * special.fdtri(2, n - 2, 0.95)
    return float(np.sqrt(hotelling / n))


def draw_ellipse(ax: Axes, points: Matrix, kind: EllipseKind, color: str) -> None:
    """Draw one group's ellipse. Fewer than three cases have none."""
    if len(points) < 3:
        return
    variances, W = steps.eigenpairs(steps.covariance(steps.center(points)))
    width, height = 2 * ellipse_radius(kind, len(points)) * np.sqrt(abs(variances))
    angle = np.degrees(np.arctan2(W[1, 0], W[0, 0]))
    ellipse = Ellipse(tuple(points.mean(axis=0)), width, height, angle=angle)
    # A mean's ellipse lies among its points, where their own colour would not show.
    edge, inside = (palette.INK, (color, 0.5)) if kind == "mean" else (color, "none")
    ellipse.set(edgecolor=edge, facecolor=inside, linewidth=1.2, zorder=2.5)
    ax.add_patch(ellipse)
