"""A table in memory: its names, its numbers, and what is known of its file."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..numerics.threads import row_blocks, threaded_map
from ..steps import Matrix
from ..tables.labels import as_pandas
from ..tables.source import ALL
from ..wording import listing
from .cells import Mask, tidy
from .layout import column_names
from .names import letters


class Annotation(NamedTuple):
    """A row of text that says something of each column, such as a sample's group."""

    row: int
    title: str
    values: dict[str, str]
    above_header: bool = False


@dataclass
class Provenance:
    """What reading found out about a table. It travels in `attrs`, as plain data."""

    file: str | None = None
    path: str | None = None
    notes: list[str] = field(default_factory=list)
    lines: dict[str, Any] | None = None
    decimal: str | None = None
    units: dict[str, str] = field(default_factory=dict)
    descriptions: dict[str, str] = field(default_factory=dict)
    # The numbers behind the words of an SPSS or Stata column, in case it is analysed.
    value_codes: dict[str, dict[str, float]] = field(default_factory=dict)
    annotations: list[Annotation] = field(default_factory=list)
    # The gap word that was typed wherever one of these labels is NaN.
    label_gaps: dict[str, str] = field(default_factory=dict)
    # Columns that describe the cases, whatever they hold.
    labels: list[str] = field(default_factory=list)
    # Rows that the user called cases, and whether summaries were looked for.
    kept: list[int] = field(default_factory=list)
    checked: bool = False
    transposed: bool = False

    def to_attrs(self) -> dict[str, Any]:
        rest = dict(vars(self))
        public = {key: rest.pop(key) for key in ("file", "path", "notes")}
        return public | {"reading": rest}

    @classmethod
    def of(cls, table: object) -> Provenance:
        attrs = table.attrs if isinstance(table, pd.DataFrame) else {}
        if not isinstance(attrs.get("reading"), dict):
            return cls()
        about = cls(attrs["file"], attrs["path"], [*attrs["notes"]], **attrs["reading"])
        about.annotations = [Annotation(*entry) for entry in about.annotations]
        return about


def as_frame(table: object) -> pd.DataFrame:
    """Any library's table in pandas, with distinct text for its column names."""
    table = as_pandas(table)
    if np.ndim(table) != 2:
        raise ValueError("Expected a table. To analyse a file, use read_table first.")
    # A new frame has no attrs, which pandas would copy at every step.
    frame = pd.DataFrame(table, copy=False)
    if isinstance(frame.index, pd.MultiIndex):
        frame = frame.set_axis([" ".join(map(str, key)) for key in frame.index])
    names = [
        " ".join(map(str, name)) if isinstance(name, tuple) else name
        for name in frame.columns.tolist()
    ]
    return frame.set_axis(column_names(names, len(names)), axis=1)


def name_list(given: object) -> list[str]:
    """One name or several, as a list of text."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [tidy(given)]
    return list(map(tidy, given))


def find_columns(wanted: object, names: Iterable[str]) -> list[str]:
    """The columns that a user means, whatever their letter case or punctuation.

    >>> find_columns("body mass", ["Body_Mass", "sex"])
    ['Body_Mass']
    """
    if not (asked := name_list(wanted)):
        return []
    exact = dict.fromkeys(names.tolist() if isinstance(names, pd.Index) else names)
    spellings: dict[str, list[str]] = {}
    found = []
    for name in asked:
        if name not in exact and not spellings:
            for other in exact:
                spellings.setdefault(letters(other), []).append(other)
        close = [name] if name in exact else spellings.get(letters(name), [])
        if len(close) != 1:
            guess = close or get_close_matches(name, exact, n=1)
            hint = f"Did you mean {guess[0]!r}?" if guess else ""
            known = f"The columns are {listing(map(repr, exact), 10)}."
            raise ValueError(f"There is no column {name!r}. {hint or known}")
        found.append(close[0])
    return found


def is_numeric(frame: pd.DataFrame) -> Mask:
    """Which columns are stored as real numbers."""
    return np.array([dtype.kind in "iuf" for dtype in frame.dtypes.tolist()], bool)


def as_floats(frame: pd.DataFrame) -> Matrix:
    """Columns that are stored as numbers, with NaN for gaps. It may be a view."""
    if all(isinstance(dtype, np.dtype) for dtype in set(frame.dtypes.tolist())):
        return frame.to_numpy(float)
    return frame.to_numpy(float, na_value=np.nan)


def whole_columns(values: Matrix) -> Mask:
    """Which columns hold no fraction."""
    whole = ((values[:20] == values[:20].round()) | np.isnan(values[:20])).all(axis=0)
    rest = values[20:, whole]
    whole[whole] = ((rest == rest.round()) | np.isnan(rest)).all(axis=0)
    return whole


def extremes(values: Matrix) -> Matrix:
    """The columns' least values above their greatest, with NaN for an empty one."""

    def of_part(columns: slice) -> Matrix:
        part = values[:, columns]
        return np.array([np.fmin.reduce(part), np.fmax.reduce(part)])

    return _by_columns(of_part, values)


def gap_counts(values: Matrix) -> np.ndarray:
    """How many of each column's cells are NaN."""
    return _by_columns(lambda columns: np.isnan(values[:, columns]).sum(0), values)


def _by_columns(work: Callable[[slice], np.ndarray], values: Matrix) -> np.ndarray:
    """A few columns at a time, on threads, where each lies in one piece."""
    n, p = values.shape
    parts = row_blocks(p, n) if values.flags.fnc and values.size else [ALL]
    return np.concatenate(threaded_map(work, parts), axis=-1)
