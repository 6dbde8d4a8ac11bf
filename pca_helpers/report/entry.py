"""`analyze`: from a table and its options to a report."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..tables.labels import TableLike
from ..wording import listing
from .analysis import Analysis, run
from .columns import sort_columns
from .model import Model, recipe_of
from .options import Options, Origin
from .result import Report
from .rows import Placed, shades
from .scored import ScoredReport
from .write.folder import MODEL, Folder

Names = str | Sequence[str]


def analyze(
    table: TableLike,
    *,
    columns: Names | None = None,
    exclude: Names = (),
    color: str | None = None,
    scale: bool = True,
    n_components: int | None = None,
    transform: str | None = None,
    log_columns: Names | None = None,
    top: int | None = None,
    categories: Names = (),
    row_weights: str | None = None,
    rotate: str | None = None,
    samples: TableLike | None = None,
    transpose: bool | None = None,
    missing: Any = None,
    below_limit: float | None = None,
    keep_rows: Sequence[Hashable] = (),
    new: TableLike | None = None,
    model: Folder | None = None,
    random_state: int = 0,
) -> Report | ScoredReport:
    """Sort a table's columns, run PCA with every check in the book, and report.

    Parameters
    ----------
    table : DataFrame or array
        A row for each case, as `read_table` gives it. Tables of pandas, polars, Arrow
        and xarray keep their names.
    columns : list of str, optional
        The columns to analyse. By default, every measurement.
    exclude : list of str, optional
        Columns to leave out altogether.
    color : str, optional
        The column to colour by. By default, the first label with a few groups.
    scale : bool, default True
        Whether to standardise. Unlike the rest of the package, this does unless told
        not to. Counts and log-ratios are only ever centred.
    n_components : int, optional
        How many components to keep. By default, parallel analysis decides.
    transform : {"log", "counts", "log-ratios", "changes"}, optional
        Natural logs, log2 counts per million, centred log-ratios, or each row less
        the one before it in time.
    log_columns : list of str, optional
        Take logs of these columns only.
    top : int, optional
        Keep this many columns: those that vary most after the transform.
    categories : list of str, optional
        Columns to analyse as categories, as `MixedPCA` does.
    row_weights : str, optional
        The column that says how much each row counts.
    rotate : {"varimax", "promax", "oblimin"}, optional
        How to rotate the components that are kept.
    samples : DataFrame or path, optional
        A sample sheet. Its columns are joined by name, and become labels.
    transpose : bool, optional
        Whether the cases are in the columns. By default a table that looks so is
        refused, unless `samples` settles it.
    missing : list, optional
        The numbers or words that stand for a gap. By default a code such as -999
        does, where it lies far from the other values.
    below_limit : float, optional
        The fraction of a detection limit to use for a cell such as "<0.5". By
        default, a half.
    keep_rows : list, optional
        Rows that are cases, although they look like totals or means.
    new : DataFrame or array, optional
        Further rows to place in the fitted model and check against its limits.
    model : str or Path, optional
        The folder of a saved report. Nothing is fitted: `table` is placed in that
        report's model, and only `color` and `samples` may be given too.
    random_state : int, default 0
        The seed of every check.

    Returns
    -------
    Report or ScoredReport
        A `Report`, or with `model` a `ScoredReport`.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> report = ph.analyze(ph.read_table(ph.datasets.path("penguins/penguins.csv")))
    >>> report.n_components, report.pca.explained_variance_ratio_.round(2).tolist()
    (2, [0.69, 0.19])
    """
    origin = _origin(table, locals())
    if model is not None:
        return _score(table, Path(model).expanduser(), samples, color, origin)
    options = Options(
        scale,
        n_components,
        transform or ("log" if _listed(log_columns) else None),
        tuple(_listed(log_columns)),
        top,
        tuple(_listed(categories)),
        rotate,
        random_state,
    )
    source = sort_columns(
        table,
        columns,
        exclude,
        color,
        missing,
        transpose=transpose,
        samples=samples,
        categories=options.categories,
        row_weights=row_weights,
        below_limit=below_limit,
        keep_rows=keep_rows,
        transform=options.transform,
    )
    # Read first, so that a fault in the new rows does not cost a whole analysis.
    cases = None if new is None else recipe_of(source).apply(new, samples)
    analysis = run(source, options)
    fitted = _fitted_rows(analysis)
    report = Report(analysis, fitted, None, shades(fitted.labels, color), origin)
    return report if cases is None else replace(report, new=report.model.place(cases))


def _listed(names: Names | None) -> list[Any]:
    return [] if names is None else [names] if np.isscalar(names) else list(names)


@dataclass(frozen=True)
class _Variable:
    """Stands for a table in the text of a call."""

    name: str

    def __repr__(self) -> str:
        return self.name


def _origin(table: TableLike, keywords: dict[str, Any]) -> Origin:
    arguments: dict[str, object] = {}
    for name, default in analyze.__kwdefaults__.items():  # type: ignore[union-attr]
        value = keywords[name]
        if value is default or (
            name != "missing" and isinstance(value, list) and not value
        ):
            continue
        if name in ("samples", "new", "model"):
            value = _Variable(name)
        elif name in ("columns", "exclude", "categories", "log_columns"):
            value = _listed(value)
        arguments[name] = value
    paths = (_path(given) for given in (table, keywords["new"], keywords["samples"]))
    inputs = tuple(Path(path) for path in paths if path)
    return Origin(getattr(table, "attrs", {}).get("file"), inputs, arguments)


def _path(given: object) -> Folder | None:
    if isinstance(given, str | PathLike):
        return given
    return getattr(given, "attrs", {}).get("path")


def _fitted_rows(analysis: Analysis) -> Placed:
    scores = pd.DataFrame(
        analysis.scores, analysis.data.index, analysis.names, copy=False
    )
    if analysis.rotation:
        scores[list(analysis.rotation.scores)] = analysis.rotation.scores.to_numpy()
    return Placed(
        analysis.measured,
        analysis.labels,
        analysis.source.label_gaps,
        scores,
        analysis.detector,
        analysis.check,
        analysis.preparation.indicators,
    )


def _score(
    table: TableLike,
    folder: Path,
    samples: TableLike,
    color: str | None,
    origin: Origin,
) -> ScoredReport:
    if settled := sorted(origin.arguments.keys() - {"model", "samples", "color"}):
        raise ValueError(
            f"A saved model fixes the analysis, so leave out {listing(settled)}."
        )
    path = folder if folder.is_file() else folder / MODEL
    model = Model.load(path)
    cases = model.recipe.apply(table, samples)
    new = model.place(cases)
    origin = replace(origin, inputs=(*origin.inputs, path))
    return ScoredReport(
        model, new, cases.account.counts, shades(new.labels, color), origin
    )
