"""Tables with a line per case: scores, labels and unusual rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..analyses.outliers.check import OutlierCheck
from ..analyses.outliers.detector import OutlierDetector
from ..plots.groups import MOST_GROUPS
from ..reading.cells import tidy
from ..reading.layout import column_names
from ..steps import Vector
from ..wording import listing
from .columns import find_columns

MOST_EXPLAINED_ROWS = 1000
MOST_BLAMED = 3
# Further down, a repeated name does little harm: the row's number comes with it.
MOST_COMPARED_NAMES = 50_000
N_COMMONEST_GROUPS, OTHERS = 12, "(all others)"
VERDICT = ["name", "T² / limit", "Q / limit", "mainly because of"]


@dataclass(frozen=True, eq=False)
class Placed:
    """Rows in a fitted model. `check` is None if too few rows were there for limits.

    `data` is the prepared table with its gaps. `label_gaps` holds the words, such as
    NA, that stood for a missing label. `indicators` are the columns of categories.
    """

    data: pd.DataFrame
    labels: pd.DataFrame
    label_gaps: dict[str, str]
    scores: pd.DataFrame
    detector: OutlierDetector | None
    check: OutlierCheck | None
    indicators: frozenset[str]
    notes: tuple[str, ...] = ()

    @cached_property
    def table(self) -> pd.DataFrame:
        return _beside(self.labels, self._results())

    def as_typed(self) -> pd.DataFrame:
        """`table`, with the file's own words for missing labels."""
        labels = self.labels.astype(dict.fromkeys(self.label_gaps, object))
        return _beside(labels.fillna(self.label_gaps), self._results())

    @cached_property
    def worst(self) -> NDArray[np.intp]:
        """The check's flagged rows, if there is a check."""
        return np.arange(0) if self.check is None else self.check.worst

    @property
    def n_unjudged(self) -> int:
        """How many rows have too few measured cells to be called normal."""
        return 0 if self.check is None else int((~self.check.judged).sum())

    @cached_property
    def unusual(self) -> pd.DataFrame:
        """The flagged rows, worst first, with the columns to blame and the labels."""
        check, worst = self.check, self.worst
        verdict = pd.DataFrame(columns=VERDICT, index=self.data.index[worst])
        if check is not None and len(worst):
            t2 = (check.t2.to_numpy() / check.row_limits("t2"))[worst]
            q = (check.q.to_numpy() / check.row_limits("q"))[worst]
            causes = self._causes(worst[:MOST_EXPLAINED_ROWS], q > t2)
            causes += [""] * (len(worst) - len(causes))
            columns = zip(VERDICT, [self.names(worst), t2, q, causes], strict=True)
            verdict = pd.DataFrame(dict(columns)).set_axis(verdict.index)
        both = _beside(self.labels.iloc[worst], verdict)
        return both[[*VERDICT, *both.columns[: -len(VERDICT)]]]

    def names(
        self, rows: NDArray[np.intp] | slice = slice(None), brief: bool = False
    ) -> pd.Index:
        """What to call these rows: a label that tells them apart, and their number."""
        numbers = self.data.index[rows].astype(str)
        if self.data.index.dtype.kind not in "iu":
            return numbers.fillna("")
        if self._own_names is None:
            return "row " + numbers
        own = self._own_names[rows]
        return own if brief else own + " (row " + numbers + ")"

    @cached_property
    def _own_names(self) -> pd.Index | None:
        """A label that tells the rows apart, where the index only numbers them."""
        for name in _text_first(self.labels):
            column = self.labels[name]
            if column.head(MOST_COMPARED_NAMES).is_unique and not column.hasnans:
                if column.dtype.kind in "OM":
                    return pd.Index(column.astype(str))
                if not name.startswith("Unnamed: ") and not (column % 1).any():
                    word = "id" if name == "column 1" else name
                    return f"{word} " + pd.Index(column.map(tidy))
        return None

    def _results(self) -> pd.DataFrame:
        if (check := self.check) is None:
            return self.scores
        unusual = check.flagged.array
        if self.n_unjudged:
            unusual = check.flagged.astype("boolean").where(check.judged).array
        return self.scores.assign(T2=check.t2.array, Q=check.q.array, unusual=unusual)

    def _causes(self, rows: NDArray[np.intp], by_q: NDArray[np.bool_]) -> list[str]:
        assert self.detector is not None
        q, t2 = (
            self.detector.contributions(self.data.iloc[rows], statistic, signed=True)
            for statistic in ("q", "t2")
        )
        parts = np.where(by_q[: len(rows), None], q, t2)
        return [self._cause(*row) for row in zip(parts, by_q, strict=False)]

    def _cause(self, signed: Vector, off_model: bool) -> str:
        parts = np.abs(signed)
        large = np.flatnonzero(parts >= parts.max() / 3)
        order = large[np.argsort(-(parts[large] / parts.max()).round(9), kind="stable")]
        order = order[:MOST_BLAMED]
        blamed = listing(self._state(j, signed[j] > 0) for j in order)
        if parts[order].sum() < parts.sum() / 3:
            blamed = f"many columns, led by {blamed}"
        return f"{blamed}, given the rest of the row" if off_model else blamed

    def _state(self, column: int, high: bool) -> str:
        if (name := self.data.columns[column]) in self.indicators:
            return name if high else f"not {name}"
        return f"{name} {'high' if high else 'low'}"


def _text_first(labels: pd.DataFrame) -> list[str]:
    return sorted(labels, key=lambda name: labels[name].dtype.kind != "O")


def _beside(labels: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """Labels, then results. A label that has a result's name gives way."""
    taken = [results.index.name or "row", *results.columns]
    names = column_names([*taken, *labels], len(taken) + labels.shape[1])
    labels = labels.set_axis(names[len(taken) :], axis=1)
    return pd.concat([labels, results], axis=1)


def shades(labels: pd.DataFrame, color: str | None) -> pd.Series | None:
    """The label to colour by. Past a legend's worth, rarer groups are merged."""
    if color is None and (color := _default_color(labels)) is None:
        return None
    (name,) = find_columns(color, labels)
    column = labels[name]
    if column.dtype.kind in "iuf" and column.nunique() > MOST_GROUPS:
        return column
    codes, cells = pd.factorize(column)
    texts = np.array([*map(tidy, cells), np.nan], dtype=object)
    column = pd.Series(texts[codes], column.index, object, name)
    if len(cells) + (codes.min() < 0) <= MOST_GROUPS:
        return column
    commonest = column.value_counts().index[:N_COMMONEST_GROUPS]
    return column.where(column.isin(commonest), OTHERS)


def _default_color(labels: pd.DataFrame) -> str | None:
    """The first label that splits the rows into a few groups, text before numbers."""
    most = min(MOST_GROUPS, len(labels) / 2)
    for name in _text_first(labels):
        column = labels[name]
        if column.head(100).nunique() <= most and 2 <= column.nunique() <= most:
            return name
    return None
