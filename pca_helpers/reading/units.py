"""Refuse new rows that are in another unit than the fitted ones."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..steps import Vector
from .measurements import Measurements

POWERS_OF_TEN = 10.0 ** np.array([*range(-9, 0), *range(1, 10)])
# Pounds, inches, feet, ounces, grams in a pound, joules and minutes.
FACTORS = np.array([2.2046, 2.54, 25.4, 3.2808, 30.48, 28.35, 453.6, 4.184, 60])
# Kelvins and degrees Fahrenheit to Celsius and back, as a factor and an offset.
TEMPERATURES = np.array([(1, -273.15), (1, 273.15), (1 / 1.8, -32 / 1.8), (1.8, 32)])
# A few rows that lie outside the fitted range may merely be unusual.
LEAST_FOR_TENS, LEAST_FOR_OTHERS = 3, 8


def refuse_other_units(
    new: Measurements,
    units: Mapping[str, str],
    low: Sequence[float],
    high: Sequence[float],
    counts: bool,
) -> None:
    """`units`, `low` and `high` are the fitted rows'. Counts have no unit."""
    inside = (new.values >= low) & (new.values <= high)
    outside = inside.sum(axis=0) < np.isfinite(new.values).sum(axis=0) / 4
    for j, name in enumerate(new.names):
        ours, theirs = units.get(name, ""), new.units.get(name, "")
        if ours and theirs:
            differs = _spelling(ours) != _spelling(theirs)
        elif counts or not outside[j] or low[j] == high[j]:
            continue
        else:
            values = np.unique(new.values[np.isfinite(new.values[:, j]), j])
            differs = bool(theirs) or _converts(
                values, low[j], high[j], bool(ours), bool(outside.mean() <= 0.5)
            )
        if differs:
            example = new.values[np.isfinite(new.values[:, j]).argmax(), j]
            raise ValueError(
                f"Column {name!r} is in another unit: it has "
                f"{f'{example:g} {theirs}'.strip()}, where the fitted rows run "
                f"from {low[j]:g} to {f'{high[j]:g} {ours}'.strip()}. Convert it."
            )


def _converts(
    values: Vector, low: float, high: float, had_unit: bool, others_fit: bool
) -> bool:
    """Whether a usual conversion brings these distinct values into the range."""

    def fit(converted: np.ndarray) -> np.ndarray:
        return ((converted >= low) & (converted <= high)).mean(axis=1) >= 0.75

    tenfold = values * POWERS_OF_TEN[:, None]
    # Rows that were shifted, and not rescaled, would now be bunched.
    spread = np.ptp(tenfold, axis=1) > (high - low) / 20
    if (had_unit or len(values) >= LEAST_FOR_TENS) and any(
        fit(tenfold) & (spread | had_unit)
    ):
        return True
    scaled = values * np.concatenate([FACTORS, 1 / FACTORS])[:, None]
    others = np.vstack([scaled, values * TEMPERATURES[:, :1] + TEMPERATURES[:, 1:]])
    spread = np.ptp(others, axis=1) > 0.4 * (high - low)
    return others_fit and len(values) >= LEAST_FOR_OTHERS and any(fit(others) & spread)


def _spelling(unit: str) -> str:
    """A unit, but for the ways in which one unit is written."""
    return unit.translate(str.maketrans("µμL", "uul", " .")).replace("Kg", "kg")
