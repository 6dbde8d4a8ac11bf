"""A table as a CSV file that a spreadsheet opens safely."""

import codecs
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ...progress import progress

# Where commas are decimal marks, Excel starts a new cell at each semicolon.
FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@])""")
# Arrow's patterns cannot look ahead, so this wider one picks the cells to examine.
SUSPECT = r"(^|[;\t\r\n])[^[:alnum:]]*[=+\-@]"
HARMLESS = re.compile(r"[-+/]+|[-+]\d+([.,]\d+)?")
CHUNK_CELLS, CELLS_PER_THREAD = 500_000, 16_000_000


def write_csv(table: pd.DataFrame, path: Path, most_threads: int = 1) -> None:
    """Write the index and the columns, with every digit of each number."""
    table = table.rename_axis(table.index.name or "row")
    table = table.reset_index(allow_duplicates=True)
    names = _cells(pd.Series(map(str, table.columns)))
    header = [names[j : j + 1] for j in range(len(names))]
    columns = [_cells(column) for _, column in table.items()]
    in_header, in_body = _characters([names]), _characters(columns)
    body = pa.table(columns, names=[""] * len(columns))
    chunks = body.to_batches(CHUNK_CELLS // len(columns) + 1)
    # One thread keeps pace with the drawing of the figures, until the table is large.
    threads = min(most_threads, table.size // CELLS_PER_THREAD + 1)
    with path.open("wb") as file, ThreadPoolExecutor(threads) as pool:
        if not (in_header.isascii() and in_body.isascii()):
            file.write(codecs.BOM_UTF8)  # or Excel garbles the accents
        file.write(
            _lines(pa.record_batch(header, body.schema.names), _options(in_header))
        )
        texts = pool.map(partial(_lines, options=_options(in_body)), chunks)
        file.writelines(progress(texts, "Writing a table", len(chunks)))


def _options(characters: bytes) -> csv.WriteOptions:
    # Arrow quotes all text or none.
    quoting = "needed" if _holds_any(characters, b',"\r\n') else "none"
    return csv.WriteOptions(
        include_header=False, quoting_style=quoting, batch_size=4096
    )


def _lines(rows: pa.RecordBatch, options: csv.WriteOptions) -> pa.Buffer:
    sink = pa.BufferOutputStream()
    csv.write_csv(rows, sink, options)
    return sink.getvalue()


def _characters(columns: list[pa.Array]) -> bytes:
    """All their text, run together, which is far quicker to search than its cells."""
    texts = (cells for cells in columns if pa.types.is_large_string(cells.type))
    return b"".join(cells.buffers()[2] or b"" for cells in texts)


def _holds_any(characters: bytes, marks: bytes) -> bool:
    return any(mark in characters for mark in marks)


def _cells(column: pd.Series) -> pa.Array:
    """A column as numbers or as safe text, with null for a gap."""
    if column.dtype.kind in "iuf":
        return pa.array(column)
    if column.dtype.kind == "b":
        return pc.if_else(pa.array(column), "True", "False").cast(pa.large_string())
    texts = pa.array(column.astype(str).where(column.notna()), pa.large_string())
    # Joining copies a slice too, so its buffer holds no other row's text.
    texts = pa.concat_arrays(pa.chunked_array(texts).chunks)
    if not _holds_any(_characters([texts]), b"=+-@"):
        return texts
    suspect = pc.match_substring_regex(texts, SUSPECT).fill_null(False)
    safe = map(_as_text, texts.filter(suspect).to_pylist())
    return pc.replace_with_mask(texts, suspect, pa.array(safe, pa.large_string()))


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running a label as a formula."""
    return cell if HARMLESS.fullmatch(cell) else FORMULA.sub("'", cell)
