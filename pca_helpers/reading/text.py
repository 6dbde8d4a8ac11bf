"""Split a delimited file into rows and cells."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, pairwise
from mmap import ACCESS_READ, mmap
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv
lazy from charset_normalizer import from_bytes
lazy from clevercsv import Detector

from ..numerics.threads import threaded_map
from ..steps import Matrix
from . import grid, limits
from .cells import Meaning, decimal_mark, plain_numbers, read_cell
from .frames import whole_columns
from .header import Overrides, Row
from .layout import Layout, find_layout

SEPARATORS = [",", ";", "\t", "|"]
BLOCK_BYTES = 2**22
STEP_BYTES, STEP_BYTES_PER_COLUMN = 2**18, 2**11
MOST_LINES_IN_A_CELL = 100
# Arrow has a cost for each column of each block, which outweighs its speed past this.
MOST_ARROW_COLUMNS = 2_000
# A table of numbers has too few letters to tell one code page from another: given the
# choice, the detector reads "Zürich" as Chinese.
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]

Text = bytes | mmap


def read_text(
    path: Path,
    told: Overrides,
    separator: str | None,
    decimal: str | None,
    encoding: str | None,
) -> grid.Sheet:
    """A delimited file, which may be compressed."""
    data, encoding = _as_utf8(path, encoding)
    head_end = _block_end(data, 0, _after_lines(data, 0, told.n_head_rows))
    head_text = data[:head_end].decode()
    separator = separator or _separator(head_text)
    head = list(records(head_text, separator))
    layout = find_layout(head, told)
    if layout.width < 2 and head[layout.start :]:
        raise ValueError(
            "The file seems to have one column. If its cells are separated by "
            "something unusual, name that with --separator."
        )
    rows, ends = head[layout.start :], [head_end]
    while ends[-1] < len(data):
        end = _after_lines(data, ends[-1] + BLOCK_BYTES, 1)
        ends.append(_block_end(data, ends[-1], end))
    parts = [memoryview(data)[start:end] for start, end in pairwise(ends)]
    n_lines = [len(rows), *threaded_map(partial(_count, b"\n"), parts)]
    limits.check_shape(sum(n_lines), layout.width)

    sample = [
        [row[j] for j in layout.number_columns[:100] if j < len(row)] for row in rows
    ]
    cells = {
        cell: read_cell(cell) for row in sample[:50] + sample[-10:] for cell in row
    }
    decimal = decimal or decimal_mark(cells.values())
    gaps = [text for text, cell in cells.items() if cell.meaning is Meaning.GAP]
    # Where commas or spaces separate the cells, a point is a decimal point.
    point = decimal or ("." if separator in ", " else None)
    parser = _Parser(layout, separator, point, ["", *gaps])

    numbers = np.empty((len(layout.number_columns), sum(n_lines)))
    rooms = np.split(numbers, np.cumsum(n_lines)[:-1], axis=1)
    blocks = threaded_map(
        lambda k: parser.block(parts[k], rooms[k + 1]), range(len(parts)), "Reading"
    )
    body = grid.stacked([parser.rows(rows, rooms[0]), *blocks], numbers)
    if not decimal and not whole_columns(body.numbers.T).all():
        decimal = point
    notes = ["Commas in numbers were read as decimal marks."] * (decimal == ",")
    if not encoding.lower().startswith(("ascii", "utf")):
        notes.append(f"Text was decoded as {encoding}; --encoding sets another.")
    return grid.Sheet(head, layout, body, decimal, notes)


@dataclass(frozen=True)
class _Parser:
    """Makes a grid of some rows, with their numbers written into the `room` given."""

    layout: Layout
    separator: str
    decimal: str | None
    gaps: list[str]

    def rows(self, rows: list[list[str]], room: Matrix) -> grid.Grid:
        texts = partial(pa.array, type=pa.string())
        found = grid.from_rows(
            rows, self.layout, lambda c: plain_numbers(texts(c), self.decimal), texts
        )
        room[:, : len(rows)] = found.numbers
        return replace(found, numbers=room[:, : len(rows)])

    def block(self, data: memoryview, room: Matrix) -> grid.Grid:
        """Arrow reads a block of regular rows, and `records` any other."""
        narrow = self.layout.width <= MOST_ARROW_COLUMNS
        if narrow and (found := self._regular(data, room)):
            return found
        return self.rows(list(records(str(data, "utf-8"), self.separator)), room)

    def _regular(self, data: memoryview, room: Matrix) -> grid.Grid | None:
        numbers, texts = self.layout.number_columns, self.layout.text_columns
        types = {str(j): pa.float64() for j in numbers}
        # Arrow is quicker on what fits the cache, but would cut through a quoted cell.
        step = max(STEP_BYTES, STEP_BYTES_PER_COLUMN * self.layout.width)
        step = len(data) + 1 if _count(b'"', data) else step
        try:
            table = arrow_csv.read_csv(
                pa.BufferReader(data),
                arrow_csv.ReadOptions(
                    use_threads=False,
                    block_size=step,
                    column_names=list(map(str, range(self.layout.width))),
                ),
                arrow_csv.ParseOptions(
                    delimiter=self.separator, ignore_empty_lines=False
                ),
                arrow_csv.ConvertOptions(
                    column_types=types | {str(j): pa.string() for j in texts},
                    null_values=self.gaps,
                    # While the mark is unknown, only whole numbers may be converted.
                    decimal_point=self.decimal or "\x01",
                ),
            )
        except pa.ArrowInvalid:
            return None
        if len(table) != room.shape[1]:  # a quotation mark has joined some lines
            return None
        for line, j in zip(room, numbers, strict=True):
            line[:] = table.column(j).to_numpy()
        return grid.Grid(room, [table.column(j) for j in texts])


def records(text: str, separator: str) -> Iterator[list[str]]:
    """The rows of a text. A quotation mark that would swallow rows is plain text.

    >>> list(records('1,"\\n2,ok\\n3,"\\n4,"two\\nlines"\\n', ","))
    [['1', '"'], ['2', 'ok'], ['3', '"'], ['4', 'two\\nlines']]
    """
    lines = text.removesuffix("\n").split("\n")
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    place, width = 0, 0
    while place < len(lines):
        line = lines[place]
        row, n_lines = line.split() if separator == " " else line.split(separator), 1
        if '"' in line:
            nearby = lines[place : place + MOST_LINES_IN_A_CELL]
            quoted, n_quoted = _quoted(nearby, separator)
            # Two ditto marks on one line would otherwise merge its cells.
            dittos = '"' in row and len(row) == width != len(quoted)
            swallowed = (other.split(separator) for other in nearby[1:n_quoted])
            if quoted and not dittos and not any(_alike(row, r) for r in swallowed):
                row, n_lines = quoted, n_quoted
        yield row
        place, width = place + n_lines, len(row)


def _quoted(lines: list[str], separator: str) -> tuple[list[str], int]:
    """The first record and its number of lines, or no cells if it is never closed."""
    ended = (f"{line}\n" for line in [*lines, ""])
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True)
    try:
        row = next(reader)
    except csv.Error:  # the cell outgrew the module's limit
        return [], 1
    return (row, reader.line_num) if reader.line_num <= len(lines) else ([], 1)


def _alike(row: Row, other: Row) -> bool:
    """Whether two lines are rows of one table: as long, with numbers in one place."""
    return len(row) == len(other) and any(
        read_cell(a).readings and read_cell(b).readings
        for a, b in zip(row, other, strict=True)
    )


def _as_utf8(path: Path, encoding: str | None) -> tuple[Text, str]:
    """The file's text as UTF-8 with every line ended, and the encoding that it had."""
    limits.check_bytes(path.stat().st_size, limits.MOST_TEXT_BYTES)
    data = _unpacked(path)
    is_ascii = np.frombuffer(data, np.uint8).max(initial=0) < 128
    if encoding is None:
        # Any part of an ASCII file is as telling as the whole.
        sample = data[: 2**16 if is_ascii else None]
        if not (match := from_bytes(sample, cp_isolation=ENCODINGS).best()):
            raise ValueError(
                "The file is not text in a usual encoding. Save it as CSV (UTF-8) or "
                "Excel, or name its encoding with --encoding."
            )
        encoding = match.encoding
    if encoding != "ascii" or not is_ascii:
        try:
            data = str(data, encoding).removeprefix("\ufeff").encode()
        except UnicodeError as error:
            raise ValueError(
                f"The text is not {encoding}. Name its encoding with --encoding."
            ) from error
    if data.find(b"\r") >= 0:
        data = data[:].replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data if data[-1:] == b"\n" else data[:] + b"\n", encoding


def _unpacked(path: Path) -> Text:
    if not (compression := limits.COMPRESSED.get(path.suffix.lower())):
        with path.open("rb") as file:
            if path.stat().st_size <= BLOCK_BYTES:
                return file.read()
            return mmap(file.fileno(), 0, access=ACCESS_READ)  # saves a copy
    parts: list[bytes] = []
    try:
        with pa.input_stream(path, compression) as stream:
            while part := stream.read(BLOCK_BYTES):
                parts.append(part)
                limits.check_bytes(len(parts) * BLOCK_BYTES, limits.MOST_TEXT_BYTES)
    except OSError as error:
        raise ValueError(f"{path.name} cannot be unpacked: {error}.") from error
    return b"".join(parts)


def _count(character: bytes, text: bytes | memoryview) -> int:
    """As `bytes.count`, but four times faster."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord(character)))


def _after_lines(data: Text, start: int, n_lines: int) -> int:
    for _ in range(n_lines):
        start = data.find(b"\n", start) + 1 or len(data)
    return start


def _block_end(data: Text, start: int, end: int) -> int:
    """`end`, or the end of a later line if a quoted cell is open there."""
    n_quotes = _count(b'"', data[start:end]) if data.find(b'"', start, end) >= 0 else 0
    for _ in range(MOST_LINES_IN_A_CELL):
        if n_quotes % 2:
            start, end = end, _after_lines(data, end, 1)
            n_quotes += _count(b'"', data[start:end])
    return end


def _separator(text: str) -> str:
    """A comma, semicolon, tab or bar, or else spaces."""
    lines = [line for line in text.split("\n") if line.strip()]
    lines = lines[len(lines) // 3 :] if len(lines) > 30 else lines
    if (
        len(regular := [mark for mark in SEPARATORS if _splits_evenly(lines, mark)])
        == 1
    ):
        return regular[0]

    # The detector is slow on long lines, and blind to numbers with spaces inside.
    starts = (re.match(r"([^,;\t|]*[,;\t|]?){,40}", line) for line in islice(lines, 60))
    sample = "\n".join(start[0].rstrip(",;\t|") for start in starts if start)
    sample = re.sub("[ \u00a0\u202f\0]", "", sample)
    dialect = Detector().detect(sample, delimiters=SEPARATORS)
    found = dialect and dialect.delimiter
    if not found:
        return " "
    # A comma in a title does not outweigh rows of numbers with only spaces between.
    spaced = [found not in line and re.search(r"\d +[-.\d]", line) for line in lines]
    return " " if 2 * sum(map(bool, spaced)) >= len(lines) else found


def _splits_evenly(lines: list[str], separator: str) -> bool:
    """Whether it cuts each of the first lines into as many cells, at least three."""
    if any('"' in line for line in lines[:60]):
        widths = set(map(len, records("\n".join(lines[:60]), separator)))
    else:
        widths = {line.count(separator) + 1 for line in lines[:60]}
    return len(widths) == 1 and min(widths) >= 3
