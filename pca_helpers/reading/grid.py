"""A file's cells, held so that plain numbers never pass through Python one by one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from ..steps import Matrix, Vector
from .header import Row, filled
from .layout import Layout

Objects = NDArray[np.object_]


def no_cells() -> pd.DataFrame:
    return pd.DataFrame({"row": 0, "column": 0, "cell": np.empty(0, object)})


@dataclass(frozen=True)
class Grid:
    """The rows below a header, counted from 0.

    `numbers` has a line for each of the layout's number columns. Where one of their
    cells is neither blank nor a plain number it holds NaN, and `odd` has the cell,
    its row and its line. `texts` has the other columns, and `misfits` the length of
    each row with cells too many or too few.
    """

    numbers: Matrix
    texts: list[pa.ChunkedArray]
    odd: pd.DataFrame = field(default_factory=no_cells)
    misfits: dict[int, int] = field(default_factory=dict)

    def __len__(self) -> int:
        return self.numbers.shape[1]


@dataclass(frozen=True)
class Sheet:
    """A text file or a worksheet. `head` is its top, as it stands."""

    head: Sequence[Row]
    layout: Layout
    grid: Grid
    decimal: str | None
    notes: list[str]


def from_rows(
    rows: Sequence[Row],
    layout: Layout,
    to_numbers: Callable[[Objects], Vector],
    to_texts: Callable[[Objects], pa.Array],
) -> Grid:
    """A grid of these rows. `to_numbers` gives NaN for all but a plain number."""
    width, needed = layout.width, max(layout.number_columns, default=0) + 1
    cells = np.full((len(rows), width), "", object)
    misfits = {}
    for place, row in enumerate(rows):
        cells[place, : len(row)] = row[:width]
        if filled(row[width:]) or (len(row) < needed and len(filled(row)) > 1):
            misfits[place] = len(row)
    block = cells.take(layout.number_columns, axis=1)  # cells lie in memory by row
    numbers = to_numbers(block.ravel()).reshape(block.shape).T.copy()
    column, row_of = np.nonzero(np.isnan(numbers))
    odd = pd.DataFrame({"row": row_of, "column": column})
    odd["cell"] = pd.Series(block[row_of, column], dtype=object)
    texts = [pa.chunked_array([to_texts(cells[:, j])]) for j in layout.text_columns]
    return Grid(numbers, texts, odd[odd["cell"] != ""], misfits)


def stacked(grids: Sequence[Grid], numbers: Matrix) -> Grid:
    """Grids, one below another. `numbers` holds theirs, with any room left over."""
    if sum(map(len, grids)) < numbers.shape[1]:
        numbers = np.concatenate([grid.numbers for grid in grids], axis=1)
    starts = np.cumsum([0, *map(len, grids[:-1])]).tolist()
    placed = list(zip(starts, grids, strict=True))
    return Grid(
        numbers,
        texts=[
            pa.chunked_array([chunk for part in parts for chunk in part.chunks])
            for parts in zip(*(grid.texts for grid in grids), strict=True)
        ],
        odd=pd.concat([g.odd.assign(row=g.odd["row"] + start) for start, g in placed]),
        misfits={start + row: n for start, g in placed for row, n in g.misfits.items()},
    )
