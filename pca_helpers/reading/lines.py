"""Tell the rows below a header that are no cases: blanks, units, notes and the like."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..numerics.threads import row_blocks, threaded_map
from . import names
from .account import Reason
from .cells import GAPS, Mask, Meaning, read_cell, tidy
from .grid import Sheet
from .header import filled

# Annotations stand among a table's first rows, and notes among its last.
MOST_EDGE_ROWS = 40


@dataclass(frozen=True)
class Line:
    """A row's text: its labels, and its words by their place among the numbers."""

    labels: list[str]
    words: dict[int, str]
    n_numbers: int = 0

    @property
    def texts(self) -> list[str]:
        return filled([*self.labels, *self.words.values()])


def other_rows(
    sheet: Sheet, labels: list[pd.Series], odd: pd.DataFrame, keep: Collection[int]
) -> dict[int, tuple[Reason, Line]]:
    """Why each such row is no case, by its place. `odd` gives its cells' meanings."""
    grid, layout = sheet.grid, sheet.layout
    n_rows = len(grid)
    if not n_rows:
        return {}
    n_numbers = np.zeros(n_rows, int)
    threaded_map(
        lambda rows: np.isfinite(grid.numbers[:, rows]).sum(0, out=n_numbers[rows]),
        row_blocks(n_rows, layout.width),
    )
    is_word = odd["meaning"] == Meaning.TEXT
    is_value = ~is_word & (odd["meaning"] != Meaning.GAP)
    n_numbers += np.bincount(odd["row"][is_value], minlength=n_rows)
    n_words = np.bincount(odd["row"][is_word], minlength=n_rows)
    blank = (n_numbers == 0) & (n_words == 0)
    for column in labels:
        blank[blank] = column[blank].fillna("").str.lower().isin(GAPS)

    header = [layout.names[j] for j in layout.number_columns]
    foot = np.arange(max(n_rows - MOST_EDGE_ROWS, 0), n_rows)
    worded = np.flatnonzero(n_words > n_numbers)
    examined = np.union1d(foot[n_numbers[foot] <= 2], worded)
    lines = _lines(examined[~blank[examined]], labels, odd[is_word], n_numbers)
    usual = names.numbered_shape(labels[0].dropna()[:200]) if labels else None
    lines = {
        place: line
        for place, line in lines.items()
        if place not in keep and not (usual and names.shape(line.labels[0]) == usual)
    }

    empty = Line([], {})
    found = dict.fromkeys(np.flatnonzero(blank).tolist(), (Reason.BLANK, empty))
    first_data = int(np.argmax(n_numbers > n_words))
    n_plain = np.count_nonzero(np.isfinite(grid.numbers[:, :200]).any(axis=1))
    n_full = max(int(n_plain), odd["column"][is_value].nunique())
    for place, line in lines.items():
        if reason := _reason(line, place, place < first_data, header, n_full):
            found[place] = (reason, line)
    for place in _repeats_of_numeric_header(sheet):
        found[place] = (Reason.REPEATED_HEADER, empty)
    if n_full:
        for place in _footer(lines, found, blank, layout.width, grid.misfits):
            found[place] = (Reason.NOTE, lines[place])
    return found


def _lines(
    places: np.ndarray, labels: list[pd.Series], words: pd.DataFrame, n_numbers: Mask
) -> dict[int, Line]:
    if not len(places):
        return {}
    texts = [column.iloc[places].fillna("").tolist() for column in labels]
    lines = {
        place: Line([column[i] for column in texts], {}, int(n_numbers[place]))
        for i, place in enumerate(places.tolist())
    }
    words = words[words["row"].isin(places)]
    for place, column, cell in words[["row", "column", "cell"]].to_numpy():
        lines[place].words[column] = tidy(cell)
    return lines


def _reason(
    line: Line, place: int, leading: bool, header: list[str], n_columns: int
) -> Reason | None:
    """What a row with words in place of its numbers is, if it is not a faulty case."""
    words = list(line.words.values())
    if not words or len(words) <= line.n_numbers:
        return None
    if all(header[j].endswith(word) for j, word in line.words.items()):
        return Reason.REPEATED_HEADER
    if not any(map(str.isalnum, "".join(line.texts))):  # a ruled line
        return Reason.NOTE
    label = next(iter(line.labels), "")
    n_units = sum(bool(names.UNIT.fullmatch(word)) for word in words)
    enough = len(words) if label else len(words) // 2 + 1
    if leading and (n_units >= enough or names.UNIT.fullmatch(label)):
        return Reason.UNITS
    if line.texts[0].startswith("#") or (len(line.texts) == 1 and n_columns > 2):
        return Reason.NOTE if not line.n_numbers else None
    if 2 * len(words) > max(n_columns, 2):
        grouped = 1 < len(set(words)) <= len(words) / 2
        wide_and_early = len(words) >= 6 and place < MOST_EDGE_ROWS
        if leading or (label and (grouped or wide_and_early)):
            return Reason.ANNOTATION
    return None


def _repeats_of_numeric_header(sheet: Sheet) -> list[int]:
    layout, numbers = sheet.layout, sheet.grid.numbers
    if not layout.numbers_as_names:
        return []
    row = sheet.head[layout.header_rows[-1]]
    same = np.ones(numbers.shape[1], bool)
    n_compared = 0
    for line, j in zip(numbers[:50], layout.number_columns, strict=False):
        if j < len(row) and (readings := read_cell(row[j]).readings):
            same &= np.isin(line, list(readings.values()))
            n_compared += 1
    return np.flatnonzero(same).tolist() if n_compared > 3 else []


def _footer(
    lines: dict[int, Line],
    found: Collection[int],
    blank: Mask,
    width: int,
    misfits: Collection[int],
) -> list[int]:
    """The notes under a table, back to the last row that could be a case."""
    notes: list[int] = []
    # A note may hold a number, as "Year,2024" does, if a blank row sets it apart.
    unless_apart: list[int] = []
    for place in range(len(blank) - 1, 0, -1):
        if blank[place]:
            notes, unless_apart = notes + unless_apart, []
        if place in found:
            continue
        if (line := lines.get(place)) is None or not line.texts:
            break
        prose = bool(line.words) or len(line.texts) == 1 or place in misfits
        captioned = line.texts[0].endswith(":") or line.texts[0].startswith("#")
        if captioned or (prose and not line.n_numbers):
            (unless_apart or notes).append(place)
        elif len(line.texts) + line.n_numbers <= min(2, width - 2):
            unless_apart.append(place)
        else:
            break
    return notes
