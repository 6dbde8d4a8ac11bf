"""Columns as floats, with gaps for their codes and low values for detection limits."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..steps import Matrix, Vector
from . import cells
from .cells import Mask, Meaning, Parsed
from .codes import is_among
from .frames import Provenance, as_floats, extremes, is_numeric

# Half the limit is the usual stand-in, and the mean of a value spread evenly below it.
HALF = 0.5


@dataclass
class Measurements:
    """Numbers on their way to an analysis. `typed` has the columns that were text."""

    names: list[str]
    rows: pd.Index
    values: Matrix
    typed: dict[int, Parsed]
    units: dict[str, str]
    extremes: Matrix  # of `values`, kept up to date

    @classmethod
    def of(
        cls,
        frame: pd.DataFrame,
        about: Provenance,
        gap_words: Collection[str] = (),
    ) -> Measurements:
        """Read every column as numbers, and stop at a cell that is none."""
        names, numeric = frame.columns.tolist(), is_numeric(frame)
        if numeric.all():
            values = as_floats(frame)
        else:
            values = np.empty(frame.shape, order="F")
            values[:, numeric] = as_floats(frame.loc[:, numeric])
            values[:, ~numeric] = 0
        infinite = np.isinf(ends := extremes(values)).any(axis=0)
        typed, units = {}, {n: about.units[n] for n in names if n in about.units}
        for j in np.flatnonzero(~numeric | infinite).tolist():
            column = frame.iloc[:, j]
            if column.dtype.kind == "b":
                column = column.astype(float)
            elif names[j] in about.value_codes:
                column = column.astype(object).replace(about.value_codes[names[j]])
            typed[j] = parsed = cells.parse_column(column, about.decimal, gap_words)
            cells.refuse_faults(column, parsed)
            values[:, j] = parsed.numbers
            units |= {names[j]: parsed.unit} if parsed.unit else {}
        return cls(
            names,
            frame.index,
            values,
            typed,
            units,
            extremes(values) if typed else ends,
        )

    def blank(self, codes: Mapping[float, Mask]) -> dict[str, list[float]]:
        """Make gaps of each code in its columns. Returns the codes by column."""
        found: dict[str, list[float]] = {}
        for code, columns in codes.items():
            if (
                columns.any()
                and (gaps := is_among(self.values, [code]) & columns).any()
            ):
                self.values = np.where(gaps, np.nan, self.values)
                self.extremes = extremes(self.values)
                for j in np.flatnonzero(gaps.any(axis=0)):
                    found.setdefault(self.names[j], []).append(code)
        return found

    def ranges(self) -> tuple[Vector, Vector]:
        """Each column's range, rounded outwards so that it gives no case's value."""
        low, high = self.extremes
        with np.errstate(all="ignore"):
            ends = np.array([-low, high])
            step = 10 ** (np.floor(np.log10(np.abs(ends))) - 2)
            rounded = np.ceil((ends / step).round(6)) * step
        low, high = np.where(np.isfinite(rounded), rounded, ends)
        return 0 - low, high

    def fill_limits(
        self, low: Sequence[float], high: Sequence[float], fraction: float | None
    ) -> dict[str, int]:
        """Give each cell below a detection limit a `fraction` of that limit.

        A limit that the cell does not state is `low`, the least value detected.
        Returns how many such cells each column has.
        """
        if fraction is not None and not 0 <= fraction <= 1:
            raise ValueError(
                f"below_limit is a fraction from 0 to 1, not {fraction!r}."
            )
        found = {}
        for j, parsed in self.typed.items():
            column = self.values[:, j]
            reaches_zero = 0 <= low[j] <= high[j] / 4
            if reaches_zero:
                column[parsed.meanings == Meaning.NONE] = 0
            undetected = parsed.meanings == Meaning.ND
            # A column that is mostly ND is set aside, whatever ND means.
            doubtful = 0 < undetected.mean() <= 0.5 and low[j] > 0 and not reaches_zero
            if doubtful and fraction is None:
                raise ValueError(
                    f"Column {self.names[j]!r} has ND in row "
                    f"{self.rows[undetected.argmax()]}, and values from {low[j]:g} to "
                    f"{high[j]:g}. Use --below-limit 0.5 if it means not detected, or "
                    "--missing with that word if it means no data."
                )
            # A column with negative values has no detection limit, so ND is no data.
            undetected &= low[j] >= 0 or np.isnan(low[j])
            below = (parsed.meanings == Meaning.BELOW_LIMIT) | undetected
            if below.any():
                limits = np.nan_to_num(parsed.stated[below], nan=low[j])
                scaled = limits * (HALF if fraction is None else fraction)
                column[below] = np.minimum(scaled, limits)
                found[self.names[j]] = int(below.sum())
        if self.typed:
            self.extremes = extremes(self.values)
        return found
