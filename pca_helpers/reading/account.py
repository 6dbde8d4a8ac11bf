"""What became of each row of a file."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, NamedTuple

from ..wording import count, listing

MOST_NAMED = 5


class Reason(Enum):
    """Why a row is not a case. The value words it for one row and for several."""

    HEADER = ("header", "header rows")
    ABOVE = ("above the table", "above the table")
    UNITS = ("row of units", "rows of units")
    ANNOTATION = ("row of text about the columns", "rows of text about the columns")
    REPEATED_HEADER = ("repeat of the header", "repeats of the header")
    SUMMARY = ("summary of other rows", "summaries of other rows")
    NOTE = ("note", "notes")
    BLANK = ("blank", "blank")
    SKIPPED = ("skipped as asked", "skipped as asked")
    REMOVED = ("removed before the analysis", "removed before the analysis")
    EMPTY = ("with no measurements", "with no measurements")


class Rows(NamedTuple):
    """How many rows, and the first few."""

    number: int
    first: list[str]


@dataclass(frozen=True)
class Account:
    """Of `total` rows, those not `set_aside` are cases (variables, if transposed)."""

    total: int
    set_aside: Mapping[Reason, Rows] = field(default_factory=dict)
    from_file: bool = False
    transposed: bool = False

    @property
    def n_used(self) -> int:
        return self.total - sum(rows.number for rows in self.set_aside.values())

    @property
    def counts(self) -> dict[str, int]:
        """The numbers of rows, as plain data. All but the total add up to it."""
        others = {why.name.lower(): rows.number for why, rows in self.set_aside.items()}
        return {"total": self.total, f"{self._noun}s": self.n_used, **others}

    def without(self, reason: Reason, rows: Collection[object]) -> Account:
        """The account with further rows set aside."""
        if not len(rows):
            return self
        number, first = self.set_aside.get(reason, Rows(0, []))
        named = [str(row) for row, _ in zip(rows, range(MOST_NAMED), strict=False)]
        entry = Rows(number + len(rows), [*first, *named][:MOST_NAMED])
        return replace(self, set_aside={**self.set_aside, reason: entry})

    def to_dict(self) -> dict[str, Any]:
        """The account as `DataFrame.attrs` keeps it."""
        entries = {why.name: list(rows) for why, rows in self.set_aside.items()}
        return {"total": self.total, "set_aside": entries}

    @classmethod
    def of_table(
        cls, stored: Mapping[str, Any] | None, n_rows: int | None = None
    ) -> Account:
        """The account of a table of `n_rows`, which may have changed since reading."""
        if stored is None:
            return cls(n_rows or 0)
        entries = {Reason[why]: Rows(*n) for why, n in stored["set_aside"].items()}
        n_read = cls(stored["total"], entries).n_used
        removed = 0 if n_rows is None else n_read - n_rows
        if removed < 0:
            return cls(n_read - removed)
        if removed:
            entries[Reason.REMOVED] = Rows(removed, [])
        return cls(stored["total"], entries, from_file=True)

    @property
    def notes(self) -> list[str]:
        """A sentence on the rows that a user may not expect to be set aside."""
        plain = (Reason.HEADER, Reason.BLANK)
        parts = [self._phrase(why) for why in self.set_aside if why not in plain]
        return [f"Set aside: {listing(parts, 20)}."] if parts else []

    @property
    def _noun(self) -> str:
        return "variable" if self.transposed else "case"

    def _phrase(self, reason: Reason) -> str:
        number, first = self.set_aside[reason]
        phrase = f"{number:,} {reason.value[number > 1]}"
        if not first or reason is Reason.BLANK:
            return phrase
        more = [f"{number - len(first):,} more"] * (number > len(first))
        return f"{phrase} (row{'s' * (number > 1)} {listing(first + more, 9)})"

    def __str__(self) -> str:
        """
        >>> print(Account(9).without(Reason.HEADER, [1]).without(Reason.NOTE, [8, 9]))
        The table's 9 rows: 6 cases, 1 header (row 1) and 2 notes (rows 8 and 9).
        """
        others = [self._phrase(why) for why in Reason if why in self.set_aside]
        parts = listing([count(self.n_used, self._noun), *others], 20)
        whose = "file" if self.from_file else "table"
        return f"The {whose}'s {count(self.total, 'row')}: {parts}."
