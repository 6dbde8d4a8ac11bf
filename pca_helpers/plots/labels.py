"""Names beside points, placed so that they cover neither a point nor each other."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import PathCollection
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Bbox, IdentityTransform
from numpy.typing import ArrayLike, NDArray

from ..steps import Matrix, Vector
from .groups import literal

LONGEST_NAME = 28
# Where a label may go: how far from its point, in typographic points, and how far
# round from its preferred side, in degrees. Near and straight are best.
DISTANCES = (1.5, 4, 8, 12, 16, 21, 28, 36, 46, 58, 72, 90, 110, 135, 165, 200, 250)
ANGLES = (0, *(sign * angle for angle in range(12, 181, 12) for sign in (1, -1)))
LEADER_FROM = 8
DETOUR = 60  # how much further a label goes to keep off a line, or its leader off text
PADDING = np.array([1.5, 0.5])


def font_size(relative: float) -> float:
    """A size in points that follows the style's own."""
    return relative * float(rcParams["font.size"])


def short(name: object) -> str:
    """A user's label as plain text, with the middle of a long one left out."""
    text = " ".join(str(name).split())
    if len(text) > LONGEST_NAME:
        text = f"{text[: LONGEST_NAME - 11]}…{text[-10:]}"
    return literal(text)


def name_points(
    ax: Axes,
    points: ArrayLike,
    names: Iterable[object],
    *,
    arrows: bool = False,
    **look: Any,
) -> None:
    """Write a name beside each point. Earlier names get the better places.

    With `arrows`, the points are tips: their names are placed first, and all names
    keep off the shafts where they can.
    """
    placer = next((a for a in ax.artists if isinstance(a, _Placer)), None)
    if placer is None:
        ax.add_artist(placer := _Placer())
    points = np.asarray(points, dtype=float)
    for (x, y), name in zip(points, names, strict=True):
        text = ax.text(x, y, short(name), ha="center", va="center", **look)
        text.set(in_layout=False, zorder=5)
        text.set_bbox({"facecolor": "white", "alpha": 0.7, "lw": 0, "pad": 0.4})
        placer.labels.append((np.array([x, y]), text, arrows))
    placer.labels.sort(key=lambda label: not label[2])


class _Placer(Artist):
    """Moves the labels just before they are drawn, when the layout is final.

    So they stay clear whatever happens to the figure's size or the axes' limits. A
    label that is far from its point, or as near to another, gets a leader line. One
    for which there is no room is left out.
    """

    zorder = 4

    def __init__(self) -> None:
        super().__init__()
        self.labels: list[tuple[Vector, Text, bool]] = []
        self.leaders: list[Line2D] = []
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        ax = self.axes
        assert isinstance(ax, Axes)
        self.leaders = []
        if not self.labels:
            return
        pixel = float(np.asarray(renderer.points_to_pixels(1)))
        anchors = ax.transData.transform([point for point, *_ in self.labels])
        origin = ax.transData.transform((0, 0))
        tips = anchors[[is_tip for *_, is_tip in self.labels]]
        points, radius = _drawn_points(ax)
        marks = _Counts(np.vstack([points, anchors]), ax.bbox, pixel)
        rivals = {False: marks, True: _Counts(tips, ax.bbox, pixel)}
        # Boxes are rows of left, bottom, right, top. Lines are strings of tiny boxes.
        taken = np.empty((0, 4))
        lines = np.tile(np.linspace(origin, tips, 60).reshape(-1, 2), 2)
        lines = np.vstack([lines, *_limit_lines(ax)])
        for anchor, (_, text, is_tip) in zip(anchors, self.labels, strict=True):
            text.set_visible(True)
            half = np.divide(text.get_window_extent(renderer).size, 2) + pixel * PADDING
            reach = half + radius * pixel
            centres, gaps, costs = _candidates(anchor, anchor - origin, reach, pixel)
            boxes = np.hstack([centres - half, centres + half])
            free = _inside(boxes, ax.bbox) & (marks.near(boxes, radius) == 0)
            own = rivals[is_tip].near(np.tile(anchor, (1, 2)), 0)
            alone = rivals[is_tip].near(boxes, radius + gaps + 3) <= own
            free &= (alone | (gaps >= LEADER_FROM)) & ~_touches(boxes, taken)
            if not free.any() or not ax.bbox.contains(*anchor):
                text.set_visible(False)
                continue
            # Only the cheapest few are worth the test against every line.
            few = np.flatnonzero(free)[np.argsort(costs[free], kind="stable")[:150]]
            edges = np.clip(anchor, boxes[few, :2], boxes[few, 2:])
            leaders = np.tile(np.linspace(anchor, edges, 12, axis=1), 2)
            crossing = _touches(leaders.reshape(-1, 4), taken).reshape(len(few), -1)
            detours = crossing.any(axis=1) * 1 + _touches(boxes[few], lines)
            # Even with a leader, a name against another's tip is read as that one's.
            beside = rivals[True].near(boxes[few], radius + LEADER_FROM)
            detours += beside > is_tip * (gaps[few] < LEADER_FROM)
            best = np.argmin(costs[few] + DETOUR * detours)
            x, y = ax.transData.inverted().transform(centres[few[best]])
            text.set_position((x, y))
            taken = np.vstack([taken, boxes[few[best]]])
            if gaps[few[best]] >= LEADER_FROM:
                lines = np.vstack([lines, leaders[best]])
                leader = Line2D(*np.transpose([anchor, edges[best]]), lw=0.5, alpha=0.7)
                leader.set(color=text.get_color(), transform=IdentityTransform())
                leader.draw(renderer)
                self.leaders.append(leader)


class _Counts:
    """A summed-area table: how many points lie in a box, however many there are."""

    def __init__(self, points: Matrix, frame: Bbox, pixel: float) -> None:
        self.corner, self.pixel = frame.min, pixel
        self.size = np.ceil(np.divide(frame.size, pixel)).astype(int) + 1
        cells = (points[_inside(np.tile(points, 2), frame)] - self.corner) // pixel
        flat = np.ravel_multi_index(tuple(cells.astype(int).T), self.size)
        counts = np.bincount(flat, minlength=self.size.prod()).reshape(self.size)
        self.sums = np.pad(counts.cumsum(axis=0).cumsum(axis=1), (1, 0))

    def near(self, boxes: Matrix, margin: Vector | float) -> NDArray[np.intp]:
        """The points in each box, or within `margin` typographic points of it."""
        reach = np.reshape(margin, (-1, 1))
        low = (boxes[:, :2] - self.corner) / self.pixel - reach
        high = (boxes[:, 2:] - self.corner) / self.pixel + reach + 1
        (x0, y0), (x1, y1) = (
            np.clip(np.nan_to_num(end), 0, self.size).astype(int).T
            for end in (low, high)
        )
        sums = self.sums
        return sums[x1, y1] - sums[x0, y1] - sums[x1, y0] + sums[x0, y0]


def _drawn_points(ax: Axes) -> tuple[Matrix, float]:
    """Every marker's place on the page, and the largest one's radius in points."""
    places, widths = [np.empty((0, 2))], [2.0]
    for line in ax.lines:
        if line.get_marker() not in ("None", "none", "", " "):
            places.append(line.get_transform().transform(line.get_xydata()))
            widths.append(line.get_markersize())
    for dots in ax.collections:
        if isinstance(dots, PathCollection):
            places.append(dots.get_offset_transform().transform(dots.get_offsets()))
            widths.append(np.sqrt(dots.get_sizes().max(initial=0)))
    return np.vstack(places), max(widths) / 2


def _limit_lines(ax: Axes) -> list[Vector]:
    """The box of each dashed line that crosses the plot."""
    return [
        line.get_transform().transform(line.get_xydata()).ravel()
        for line in ax.lines
        if line.is_dashed() and line.get_transform() is not ax.transData
    ]


def _candidates(
    anchor: Vector, outwards: Vector, half: Vector, pixel: float
) -> tuple[Matrix, Vector, Vector]:
    """Centres for a label, each one's gap from the anchor in points, and its cost."""
    gaps, turns = (grid.ravel() for grid in np.meshgrid(DISTANCES, ANGLES))
    angles = np.arctan2(outwards[1], outwards[0]) + np.radians(turns)
    headings = np.column_stack([np.cos(angles), np.sin(angles)])
    # The box meets the heading with a side or a corner, never with its middle.
    clearance = half * np.clip(2 * headings, -1, 1)
    centres = anchor + clearance + (gaps * pixel)[:, None] * headings
    return centres, gaps, gaps + np.abs(turns) / 12


def _inside(boxes: Matrix, frame: Bbox) -> NDArray[np.bool_]:
    return np.all((boxes[:, :2] >= frame.min) & (boxes[:, 2:] <= frame.max), axis=1)


def _touches(boxes: Matrix, others: Matrix) -> NDArray[np.bool_]:
    left, bottom, right, top = boxes.T[:, :, None]
    across = (left < others[:, 2]) & (right > others[:, 0])
    return (across & (bottom < others[:, 3]) & (top > others[:, 1])).any(axis=1)
