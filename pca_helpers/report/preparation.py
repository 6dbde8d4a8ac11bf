"""Turn the chosen columns into the table that is analysed, and new rows likewise."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from .. import prepare
from ..analyses.mixed.encoding import Encoding
from ..wording import count
from .columns import NewRows, SplitTable, find_columns
from .options import Options


@dataclass(frozen=True, eq=False)
class Prepared:
    """A table ready for PCA, with its gaps, and each row's position among the cases."""

    table: pd.DataFrame
    rows: np.ndarray | slice
    # The transformed numbers, before `top` chose among them.
    candidates: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Preparation:
    """A transform, a choice of columns and a coding of categories, in that order."""

    transform: str | None = None
    log_columns: list[str] | None = None
    mean_depth: float | None = None
    kept: list[str] | None = None
    encoding: Encoding | None = None

    @classmethod
    def learn(cls, source: SplitTable, options: Options) -> tuple[Self, Prepared]:
        """Settle whatever depends on the first table, and prepare that table."""
        numbers, transform = source.numbers, options.transform
        if transform == "log-ratios" and numbers.shape[1] < 3:
            raise ValueError(
                "Two parts have only one log-ratio, so a PCA of log-ratios needs 3."
            )
        steps = cls(
            transform,
            find_columns(options.log_columns, numbers.columns) or None,
            float(numbers.to_numpy().sum(1).mean()) if transform == "counts" else None,
        )
        candidates, rows = steps._transformed(source)
        if transform:
            candidates = candidates.loc[:, _varies(candidates, numbers)]
        kept = candidates.columns
        if options.top and len(kept):
            kept = kept[
                kept.isin(prepare.most_variable(candidates, options.top).columns)
            ]
        if len(kept) + source.categories.shape[1] < 2:
            raise ValueError(f"After --transform {transform}, under 2 columns vary.")
        if len(kept) < numbers.shape[1]:
            steps = replace(steps, kept=kept.tolist())
        if source.categories.shape[1]:
            both = pd.concat([candidates[kept], source.categories], axis=1)
            coding = Encoding.learn(both, list(source.categories), source.weights)
            steps = replace(steps, encoding=coding)
        return steps, Prepared(steps._coded(candidates, source), rows, candidates)

    @property
    def indicators(self) -> frozenset[str]:
        """The prepared columns that each stand for one category."""
        coding = self.encoding
        return frozenset(coding.names[coding.is_indicator] if coding else ())

    def apply(self, cases: NewRows) -> Prepared:
        """Prepare further rows. Nothing is learnt from them."""
        numbers, rows = self._transformed(cases)
        return Prepared(self._coded(numbers, cases), rows, numbers)

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"encoding": self.encoding and self.encoding.to_dict()}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        encoding = data["encoding"] and Encoding.from_dict(data["encoding"])
        return replace(cls(**data), encoding=encoding)

    def _transformed(self, cases: NewRows) -> tuple[pd.DataFrame, np.ndarray | slice]:
        numbers = cases.numbers
        match self.transform:
            case "log":
                numbers = prepare.logs(numbers, self.log_columns)
            case "counts":
                numbers = prepare.log_counts(numbers, mean_depth=self.mean_depth)
            case "log-ratios":
                numbers = prepare.log_ratios(numbers)
            case "changes":
                return _changes(numbers, cases.times)
        return numbers, slice(None)

    def _coded(self, numbers: pd.DataFrame, cases: NewRows) -> pd.DataFrame:
        if self.kept is not None:
            numbers = numbers[self.kept]
        if self.encoding is None:
            return numbers
        return self.encoding.apply(pd.concat([numbers, cases.categories], axis=1))


def time_order(times: pd.Series | None) -> np.ndarray | None:
    """The rows' positions from earliest to latest, if each has a time of its own."""
    if times is None or times.hasnans or not times.is_unique:
        return None
    return times.argsort().to_numpy()


def _changes(
    numbers: pd.DataFrame, times: pd.Series | None
) -> tuple[pd.DataFrame, np.ndarray]:
    """Each row less the one before it in time, or in the file if there are no dates."""
    order = np.arange(len(numbers)) if times is None else time_order(times)
    if order is None:
        assert times is not None
        row = times.index[times.isna() | times.duplicated()][0]
        raise ValueError(
            f"Changes need one series, with a date of its own in each row, but in row "
            f"{row} {times.name!r} is empty or repeats. Correct it, or exclude that "
            "column to take the rows in the file's order."
        )
    changes = numbers.iloc[order].diff()
    known = changes.notna().any(axis=1).to_numpy()
    if not known.any():
        raise ValueError(
            f"There is no change to analyse in {count(len(numbers), 'row')}: each is "
            "measured from the row before it, so include that row."
        )
    return changes[known], order[known]


def _varies(transformed: pd.DataFrame, numbers: pd.DataFrame) -> np.ndarray:
    """Columns that vary by more than the transform's rounding.

    A gene that was never counted does not, nor do the changes in a steady rise.
    """
    values = transformed.to_numpy()
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    size = np.maximum(high, -low)
    if len(transformed) < len(numbers):  # a difference has its terms' rounding
        size = np.fmax.reduce(np.abs(numbers.to_numpy()))
    return high - low > 64 * np.finfo(float).eps * size
