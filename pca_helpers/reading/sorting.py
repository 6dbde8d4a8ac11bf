"""Give each of a table's columns its kind: as asked, by its look, by its numbers."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from ..numerics.rounding import is_constant
from ..steps import Matrix
from ..wording import count, listing, percent
from . import cells, codes, names, roles
from .cells import Mask
from .codes import Missing
from .frames import (
    Provenance,
    as_floats,
    extremes,
    find_columns,
    gap_counts,
    is_numeric,
    whole_columns,
)
from .measurements import Measurements
from .roles import MOST_GROUPS, Company, Decision, Kind, Role
from .summaries import summary_columns

# In a wider table, only the columns at either end can be labels.
MOST_SCREENED_COLUMNS = 200
MOST_CODE_LEVELS = 7


def asked_for(
    known: pd.Index,
    columns: object,
    exclude: object,
    color: object,
    categories: object,
    row_weights: object,
) -> dict[str, Kind]:
    """The kinds that the user has settled. A colour may be analysed as well."""
    options = {
        Kind.COLOR: color,
        Kind.NUMBERS: columns,
        Kind.CATEGORY: categories,
        Kind.WEIGHT: row_weights,
        Kind.EXCLUDED: exclude,
    }
    asked: dict[str, Kind] = {}
    for kind, wanted in options.items():
        for name in [] if wanted is None else find_columns(wanted, known):
            if kind is Kind.EXCLUDED and asked.get(name) in _NEEDED:
                raise ValueError(
                    f"Column {name!r} is both {_NEEDED[asked[name]]} and excluded."
                )
            asked[name] = kind
    return asked


_NEEDED = {
    Kind.COLOR: "the colour",
    Kind.CATEGORY: "a category",
    Kind.WEIGHT: "the weights",
}


def guessed(
    frame: pd.DataFrame,
    about: Provenance,
    told: Missing,
    asked: Mapping[str, Kind],
    all_wanted: bool,
    counts: bool,
) -> dict[str, Decision]:
    """Each column's kind, before its numbers are looked at for gaps and constancy."""
    headings, numeric = frame.columns.tolist(), is_numeric(frame)
    usual = Decision(Kind.NUMBERS if all_wanted else Kind.NOT_CHOSEN)
    decided = dict.fromkeys(headings, usual)
    numbers = {}
    for name in frame.columns[~numeric].difference(asked, sort=False):
        if label := roles.text_label(frame[name], about, told.words, all_wanted):
            decided[name] = label
        elif not about.transposed:
            numbers[name] = cells.parse_column(frame[name], about.decimal).numbers

    stored = frame.columns[numeric]
    head = as_floats(frame.iloc[:1000].loc[:, numeric])
    whole = whole_columns(head)
    small = whole & (np.subtract(*extremes(head)) >= -10)
    screened = np.full(len(stored), len(stored) <= MOST_SCREENED_COLUMNS)
    screened[:10] = screened[-10:] = True
    # The variables of a transposed table, or of one of counts, are all of a kind.
    screened &= not about.transposed
    if counts:
        screened[3:] = False
    for name, is_whole in zip(stored[screened], whole[screened], strict=True):
        if is_whole or names.hints_at_a_label(name):
            numbers[name] = frame[name].to_numpy(float, na_value=np.nan)
    n_others = max(len(stored) - 1, 1)
    for name, values in numbers.items():
        company = Company(
            is_first=name == headings[0],
            is_last=name == headings[-1],
            of_whole=whole[stored != name].sum() > n_others / 2,
            of_ratings=counts or small[stored != name].sum() > n_others / 2,
        )
        present = values[np.isfinite(values) & ~codes.is_among(values, codes.PLAINEST)]
        if len(present) and (label := roles.number_label(name, present, company)):
            decided[name] = label

    for name in about.labels:
        if name in decided and decided[name].kind.role is not Role.LABEL:
            decided[name] = Decision(Kind.ANNOTATION)
    for name, kind in asked.items():
        decided[name] = Decision(kind, "chosen" if kind is Kind.NUMBERS else "")
    return decided


def judged(
    found: Measurements,
    asked: Collection[str],
    gap_codes: Mapping[str, list[float]],
    below: Mapping[str, int],
    keep_constant: bool,
) -> dict[str, Decision]:
    """The columns of numbers that are set aside, or of which there is more to say."""
    values, n_rows = found.values, len(found.values)
    low, high = found.extremes
    n_gaps = gap_counts(values)
    constant = is_constant(high - low, np.maximum(high, -low)) & (not keep_constant)
    binary = _has_two_values(values[:50], low, high) & (low < high)
    binary[binary] = _has_two_values(values[:, binary], low[binary], high[binary])
    noted = pd.Index(found.names).isin([*gap_codes, *below])
    decided = {}
    for j in np.flatnonzero(constant | binary | noted | (2 * n_gaps > n_rows)).tolist():
        name, n_present = found.names[j], n_rows - n_gaps[j]
        coded = listing(map(cells.tidy, gap_codes.get(name, ())))
        details = [f"{coded} read as missing"] * bool(coded)
        if not n_present:
            kind, reason = Kind.EMPTY, "empty"
        elif 2 * n_gaps[j] > n_rows and name not in asked:
            kind, reason = Kind.EMPTY, f"{percent(n_gaps[j] / n_rows)} empty"
        elif 2 * below.get(name, 0) > n_present and (name not in asked or constant[j]):
            share = percent(below[name] / n_present)
            kind, reason = Kind.BELOW_LIMIT, f"{share} below a detection limit"
        elif constant[j]:
            kind, reason = Kind.CONSTANT, f"constant at {low[j]:g}"
        else:
            kind, reason = Kind.NUMBERS, "chosen" if name in asked else "numbers"
            details += ["two values only"] * bool(binary[j])
            if name in below:
                details.append(f"{below[name]:,} below a detection limit")
        decided[name] = Decision(kind, "; ".join([reason, *details]))
    return decided


def summaries(
    found: Measurements, decided: Mapping[str, Decision], asked: Collection[str]
) -> dict[str, Decision]:
    """The columns that only repeat others, as their sum or their mean."""
    used = [
        j for j, name in enumerate(found.names) if decided[name].kind is Kind.NUMBERS
    ]
    if len(used) > MOST_SCREENED_COLUMNS:
        return {}
    headings = [found.names[j] for j in used]
    sample = found.values[:: max(len(found.values) // 1000, 1), used]
    return {
        headings[j]: Decision(Kind.SUMMARY, f"the {word} of the columns beside it")
        for j, word in summary_columns(sample, headings).items()
        if headings[j] not in asked
    }


def _has_two_values(values: Matrix, low: Matrix, high: Matrix) -> Mask:
    return ((values == low) | (values == high) | np.isnan(values)).all(axis=0)


def with_gap_counts(
    decided: dict[str, Decision], numbers: pd.DataFrame
) -> dict[str, Decision]:
    """The decisions, with the number of gaps in each analysed column."""
    n_gaps = gap_counts(numbers.to_numpy())
    return decided | {
        name: Decision(Kind.NUMBERS, f"{decided[name].why}; {count(n, 'gap')} filled")
        for name, n in zip(numbers.columns.tolist(), n_gaps.tolist(), strict=True)
        if n
    }


def column_notes(decided: Mapping[str, Decision]) -> list[str]:
    """Sentences on the guesses that a user is most likely to want undone."""
    notes = {
        Kind.GROUP: "Taken as codes for groups, and not analysed: {}. --columns or "
        "--categories brings a column in.",
        Kind.SUMMARY: "Not analysed, being the sum or the mean of other columns: {}. "
        "--columns brings a column in.",
        Kind.BELOW_LIMIT: "Set aside, with most values below a detection limit: {}. "
        "--columns brings a column in, with half the limit in those cells.",
    }
    return [
        note.format(listing(found))
        for kind, note in notes.items()
        if (found := [name for name, d in decided.items() if d.kind is kind])
    ]


def refuse_too_few(
    n_analysed: int, decided: Mapping[str, Decision], frame: pd.DataFrame
) -> None:
    """Stop unless there are two columns to analyse, and say what became of the rest."""
    if n_analysed >= 2:
        return
    others = [
        f"{n!r} ({d.why})" for n, d in decided.items() if d.kind.role != Role.ANALYSED
    ]
    groups = [
        name
        for name, decision in decided.items()
        if decision.kind in (Kind.TEXT, Kind.GROUP)
        and 1 < frame[name].nunique() <= min(MOST_GROUPS, len(frame) / 2)
    ]
    offer = f" To analyse categories, use --categories {','.join(groups)}."
    raise ValueError(
        f"PCA needs 2 columns of numbers that vary, and found {n_analysed}."
        + f" Not analysed: {listing(others)}." * bool(others)
        + offer * (n_analysed + len(groups) >= 2)
    )


def finest_date(labels: pd.DataFrame, decided: Mapping[str, Decision]) -> str | None:
    """The label that dates the rows most finely."""
    dates = [name for name in labels if decided[name].kind in (Kind.DATE, Kind.YEAR)]
    return max(dates, key=lambda name: labels[name].nunique(), default=None)


def maybe_codes(numbers: pd.DataFrame) -> list[str]:
    """Columns of a few whole numbers, unless nearly all are, as in a questionnaire."""
    head = numbers.to_numpy()[:5000]
    low, high = extremes(head)
    small = whole_columns(head) & (low >= 0) & (high <= 10)
    if small.sum() > 0.8 * len(small) or len(small) > MOST_SCREENED_COLUMNS:
        return []
    most = min(MOST_CODE_LEVELS, len(head) / 5)
    return [name for name in numbers.columns[small] if numbers[name].nunique() <= most]
