"""A report's data files: the tables, the summary, the model and the figures."""

import json
import textwrap
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
lazy from PIL.Image import Image

from ...numerics.threads import serial_blas
from ..contents import Contents, ScoredContents
from ..options import Origin
from ..rows import Placed
from . import figures, findings, folder
from .findings import Advice
from .spreadsheet import write_csv

MOST_INDENTED = 1000


def summary(
    contents: Contents, advice: list[Advice], sentences: Sequence[str]
) -> dict[str, Any]:
    """The results as plain values. Within a format version, keys are only added."""
    analysis, fitted = contents.analysis, contents.fitted
    source, options, filling = analysis.source, analysis.options, analysis.imputation
    validation, found = analysis.cross_validation, analysis.association
    few = [analysis.bent] if analysis.bent else analysis.dominated
    apart = {row for component in few for row in component.rows.tolist()}
    return _head(contents.origin) | {
        "columns": analysis.data.columns.tolist(),
        "n_rows": len(analysis.data),
        "n_empty_rows": len(source.empty_rows),
        "lines": source.account.counts,
        "transposed": source.transposed,
        "transform": options.transform,
        "log_columns": analysis.preparation.log_columns,
        "top": options.top,
        "categories": list(source.categories),
        "row_weights": None if source.weights is None else source.weights.name,
        "scaled": options.scaled,
        "n_components": analysis.n_components,
        "rule": "user" if options.n_components else "parallel analysis",
        "parallel_analysis": int(analysis.parallel.n_components),
        "parallel_method": analysis.parallel.method,
        "cross_validation": validation and int(validation.n_components),
        "components": analysis.names,
        "explained_variance_ratio": analysis.variables.shares.tolist(),
        "share_intervals": _share_intervals(contents),
        "evidence": findings.evidence(analysis, advice),
        "near_ties": [list(map(int, tie)) for tie in analysis.bootstrap.near_ties],
        "serial_rows": bool(analysis.order.serial),
        "rotation": _rotation(contents),
        "label_r_squared": found and _plain(found.r_squared),
        "label_p_values": found and _plain(found.p_values),
        "n_imputed": analysis.n_gaps,
        "imputation_error": filling.error if filling and filling.error >= 0 else None,
        "n_unusual": _n_unusual(fitted),
        "n_unjudged": fitted.n_unjudged,
        "n_apart": len(apart),
        **_new_rows(contents.new),
        "column_roles": _roles(source.decisions),
        "notes": list(source.notes),
        "suggested_options": [fault.options for fault in advice if fault.options],
        "findings": list(sentences),
        "random_state": int(options.random_state),
    }


def scored_summary(contents: ScoredContents) -> dict[str, Any]:
    """The same keys, as far as they apply to rows placed in a saved model."""
    model, new = contents.model, contents.new
    return _head(contents.origin) | {
        "columns": model.columns,
        "n_rows": len(new.data),
        "lines": contents.lines,
        "transform": model.preparation.transform,
        "scaled": model.scaled,
        "n_components": model.n_components,
        "rule": "model",
        "components": list(model.loadings),
        "explained_variance_ratio": model.shares.tolist(),
        "n_unusual": _n_unusual(new),
        **_new_rows(new),
        "notes": list(new.notes),
        "findings": findings.scored(contents),
    }


def tables(contents: Contents) -> dict[str, pd.DataFrame]:
    """The CSV files, by name."""
    analysis = contents.analysis
    files = {
        folder.SCORES: contents.fitted.as_typed(),
        folder.LOADINGS: analysis.variables.loadings,
    }
    if rotation := analysis.rotation:
        loadings = rotation.loadings.assign(communality=rotation.communalities)
        files[folder.ROTATED_LOADINGS] = loadings.rename_axis("variable")
    if contents.new:
        files[folder.NEW_SCORES] = contents.new.as_typed()
    return files


def save(
    path: folder.Folder,
    origin: Origin,
    summary: Callable[[], dict[str, Any]],
    tables: dict[str, pd.DataFrame],
    planned: Iterator[figures.Plot],
    texts: Callable[[figures.Images], dict[str, str]],
    meanwhile: Callable[[], object] = tuple,
) -> Path:
    """Write a report's folder, and return its page's path.

    `meanwhile` works out ahead what `texts` will need, if a thread has time for it.
    """
    path = Path(path).expanduser()
    with (
        folder.staged(path, origin.inputs) as staging,
        serial_blas() as threads,
        ThreadPoolExecutor(1) as helper,
    ):
        jobs: dict[str, Future[None]] = {}

        def write_png(name: str, pixels: Image) -> None:
            name = f"figure-{name}.png"
            jobs[name] = helper.submit(figures.write_png, pixels, staging / name)

        # Arrow and Pillow let go of the interpreter, so they work while this draws.
        for name, table in tables.items():
            jobs[name] = helper.submit(write_csv, table, staging / name, threads)
        ahead = helper.submit(meanwhile)
        images = figures.draw(planned, write_png)
        if not ahead.cancel():
            ahead.result()
        files = {name: f"{text}\n".encode() for name, text in texts(images).items()}
        files |= {f"figure-{name}.svg": svg for name, svg in images.items()}
        listed = _json(summary() | {"files": [*jobs, *files, folder.SUMMARY]})
        for job in jobs.values():
            job.result()
        for name, content in (files | {folder.SUMMARY: f"{listed}\n".encode()}).items():
            (staging / name).write_bytes(content)
    return path / folder.PAGE


def _json(summary: dict[str, Any]) -> str:
    """Indented, but for the lists of a wide table's columns, which that would slow."""
    entries = []
    for key, value in summary.items():
        long = isinstance(value, list | dict) and len(value) > MOST_INDENTED
        text = json.dumps(value, indent=None if long else 2, allow_nan=False)
        entries.append(f'"{key}": {text}')
    return "{\n" + textwrap.indent(",\n".join(entries), "  ") + "\n}"


def _head(origin: Origin) -> dict[str, Any]:
    version = folder.FORMAT_VERSION
    return {"format": folder.FORMAT, "format_version": version, "file": origin.file}


def _n_unusual(placed: Placed) -> int | None:
    return None if placed.check is None else len(placed.check.worst)


def _new_rows(new: Placed | None) -> dict[str, int | None]:
    return {
        "n_new_rows": len(new.data) if new else None,
        "n_new_unusual": _n_unusual(new) if new else None,
        "n_new_unjudged": new.n_unjudged if new else None,
    }


def _roles(decisions: pd.DataFrame) -> dict[str, dict[str, str]]:
    lines = zip(
        *(
            part.tolist()
            for part in (decisions.index, decisions["role"], decisions["why"])
        ),
        strict=True,
    )
    return {name: {"role": str(role), "why": why} for name, role, why in lines}


def _share_intervals(contents: Contents) -> list[list[float]] | None:
    result = contents.analysis.bootstrap
    ends = np.column_stack([result.shares_low, result.shares_high])
    return None if result.withheld else ends.tolist()


def _rotation(contents: Contents) -> dict[str, Any] | None:
    rotation, adequacy = contents.analysis.rotation, contents.analysis.adequacy
    if rotation is None:
        return None
    return {
        "method": rotation.method,
        "correlations": rotation.correlations.to_numpy().tolist(),
        "kmo": adequacy and float(adequacy.kmo),
        "bartlett_statistic": adequacy and float(adequacy.bartlett_statistic),
        "bartlett_p": adequacy and float(adequacy.bartlett_p),
    }


def _plain(table: pd.DataFrame) -> dict[str, dict[str, float | None]]:
    return table.astype(object).where(table.notna(), None).to_dict("index")
