"""What a typed cell means: a number in one of its spellings, a gap, a limit or text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum, auto
from functools import lru_cache
from numbers import Real
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..steps import Vector

Mask = NDArray[np.bool_]


class Meaning(IntEnum):
    NUMBER = auto()
    GAP = auto()
    TEXT = auto()
    BELOW_LIMIT = auto()
    # These two depend on the column: not detected or no data; zero or no answer.
    ND = auto()
    NONE = auto()


GAPS = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "nan", "null", "<na>", "missing", "unknown", "?"}
    | {".", "..", "...", "*", "-", "--", "---", "–", "—", "\\n", "#n/a", "#na", "#nv"}
    | {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
_CURRENCY = r"[A-Z]{0,2}[$€£¥₹₩₽₺₪₱฿]|USD|EUR|GBP|CHF|[ACN][AUZ]D|[DNS][EKO]K|kr|Rs"
# Excel's accounting format shows zero as a dash, padded or beside the currency.
_ZERO = re.compile(rf"(?i)nil|zero|({_CURRENCY}) *-+|-+ *({_CURRENCY})")
_PADDED_ZERO = " -   "
_ND = re.compile(r"n[./]? ?d\.?")
# Whatever follows "less than" is a limit, by its name, its value or both.
_LESS_THAN = re.compile(r"(n\.?d\.?\W*)?(<|≤|less than |below |lt )(?!.*>)")
_BELOW = re.compile(
    r"l?lo[dqr]|m?[dqr]l|b[dq]l?|bl[dq]|bl?lo[dq]|nq|tr|traces?"
    r"|(not|non|un)(det|quant)[a-z]*"
)
_STATED = re.compile(r"[.,]?\d([\d.,]*\d)?(e-?\d+)?")
_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–’\u00a0\u202f\u2009", "--'   "
)
_NUMBER = re.compile(
    rf"(?P<before>\(?[+-]?)(?P<currency>{_CURRENCY})? *(?P<sign>[(-]?)"
    r"(?P<digits>[\d.,' ]*\d[.,]?)(?P<exponent>[eE][+-]?\d+)?(?P<after>[-)]?)"
    r"(?P<unit> ?(?:[%$€£¥]|°[CF]?|[kmµ]?g|[kcmµn]?m|m?[lLs]|pp[mbt]"
    r"|[a-zµμ]{1,4}/[a-zA-Z]{1,2}[23]?)"
    r"| (?![QH]\d|Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[^\d\s]\S{0,7})?"
)
_DIGITS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(,\d\d)*([,' ]\d{3})+)(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d*)?"),
}
_TO_PYTHON = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
# The spellings that need no thought, by decimal mark. Without one, whole numbers.
_PLAIN = {
    ".": r"^-?\d+(\.\d*)?([eE][+-]?\d+)?$",
    ",": r"^-?(\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?([eE][+-]?\d+)?$",
    None: r"^-?\d+$",
}


class Cell(NamedTuple):
    """`readings` is the number, or the limit, under each decimal mark that fits it."""

    meaning: Meaning
    readings: dict[str, float]
    unit: str = ""

    def value(self, mark: str) -> float:
        """A limit is typed by hand, so it may have the other decimal mark."""
        if self.meaning is Meaning.BELOW_LIMIT and len(self.readings) == 1:
            (mark,) = self.readings
        return self.readings.get(mark, np.nan)


@dataclass(frozen=True)
class Parsed:
    """A column's cells. `stated` holds the numbers, and the limit of a `<0.5`."""

    meanings: NDArray[np.int8]
    stated: Vector
    unit: str = ""

    @property
    def numbers(self) -> Vector:
        return np.where(self.meanings == Meaning.NUMBER, self.stated, np.nan)

    @property
    def faulty(self) -> Mask:
        return (self.meanings == Meaning.TEXT) | np.isinf(self.stated)

    @property
    def mostly_numbers(self) -> bool:
        n_numbers = np.count_nonzero(self.meanings == Meaning.NUMBER)
        n_limits = np.count_nonzero(self.meanings == Meaning.BELOW_LIMIT)
        n_words = np.count_nonzero(self.meanings == Meaning.TEXT)
        return bool(n_numbers + n_limits > n_words and (n_numbers or not n_words))


def tidy(cell: object) -> str:
    """A cell as text, without padding and with accents in one spelling."""
    if type(cell) is str and cell.isalnum() and cell.isascii():  # most names, quickly
        return cell
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e19:
        cell = int(cell)
    return unicodedata.normalize("NFC", str(cell)).replace("\0", "").strip()


def read_cell(cell: object) -> Cell:
    """What a cell would mean in a column of numbers.

    >>> read_cell("(1.234,5) kg")[1:], read_cell("1,234").readings
    (({',': -1234.5}, 'kg'), {'.': 1234.0, ',': 1.234})
    >>> [read_cell(text).meaning.name for text in ("n/a", "<0.5", "nil", "many")]
    ['GAP', 'BELOW_LIMIT', 'NUMBER', 'TEXT']
    """
    if isinstance(cell, str):
        return _read_text(cell)
    if pd.isna(cell) is True:
        return Cell(Meaning.GAP, {})
    if isinstance(cell, bool) or not isinstance(cell, Real | Decimal):
        return Cell(Meaning.TEXT, {})
    return Cell(Meaning.NUMBER, dict.fromkeys(_DIGITS, float(cell)))


@lru_cache(2**15)
def _read_text(text: str) -> Cell:
    if text == _PADDED_ZERO:
        text = "0"
    text = text.translate(_ASCII).strip(" \t\r\n\0\x1a")
    if number := _read_number(text):
        return number
    word = text.lower()
    if word in GAPS or text == "None":  # as Python writes a gap
        return Cell(Meaning.GAP, {})
    if _ZERO.fullmatch(word):
        return Cell(Meaning.NUMBER, dict.fromkeys(_DIGITS, 0.0))
    if word == "none" or _ND.fullmatch(word):
        return Cell(Meaning.NONE if word == "none" else Meaning.ND, {})
    if _LESS_THAN.match(word):
        limit = (stated := _STATED.search(word)) and _read_number(stated[0])
        return Cell(Meaning.BELOW_LIMIT, limit.readings if limit else {})
    below = _BELOW.fullmatch(re.sub("[ .-]", "", word))
    return Cell(Meaning.BELOW_LIMIT if below else Meaning.TEXT, {})


def _read_number(text: str) -> Cell | None:
    if not (match := _NUMBER.fullmatch(text)):
        return None
    before, currency, sign, digits, exponent, after, unit = match.groups("")
    signs = before + sign + after
    if signs not in ("", "+", "-", "()"):
        return None
    factor = -1 if signs in ("-", "()") else 1
    readings = {
        mark: factor * float(digits.translate(_TO_PYTHON[mark]) + exponent)
        for mark, pattern in _DIGITS.items()
        if pattern.fullmatch(digits)
    }
    return Cell(Meaning.NUMBER, readings, currency + unit.strip()) if readings else None


def plain_numbers(texts: pa.Array, decimal: str | None) -> Vector:
    """Many cells at once, with NaN for any that is left to `read_cell`.

    >>> plain_numbers(pa.array(["1.250,5", "3 kg", "-3"]), ",").tolist()
    [1250.5, nan, -3.0]
    """
    texts = pc.ascii_trim_whitespace(texts)
    plain = pc.if_else(pc.match_substring_regex(texts, _PLAIN[decimal]), texts, None)
    if decimal == ",":
        plain = pc.replace_substring(pc.replace_substring(plain, ".", ""), ",", ".")
    return plain.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)


def decimal_mark(cells: Iterable[Cell], quorum: float = 0) -> str | None:
    """The mark that most cells demand, if more than `quorum` of them do."""
    votes = Counter(
        mark for cell in cells if len(cell.readings) == 1 for mark in cell.readings
    )
    return next((mark for mark, n in votes.most_common(1) if n > quorum), None)


def is_code(cells: Iterable[object]) -> bool:
    """Whether digits would lose something as a number, as 007 and card numbers do."""
    lossy = False
    for cell in cells:
        text = cell.strip() if isinstance(cell, str) else ""
        if text.isdigit():
            lossy |= len(text) > 15 or (len(text) > 1 and text[0] == "0")
        elif text.lower() not in GAPS:
            return False
    return lossy


def parse_column(
    column: pd.Series, decimal: str | None = None, gap_words: Collection[str] = ()
) -> Parsed:
    """Read cells as numbers. `decimal` is the mark that the rest of the file uses.

    >>> parse_column(pd.Series(["1,5", "n/a", "1.250"])).numbers.tolist()
    [1.5, nan, 1250.0]
    """
    places, distinct = pd.factorize(column.to_numpy(object), use_na_sentinel=False)
    cells = [
        read_cell(None if gap_words and tidy(cell).lower() in gap_words else cell)
        for cell in distinct
    ]
    # One stray comma in a file of decimal points is a slip, not a second convention.
    quorum = max(1, len(cells) / 5) if decimal else 0
    mark = decimal_mark(cells, quorum) or decimal or _thousands_mark(cells)
    units: Counter[str] = Counter()
    for cell, times in zip(cells, np.bincount(places).tolist(), strict=True):
        if cell.meaning is Meaning.NUMBER and any(cell.readings.values()):
            units[cell.unit] += times
    unit = max(units, key=units.__getitem__, default="")

    stated = np.array([cell.value(mark or ".") for cell in cells])
    meanings = np.array([cell.meaning for cell in cells], np.int8)
    other_unit = np.array([cell.unit != unit for cell in cells], bool) & (stated != 0)
    meanings[(meanings == Meaning.NUMBER) & (np.isnan(stated) | other_unit)] = (
        Meaning.TEXT
    )
    parsed = Parsed(meanings[places], stated[places], unit)
    if mark is None and parsed.mostly_numbers:
        for code, cell in enumerate(cells):
            if len(set(cell.readings.values())) > 1:
                raise ValueError(
                    f"Column {column.name!r} has {distinct[code]!r} in row "
                    f"{column.index[np.argmax(places == code)]}, which could be "
                    f"{cell.readings['.']:g} or {cell.readings[',']:g}. Name the "
                    "decimal mark with --decimal (decimal= in read_table)."
                )
    return parsed


def _thousands_mark(cells: list[Cell]) -> str | None:
    """A point, where `1,200` stands beside `950` or follows a dollar or pound sign."""
    pairs = [(c.readings["."], c.readings[","], c.unit) for c in cells if c.readings]
    if any(point < comma for point, comma, _ in pairs if point > 0):
        return None
    evident = (100 <= a == b < 1000 or unit in ("$", "£") for a, b, unit in pairs)
    return "." if any(evident) else None


def refuse_faults(column: pd.Series, parsed: Parsed) -> None:
    """Stop at a cell that is not a finite number, and name it."""
    if parsed.faulty.any():
        faults = column[parsed.faulty]
        kind = f"numbers in {parsed.unit}" if parsed.unit else "numbers"
        more = f" (and {len(faults) - 1:,} more such)" if len(faults) > 1 else ""
        cell = tidy(faults.iloc[0])[:40]
        advice = (
            "A value above a limit is no gap: put a number in its place"
            if cell.startswith((">", "≥"))
            else "Correct the cell (to <LOD, if it is below a detection limit), list "
            "it under --missing if it stands for a gap"
        )
        raise ValueError(
            f"Column {column.name!r} should hold {kind}, but row {faults.index[0]} "
            f"has {cell!r}{more}. {advice}, or --exclude the column."
        )
