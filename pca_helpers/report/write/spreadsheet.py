"""A table as a CSV file that a spreadsheet opens safely."""

import codecs
import re
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

# Where commas are decimal marks, Excel starts a new cell at each semicolon.
FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@])""")
# Arrow's patterns cannot look ahead, so this wider one picks the cells to examine.
SUSPECT = r"(^|[;\t\r\n])[^[:alnum:]]*[=+\-@]"
HARMLESS = re.compile(r"[-+/]+|[-+]\d+([.,]\d+)?")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write the index and the columns, with every digit of each number."""
    table = table.rename_axis(table.index.name or "row")
    table = table.reset_index(allow_duplicates=True)
    names = _cells(pd.Series(map(str, table.columns)))
    header = [names[j : j + 1] for j in range(len(names))]
    columns = [_cells(column) for _, column in table.items()]
    in_header, in_body = _characters([names]), _characters(columns)
    with pa.OSFile(str(path), "wb") as file:
        if not (in_header.isascii() and in_body.isascii()):
            file.write(codecs.BOM_UTF8)  # or Excel garbles the accents
        for cells, characters in ((header, in_header), (columns, in_body)):
            # Arrow quotes all text or none.
            quoting = "needed" if _holds_any(characters, b',"\r\n') else "none"
            options = csv.WriteOptions(include_header=False, quoting_style=quoting)
            csv.write_csv(pa.table(cells, names=[""] * len(cells)), file, options)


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
