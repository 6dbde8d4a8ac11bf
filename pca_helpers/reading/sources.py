"""Read workbooks, and the formats that store typed columns: Parquet, SPSS and Stata."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
lazy from pyarrow import parquet
lazy from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ..steps import Vector
from ..wording import listing
from . import grid, limits
from .cells import tidy
from .frames import Provenance
from .header import HEAD_ROWS, Overrides, Row, filled
from .layout import find_layout

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
STATISTICS = {".sav": "read_sav", ".zsav": "read_sav", ".dta": "read_dta"}
# So many columns that share their value labels are the items of a rating scale.
LEAST_ITEMS = 3

Labels = Mapping[Any, str]


def read_workbook(path: Path, sheet: str | int | None, told: Overrides) -> grid.Sheet:
    """The sheet asked for, by name or number from 1, or the first with a table."""
    limits.check_bytes(path.stat().st_size, limits.MOST_WORKBOOK_BYTES)
    try:
        with CalamineWorkbook.from_path(path) as book:
            names = [
                entry.name
                for entry in book.sheets_metadata
                if entry.visible == SheetVisibleEnum.Visible
            ]
            pages: dict[str, list[Row]] = {}
            for name in names if sheet is None else [_named(sheet, book.sheet_names)]:
                page = book.get_sheet_by_name(name, load_merged_cells=False)
                limits.check_shape(page.total_height, page.total_width)
                pages[name] = list(page.to_python(skip_empty_area=False))
                if _holds_numbers(pages[name][:HEAD_ROWS]):
                    break
            else:  # a sample sheet may hold only text
                name = max(pages, key=lambda name: len(pages[name]))
    except CalamineError as error:
        raise ValueError(
            f"The workbook cannot be opened ({error}). It may be damaged, locked with "
            "a password, or text that should be named .csv."
        ) from error
    rows = pages[name]
    head = rows[: told.n_head_rows]
    layout = find_layout(head, told)
    body = grid.from_rows(rows[layout.start :], layout, _stored_numbers, _as_texts)
    others = listing(repr(other) for other in names if other != name)
    notes = [f"Sheet {name!r} was read, and not {others}."] if others else []
    return grid.Sheet(head, layout, body, None, notes)


def _stored_numbers(cells: grid.Objects) -> Vector:
    return np.array([c if type(c) in (int, float) else np.nan for c in cells], float)


def _as_texts(cells: grid.Objects) -> pa.Array:
    return pa.array(map(tidy, cells), pa.string())


def _named(sheet: str | int, names: list[str]) -> str:
    by_number = {str(place): name for place, name in enumerate(names, 1)}
    known = by_number | {name.casefold(): name for name in names}
    if str(sheet).casefold() not in known:
        raise ValueError(
            f"There is no sheet {sheet!r}. The workbook has "
            f"{listing(map(repr, names), 10)}."
        )
    return known[str(sheet).casefold()]


def _holds_numbers(rows: list[Row]) -> bool:
    if not any(map(filled, rows)):
        return False
    layout = find_layout(rows, Overrides(header=0))
    return sum(any(row[j] != "" for row in rows) for j in layout.number_columns) >= 2


def read_parquet(path: Path) -> pd.DataFrame:
    """A Parquet file, or a folder of them."""
    try:
        dataset = parquet.ParquetDataset(path)
        n_rows = sum(part.count_rows() for part in dataset.fragments)
        limits.check_shape(n_rows, len(dataset.schema))
        table = dataset.read_pandas().to_pandas()
    except (pa.ArrowInvalid, IndexError) as error:
        what = "a folder of Parquet files" if path.is_dir() else "a Parquet file"
        raise ValueError(f"{path.name}: this is not {what}, or is damaged.") from error
    if any(table.index.names) or table.index.dtype.kind not in "iu":
        table = table.reset_index(allow_duplicates=True)
    return table


def read_statistics(
    path: Path, encoding: str | None, about: Provenance
) -> pd.DataFrame:
    """An SPSS or Stata file. The labels of its variables and values go into `about`."""
    try:
        import pyreadstat
    except ImportError as error:
        raise ImportError(
            "SPSS and Stata files need one more library: pip install pyreadstat."
        ) from error
    read = getattr(pyreadstat, STATISTICS[path.suffix.lower()])
    try:
        _, meta = read(path, metadataonly=True, encoding=encoding)
        limits.check_shape(meta.number_rows or 0, meta.number_columns)
        # The values that the file declares missing come back as NaN.
        table, meta = read(path, encoding=encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise ValueError(f"{path.name} cannot be opened: {error}.") from error
    worded = _categories(table, meta.variable_value_labels, meta.variable_measure)
    for name, labels in worded.items():
        table[name] = table[name].map(labels).astype("category")
        about.value_codes[name] = {word: code for code, word in labels.items()}
    about.descriptions = {k: v for k, v in meta.column_names_to_labels.items() if v}
    if worded:
        about.notes.append(f"Codes were replaced by their labels in {listing(worded)}.")
    # These formats store every number as a float, even an id.
    floats = table.select_dtypes("float")
    whole = ((floats % 1 == 0) & (floats.abs() < 2**53)).all()
    return table.replace("", None).astype(dict.fromkeys(whole.index[whole], "int64"))


def _categories(
    table: pd.DataFrame, labels: Mapping[str, Labels], measures: Mapping[str, str]
) -> dict[str, Labels]:
    """The columns whose every value has a label, but for the items of a scale."""
    scales = {name: _scale(found) for name, found in labels.items()}
    shared = Counter(scales.values())
    return {
        name: found
        for name, found in labels.items()
        if table[name].dropna().isin(found).all()
        and shared[scales[name]] < LEAST_ITEMS
        and measures.get(name) != "ordinal"
    }


def _scale(labels: Labels) -> tuple[str, ...]:
    """The words for a run of codes, without a stray such as 9 for "refused"."""
    return tuple(
        word
        for code, word in labels.items()
        if not isinstance(code, str) and (code - 1 in labels or code + 1 in labels)
        if 0 <= code < 11
    ) or tuple(labels.values())
