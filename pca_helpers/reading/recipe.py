"""How a table was read, as plain data, so that new rows can be read the same way."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from . import codes
from .cases import NewRows, as_categories, cell_notes, split_rows
from .cells import Mask
from .frames import Provenance, as_frame, find_columns
from .measurements import Measurements
from .samples import joined
from .transposing import transposed
from .units import refuse_other_units


@dataclass(frozen=True)
class Recipe:
    """The columns of a fitted table, and what their cells were taken to mean."""

    numbers: list[str]
    # The range of each of those, rounded outwards.
    low: list[float]
    high: list[float]
    categories: list[str]
    labels: list[str]
    date: str | None
    transposed: bool
    decimal: str | None
    units: dict[str, str]
    gap_codes: dict[str, list[float]]
    missing_numbers: list[float] | None
    missing_words: list[str]
    below_limit: float | None
    counts: bool

    def to_dict(self) -> dict[str, Any]:
        """The recipe as JSON can hold it."""
        return dict(vars(self))

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Recipe:
        """The recipe that `to_dict` gave, or a ValueError if it is damaged."""
        try:
            recipe = cls(**{name: stored[name] for name in cls.__annotations__})
            texts = [*recipe.numbers, *recipe.categories, *recipe.labels]
            texts += [*recipe.missing_words, *recipe.units.values()]
            ranges = np.array([recipe.low, recipe.high], float)
            listed = [*recipe.gap_codes.values(), recipe.missing_numbers or []]
            sound = (
                all(isinstance(text, str) for text in texts)
                and ranges.shape == (2, len(recipe.numbers))
                and np.isfinite([float(code) for part in listed for code in part]).all()
                and recipe.decimal in (None, ".", ",")
                and 0 <= (recipe.below_limit or 0) <= 1
            )
        except KeyError, TypeError, ValueError, AttributeError:
            sound = False
        if not sound:
            raise ValueError("The record of how the table was read is damaged.")
        return recipe

    def only(self, wanted: Iterable[str]) -> Recipe:
        """The recipe for these of its columns of numbers, in this order."""
        places = {name: place for place, name in enumerate(self.numbers)}
        kept = {name: places[name] for name in wanted}
        return replace(
            self,
            numbers=list(kept),
            low=[self.low[place] for place in kept.values()],
            high=[self.high[place] for place in kept.values()],
            units={name: unit for name, unit in self.units.items() if name in kept},
        )

    def apply(self, table: object, samples: object = None) -> NewRows:
        """Read further rows as the fitted ones were read."""
        try:
            return self._apply(table, samples)
        except ValueError as error:
            raise ValueError(f"In the new rows: {error}") from error

    def _apply(self, table: object, samples: object) -> NewRows:
        frame, about = as_frame(table), Provenance.of(table)
        about.decimal = about.decimal or self.decimal
        wanted = [*self.numbers, *self.categories]
        nameless = frame.columns.equals(pd.RangeIndex(frame.shape[1]).astype(str))
        if nameless and frame.shape[1] == len(wanted):
            frame = frame.set_axis(wanted, axis=1)
        if self.transposed and frame.columns.isin(wanted).sum() <= len(wanted) / 2:
            frame, about = transposed(frame, about)
        if samples is not None:
            frame, about = joined(frame, about, samples, transpose=False)
        chosen = frame[find_columns(wanted, frame.columns)]
        about.units = {
            name: about.units[theirs]
            for name, theirs in zip(wanted, chosen.columns.tolist(), strict=True)
            if theirs in about.units
        }
        chosen = chosen.set_axis(wanted, axis=1)

        found = Measurements.of(chosen[self.numbers], about, self.missing_words)
        gap_codes = found.blank(self._codes(found))
        refuse_other_units(found, self.units, self.low, self.high, self.counts)
        below = found.fill_limits(self.low, self.high, self.below_limit)
        missing = codes.Missing(self.missing_numbers, self.missing_words)
        rows = split_rows(
            pd.DataFrame(found.values, frame.index, self.numbers, copy=False),
            as_categories(chosen[self.categories], missing),
            frame[[name for name in self.labels if name in frame]],
            about,
        )
        if not len(rows.numbers):
            raise ValueError("There are no measurements.")
        notes = cell_notes(gap_codes, below, self.below_limit)
        date = self.date if self.date in rows.labels else None
        return replace(rows, date=date, notes=(*rows.notes, *notes))

    def _codes(self, found: Measurements) -> dict[float, Mask]:
        """The fitted table's codes, and any other that is far from its ranges."""
        if self.missing_numbers is not None:
            return dict.fromkeys(self.missing_numbers, np.ones(len(self.numbers), bool))
        low, high = np.array(self.low, float), np.array(self.high, float)
        known = {code for listed in self.gap_codes.values() for code in listed}
        strays = found.values[(found.values < low) | (found.values > high)]
        for code in codes.held_candidates(strays, self.counts):
            holds = codes.is_among(found.values, [code]).any(axis=0)
            if abs(code) >= 99 and (holds & codes.is_far(code, low, high)).any():
                known.add(code)
        return {
            code: codes.could_be_code(code, low, high)
            | np.array([code in self.gap_codes.get(name, ()) for name in self.numbers])
            for code in sorted(known)
        }
