"""Decide what each column is for: analysis, labelling the rows, or nothing."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..reading import codes, limits, sorting
from ..reading.cases import NewRows, as_categories, cell_notes, split_rows
from ..reading.cells import Mask
from ..reading.codes import Missing
from ..reading.dates import as_times
from ..reading.doubts import refuse_doubtful_codes
from ..reading.frames import Provenance, as_frame, find_columns, name_list
from ..reading.measurements import Measurements
from ..reading.orientation import refuse_sideways
from ..reading.recipe import Recipe
from ..reading.roles import MOST_GROUPS, Decision, Kind, Role
from ..reading.samples import joined
from ..reading.summaries import summary_rows
from ..reading.transposing import transposed
from ..steps import Matrix
from ..wording import count
from .column_code import Steps

__all__ = [
    "MOST_GROUPS",
    "Kind",
    "NewRows",
    "Recipe",
    "Role",
    "SplitTable",
    "arrange",
    "as_frame",
    "as_times",
    "categories_in",
    "find_columns",
    "numbers_in",
    "sort_columns",
]


@dataclass(frozen=True, eq=False)
class SplitTable(NewRows):
    """A table split by the part that each column plays, and how that was decided."""

    decided: dict[str, Decision]
    weights: pd.Series | None
    # The analysed columns whose few whole numbers may well be category codes.
    coded: list[str]
    below_limit: dict[str, int]
    descriptions: dict[str, str]
    recipe: Recipe
    steps: Steps

    gap_codes = property(lambda self: self.recipe.gap_codes)
    transposed = property(lambda self: self.recipe.transposed)

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {name: decision.kind for name, decision in self.decided.items()}

    @cached_property
    def decisions(self) -> pd.DataFrame:
        """Each column's role, and the reason in words."""
        return pd.DataFrame(
            [(d.kind.role.value, d.why) for d in self.decided.values()],
            pd.Index(self.decided, name="column"),
            ["role", "why"],
        )

    @property
    def code(self) -> list[str]:
        """Python that makes `X`, `labels`, and any `w` and `times`, from `table`."""
        return self.steps.lines(self.kinds, self.recipe)


def sort_columns(
    table: object,
    columns: object = None,
    exclude: object = (),
    color: object = None,
    missing: object = None,
    *,
    transpose: bool | None = None,
    samples: object = None,
    categories: object = (),
    row_weights: object = None,
    below_limit: float | None = None,
    keep_rows: Collection[object] = (),
    transform: str | None = None,
) -> SplitTable:
    """Sort a table's columns. The other arguments are those of `analyze`."""
    given = as_frame(table)
    limits.check_shape(*given.shape)
    frame, about, left_out = _arranged(
        given, Provenance.of(table), transpose, samples, exclude
    )
    if len(frame) < 3:
        raise ValueError(f"The table has {count(len(frame), 'row')}; a report needs 3.")
    told, counts = Missing.of(missing), transform == "counts"
    exclude = [name for name in name_list(exclude) if name not in left_out]
    asked = sorting.asked_for(
        frame.columns, columns, exclude, color, categories, row_weights
    )
    decided = sorting.guessed(frame, about, told, asked, columns is None, counts)

    candidates = [name for name, d in decided.items() if d.kind is Kind.NUMBERS]
    found = Measurements.of(frame[candidates], about, told.words)
    if told.numbers is not None:
        everywhere = np.ones(len(candidates), bool)
        gap_codes = found.blank(dict.fromkeys(told.numbers, everywhere))
    else:
        gap_codes = found.blank(codes.guess_codes(found.values, found.extremes, counts))
        if not counts:
            refuse_doubtful_codes(found.values, candidates, frame.index)
    low, high = found.ranges()
    below = found.fill_limits(low.tolist(), high.tolist(), below_limit)
    # A part that never varies still counts towards its row's total.
    parts = transform in ("counts", "log-ratios")
    decided |= sorting.judged(found, asked, gap_codes, below, keep_constant=parts)
    decided |= sorting.summaries(found, decided, asked)

    used = np.array([decided[name].kind is Kind.NUMBERS for name in candidates], bool)
    values = found.values if used.all() else found.values[:, used]
    numbers = pd.DataFrame(values, frame.index, pd.Index(candidates)[used], copy=False)
    grouped = [name for name, kind in asked.items() if kind is Kind.CATEGORY]
    sorting.refuse_too_few(numbers.shape[1] + len(grouped), decided, frame)
    colors = [] if color is None else find_columns(color, frame.columns)
    labels = [n for n, d in decided.items() if d.kind.role is Role.LABEL or n in colors]
    # A code may have hidden a summary from read_table.
    summaries = np.zeros(len(frame), bool)
    if gap_codes or not about.checked:
        summaries = _summaries(values, frame[labels], [*keep_rows, *about.kept])
    rows = split_rows(
        numbers, as_categories(frame[grouped], told), frame[labels], about, summaries
    )
    if len(rows.numbers) < 3:
        raise ValueError(
            f"The table has measurements in {count(len(rows.numbers), 'row')}; a "
            "report needs 3."
        )

    analysed = numbers.columns.tolist()
    recipe = Recipe(
        numbers=candidates,
        low=np.nan_to_num(low).tolist(),
        high=np.nan_to_num(high).tolist(),
        categories=grouped,
        labels=labels,
        date=sorting.finest_date(rows.labels, decided),
        transposed=about.transposed,
        decimal=about.decimal,
        units=found.units,
        gap_codes=gap_codes,
        missing_numbers=told.numbers,
        missing_words=told.words,
        below_limit=below_limit,
        counts=counts,
    ).only(analysed)
    below = {name: n for name, n in below.items() if name in numbers}
    notes = [*cell_notes({}, below, below_limit), *sorting.column_notes(decided)]
    weight = next((n for n, kind in asked.items() if kind is Kind.WEIGHT), None)
    arrangement = ["samples=samples"] * (samples is not None)
    arrangement += [f"transpose={transpose}"] * (transpose is not None)
    arrangement += [f"exclude={left_out!r}"] * bool(left_out)
    as_given = isinstance(table, pd.DataFrame) and frame is given
    as_given &= frame.columns.equals(getattr(table, "columns", None))
    rows = replace(rows, date=recipe.date, notes=(*rows.notes, *notes))
    return SplitTable(
        **vars(rows),
        decided=sorting.with_gap_counts(decided, rows.numbers),
        weights=None if weight is None else _weights(rows.labels[weight], about),
        coded=sorting.maybe_codes(rows.numbers),
        below_limit=below,
        descriptions=about.descriptions,
        recipe=recipe,
        steps=Steps(
            arrangement=None if as_given else arrangement,
            has_typed_cells=bool(found.typed),
            summaries=frame.index[summaries].tolist(),
            has_empty_rows=bool(len(rows.empty_rows)),
            weight=weight,
        ),
    )


def arrange(
    table: object,
    *,
    transpose: bool | None = None,
    samples: object = None,
    exclude: object = (),
) -> pd.DataFrame:
    """The table with a row for each case, joined to its sample sheet if it has one.

    >>> genes = pd.DataFrame({"gene": ["Actb", "Xist"], "s1": [9, 0], "s2": [7, 5]})
    >>> sheet = pd.DataFrame({"name": ["s2", "s1"], "sex": ["F", "M"]})
    >>> arrange(genes, samples=sheet).loc["s1"].to_dict()
    {'sex': 'M', 'Actb': 9.0, 'Xist': 0.0}
    """
    frame, about, _ = _arranged(
        as_frame(table), Provenance.of(table), transpose, samples, exclude
    )
    frame.attrs = about.to_attrs()
    return frame


def numbers_in(
    table: object,
    names: Iterable[str],
    *,
    missing: object = (),
    codes: Mapping[str, list[float]] | None = None,
    below_limit: float | None = None,
) -> pd.DataFrame:
    """The named columns as floats, with NaN for gaps, however they were typed.

    `missing` lists the numbers and words that stand for a gap in all of them, and
    `codes` the numbers that do in some. A cell below a detection limit becomes the
    fraction `below_limit` of it, or half.

    >>> numbers_in(pd.DataFrame({"Mass ": ["1,5", "n/a"]}), ["mass"])["mass"].tolist()
    [1.5, nan]
    """
    frame, names, told = as_frame(table), list(names), Missing.of(missing)
    chosen = frame[find_columns(names, frame.columns)]
    found = Measurements.of(chosen, Provenance.of(table), told.words)
    found.blank(dict.fromkeys(told.numbers or (), np.ones(len(names), bool)))
    for name, listed in (codes or {}).items():
        found.blank(dict.fromkeys(listed, np.array(names) == name))
    low, high = found.ranges()
    found.fill_limits(low.tolist(), high.tolist(), below_limit)
    return pd.DataFrame(found.values, frame.index, names)


def categories_in(
    table: object, names: Iterable[str], *, missing: object = None
) -> pd.DataFrame:
    """The named columns as text, with NaN for gaps and for anything in `missing`."""
    frame = as_frame(table)
    return as_categories(frame[find_columns(names, frame.columns)], Missing.of(missing))


def _arranged(
    frame: pd.DataFrame,
    about: Provenance,
    transpose: bool | None,
    samples: object,
    exclude: object,
) -> tuple[pd.DataFrame, Provenance, list[str]]:
    """A row for each case, and those of `exclude` that were columns before that."""
    left_out = [name for name in name_list(exclude) if name in frame]
    if samples is not None:
        turned, known = joined(frame, about, samples, transpose)
    elif transpose:
        turned, known = transposed(frame, about)
    else:
        if transpose is None and not about.transposed:
            refuse_sideways(frame.drop(columns=left_out), about)
        return frame, about, []
    if known.transposed == about.transposed:
        return turned, known, []
    return turned.drop(index=left_out, errors="ignore"), known, left_out


def _summaries(values: Matrix, labels: pd.DataFrame, keep: Collection[object]) -> Mask:
    found, index = np.zeros(len(values), bool), labels.index
    named = [index.to_series(), *(labels[name] for name in labels.columns[:4])]
    texts = [column.astype(str) for column in named if column.dtype.kind == "O"]
    found[summary_rows(values, texts)] = True
    found[found] = ~index[found].astype(str).isin(map(str, keep))
    return found


def _weights(column: pd.Series, about: Provenance) -> pd.Series:
    values = Measurements.of(column.to_frame(), about).values[:, 0]
    if not (values > 0).all():
        place = int(np.argmin(values > 0))
        cell = "no value" if np.isnan(values[place]) else f"{values[place]:g}"
        raise ValueError(
            f"Weights must be above zero, but {column.name!r} has {cell} in row "
            f"{column.index[place]}. Correct it, or leave it out with --skip-rows."
        )
    return pd.Series(values, column.index, name=column.name)
