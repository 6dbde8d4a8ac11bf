"""Make a table of the cases among a sheet's rows, and account for the other rows."""

from collections import defaultdict

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..steps import Matrix
from ..wording import listing
from . import cells
from .account import Account, Reason
from .cells import Mask, Meaning
from .frames import Annotation, Provenance, extremes, whole_columns
from .grid import Sheet
from .header import Overrides, filled
from .layout import column_names
from .lines import Line, other_rows
from .summaries import summary_rows


def table_of(
    sheet: Sheet, told: Overrides, strict: bool, about: Provenance
) -> pd.DataFrame:
    """The cases among a sheet's rows. What else is learnt goes into `about`."""
    layout, grid = sheet.layout, sheet.grid
    index = pd.RangeIndex(layout.start + 1, layout.start + 1 + len(grid), name="row")
    if unknown := [n for n in (*told.skip, *told.keep) if not 0 < n < index.stop]:
        raise ValueError(f"There is no row {unknown[0]}: the last is {index.stop - 1}.")
    labels = dict(zip(layout.text_columns, map(_label, grid.texts), strict=True))
    places, distinct = pd.factorize(grid.odd["cell"].to_numpy(object))
    meanings = np.array([cells.read_cell(cell).meaning for cell in distinct], int)
    odd = grid.odd.assign(meaning=meanings[places])

    keep = {number - index.start for number in told.keep}
    others = other_rows(sheet, list(labels.values()), odd, keep)
    reasons = {place: reason for place, (reason, _) in others.items()}
    reasons |= {n - index.start: Reason.SKIPPED for n in told.skip if n in index}
    is_case = np.ones(len(grid), bool)
    is_case[list(reasons)] = False
    for place in sorted(grid.misfits.keys() - reasons.keys()):
        raise ValueError(
            f"Row {index[place]} has {grid.misfits[place]} cells where {layout.width} "
            "are expected. Look for a lost cell, or a separator or quotation mark "
            f"inside one, or leave it out with --skip-rows {index[place]}."
        )
    if not is_case.any():
        raise ValueError("The file has no rows of data.")

    odd = odd[is_case[odd["row"]]]
    names = _names(sheet, labels, odd, is_case)
    about.decimal = about.decimal or sheet.decimal or _decimal_mark(odd)
    typed = _typed_columns(sheet, odd, names, index, is_case, about.decimal)
    for place in _summaries(grid.numbers, labels, odd, is_case).tolist():
        if place not in keep:
            reasons[place], is_case[place] = Reason.SUMMARY, False
    about.checked = True

    gap_words = {
        cells.tidy(cell) for cell in odd["cell"][odd["meaning"] == Meaning.GAP]
    }
    columns = {}
    for j in labels.keys() & names.keys():
        column = labels[j].set_axis(index)[is_case]
        column, gap = _with_gaps(column, gap_words)
        about.label_gaps |= {names[j]: gap} if gap else {}
        columns[j] = _as_integers(column) if j in layout.code_columns else column
    for j, (column, parsed) in typed.items():
        if not (still := is_case[column.index - index.start]).all():
            column = column[still]
            parsed = cells.parse_column(column, about.decimal)
        kept, unit = _settled(column, parsed, strict)
        columns |= {} if kept is None else {j: kept}
        about.units |= {names[j]: unit} if unit else {}

    account = _account(sheet, told, reasons)
    about.lines = account.to_dict()
    about.notes = _notes(sheet, account, about)
    _describe_columns(sheet, others, names, about)
    return _assembled(sheet, columns, names, index, is_case)


def _label(texts: pa.ChunkedArray) -> pd.Series:
    """Text without its padding, and with accents in one spelling."""
    texts = pc.utf8_trim(texts, " \t\n\0\u00a0")
    if not pc.all(pc.string_is_ascii(texts)).as_py():
        texts = pa.array(map(cells.tidy, texts.to_pylist()), pa.string())
    return pc.if_else(pc.equal(texts, ""), None, texts).to_pandas()


def _names(
    sheet: Sheet, labels: dict[int, pd.Series], odd: pd.DataFrame, is_case: Mask
) -> dict[int, str]:
    """The name of each column that has a name or a cell, by its place."""
    layout, numbers = sheet.layout, sheet.grid.numbers
    lines = {j: line for line, j in enumerate(layout.number_columns)}
    with_odd_cells = set(odd["column"].unique())

    def has_cells(j: int) -> bool:
        if j in labels:
            return bool(labels[j][is_case].notna().any())
        return lines[j] in with_odd_cells or not np.isnan(numbers[lines[j]]).all()

    used = [j for j in range(layout.width) if layout.names[j] or has_cells(j)]
    header = [layout.names[j] for j in used] if layout.header_rows else None
    return dict(zip(used, column_names(header, len(used)), strict=True))


def _decimal_mark(odd: pd.DataFrame) -> str | None:
    distinct = odd["cell"].drop_duplicates()
    return cells.decimal_mark(map(cells.read_cell, distinct[:5000]))


def _typed_columns(
    sheet: Sheet,
    odd: pd.DataFrame,
    names: dict[int, str],
    index: pd.Index,
    is_case: Mask,
    decimal: str | None,
) -> dict[int, tuple[pd.Series, cells.Parsed]]:
    """The number columns with cells that took thought, whose values join the grid."""
    numbers, typed = sheet.grid.numbers, {}
    thoughtful = odd["column"][odd["meaning"] != Meaning.GAP].unique()
    lines = {
        *thoughtful.tolist(),
        *np.flatnonzero(np.isinf(extremes(numbers.T)).any(axis=0)),
    }
    by_line = odd.groupby("column").indices if lines else {}
    rows, texts = odd["row"].to_numpy(), odd["cell"].to_numpy()
    for line in sorted(lines):
        j, own = sheet.layout.number_columns[line], by_line.get(line, [])
        mixed = numbers[line].astype(object)
        mixed[rows[own]] = texts[own]
        column = pd.Series(mixed[is_case], index[is_case], object, names[j])
        parsed = cells.parse_column(column, decimal)
        typed[j], numbers[line, is_case] = (column, parsed), parsed.numbers
    return typed


def _summaries(
    numbers: Matrix, labels: dict[int, pd.Series], odd: pd.DataFrame, is_case: Mask
) -> np.ndarray:
    """The places of the summaries. One may be named in a column of numbers."""
    words = odd[odd["meaning"] == Meaning.TEXT].drop_duplicates("row")
    names = list(labels.values())[:4]
    if len(words):
        in_numbers = words.set_index("row")["cell"].map(str)
        names.append(in_numbers.reindex(range(len(is_case))))
    if is_case.all():
        return summary_rows(numbers.T, names)
    found = summary_rows(numbers[:, is_case].T, [name[is_case] for name in names])
    return np.flatnonzero(is_case)[found]


def _with_gaps(column: pd.Series, gap_words: set[str]) -> tuple[pd.Series, str | None]:
    """Labels with NaN for the file's own gap word, if it can be put back as typed."""
    is_gap = column.isin(gap_words - {""})
    used = column[is_gap].unique()
    if len(used) != 1 or column.hasnans:
        return column, None
    return column.mask(is_gap), used[0]


def _as_integers(column: pd.Series) -> pd.Series:
    """Ids as numbers, if that changes no spelling."""
    plain = column.str.fullmatch(r"0|[1-9]\d{0,14}", na=True).all()
    return column.astype(float if column.hasnans else "int64") if plain else column


def _settled(
    column: pd.Series, parsed: cells.Parsed, strict: bool
) -> tuple[pd.Series | None, str]:
    """What of a typed column must stay as text, if anything, and its unit."""
    is_value = np.isin(parsed.meanings, [Meaning.NUMBER, Meaning.GAP])
    if is_value.all() and not parsed.faulty.any():
        return None, parsed.unit
    if not parsed.mostly_numbers:
        return column.map(cells.tidy, na_action="ignore").infer_objects(), ""
    if strict:
        cells.refuse_faults(column, parsed)
    if parsed.unit and parsed.faulty.any():
        return column, ""
    return column.mask(is_value, parsed.numbers), parsed.unit


def _assembled(
    sheet: Sheet,
    columns: dict[int, pd.Series],
    names: dict[int, str],
    index: pd.Index,
    is_case: Mask,
) -> pd.DataFrame:
    """One table, with whole numbers as integers, however the file spelled them."""
    numbers, places = sheet.grid.numbers, np.array(sheet.layout.number_columns, int)
    if not is_case.all():
        numbers, index = numbers[:, is_case], index[is_case]
    used = np.isin(places, list(names.keys() - columns.keys()))
    whole = whole_columns(numbers.T)
    whole[whole] = (np.abs(numbers[whole]) < 2**53).all(axis=1)
    parts = [pd.DataFrame(columns, index, copy=False)]
    for chosen, kind in ((used & whole, np.int64), (used & ~whole, np.float64)):
        block = (numbers if chosen.all() else numbers[chosen]).astype(kind, copy=False)
        parts.append(pd.DataFrame(block.T, index, places[chosen], copy=False))
    return pd.concat(parts, axis=1)[list(names)].set_axis(names.values(), axis=1)


def _account(sheet: Sheet, told: Overrides, reasons: dict[int, Reason]) -> Account:
    layout, rows = sheet.layout, defaultdict(list)
    for place, row in enumerate(sheet.head[: layout.start]):
        if place in layout.header_rows:
            rows[Reason.HEADER].append(place + 1)
        elif place + 1 in told.skip:
            rows[Reason.SKIPPED].append(place + 1)
        else:
            rows[Reason.ABOVE if filled(row) else Reason.BLANK].append(place + 1)
    for place in sorted(reasons):
        rows[reasons[place]].append(layout.start + place + 1)
    account = Account(layout.start + len(sheet.grid), from_file=True)
    for reason, numbers in rows.items():
        account = account.without(reason, numbers)
    return account


def _notes(sheet: Sheet, account: Account, about: Provenance) -> list[str]:
    layout, notes = sheet.layout, list(sheet.notes)
    if not layout.header_rows:
        notes.append("The file has no header, so its columns are numbered.")
    elif layout.numbers_as_names:
        row = layout.header_rows[-1] + 1
        notes.append(f"The numbers in row {row} are taken as names.")
    if about.units:
        found = listing(f"{name} ({unit})" for name, unit in about.units.items())
        notes.append(f"Units were taken off the numbers in {found}.")
    return notes + account.notes


def _describe_columns(
    sheet: Sheet,
    others: dict[int, tuple[Reason, Line]],
    names: dict[int, str],
    about: Provenance,
) -> None:
    """Keep what the rows of units and of annotations say of each column."""
    layout = sheet.layout
    for place, row in enumerate(sheet.head[: layout.start]):
        if place in layout.header_rows or len(row) < layout.width:
            continue
        texts = list(map(cells.tidy, row))
        if len(filled(texts)) > layout.width / 2:
            values = {names[j]: texts[j] for j in layout.number_columns if j in names}
            about.annotations.append(Annotation(place + 1, texts[0], values, True))
    for place, (reason, line) in others.items():
        if reason not in (Reason.UNITS, Reason.ANNOTATION):
            continue
        stated = sheet.grid.numbers[:, place]
        values = {
            names[j]: line.words.get(k) or cells.tidy(stated[k])
            for k, j in enumerate(layout.number_columns)
            if j in names and (k in line.words or np.isfinite(stated[k]))
        }
        if reason is Reason.UNITS:
            about.units = {k: v.strip("()[]") for k, v in values.items()} | about.units
        else:
            title = next(iter(line.labels), "")
            about.annotations.append(
                Annotation(layout.start + place + 1, title, values)
            )
