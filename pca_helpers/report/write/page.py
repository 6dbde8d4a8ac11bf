"""Fill the HTML templates. Every text from the table is escaped."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from ... import palette, widgets, wording
from ...display import rounded
from ...reading.cells import tidy
from ...steps import Matrix, Vector
from ..analysis import Analysis
from ..columns import Role
from ..contents import Contents, ScoredContents
from . import code, figures, findings, methods
from .figures import Images
from .findings import Advice

MOST_COMPONENTS = 6
MOST_WEIGHTS, ALL_WEIGHTS = 10, 15
MOST_ROWS = 15
MOST_ROTATED_LINES = 100
BLANK_BELOW = 0.3


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "count": wording.count,
        "listing": wording.listing,
        "percent": wording.percent,
        "p_value": methods.p_value,
        "fixed": _fixed,
        "cell": lambda label: "" if pd.isna(label) else tidy(label),
        "address": lambda svg: f"data:image/svg+xml;base64,{b64encode(svg).decode()}",
    }
    templates.globals |= {
        "findings": findings,
        "palette": palette,
        "most_points": figures.MOST_POINTS,
        "most_arrows": figures.MOST_ARROWS,
        "most_rows": MOST_ROWS,
    }
    return templates


def _fixed(number: float, decimals: int) -> str:
    if np.isnan(number):
        return ""
    return f"{rounded(number, decimals):,.{decimals}f}".replace("-", "−")


def embed(page: str, sentences: Sequence[str]) -> str:
    """The findings, over the page in a frame that keeps its style to itself."""
    # The notebook's own page has the one main landmark.
    page = page.replace("<main>", '<main role="none">', 1)
    return (
        _templates().get_template("frame.html").render(page=page, sentences=sentences)
    )


def render(
    contents: Contents,
    advice: list[Advice],
    sentences: Sequence[str],
    explorer: str | None,
    images: Images,
) -> str:
    """The page of a whole analysis."""
    analysis = contents.analysis
    commands = [fault.command(contents.origin) for fault in advice if fault.options]
    page = _templates().get_template("report.html")
    return page.render(
        report=contents,
        analysis=analysis,
        images=images,
        sentences=[_cut(sentence, commands) for sentence in sentences],
        evidence=dict(
            zip(analysis.names, findings.evidence(analysis, advice), strict=True)
        ),
        driven={f"PC{number}" for fault in advice for number in fault.drives},
        explorer=explorer,
        components=[_component(analysis, n) for n in analysis.names[:MOST_COMPONENTS]],
        best_shown=_best_shown(analysis),
        rotated=_rotated(analysis),
        blank_below=BLANK_BELOW,
        comparison=_scaled_and_unscaled(analysis),
        decisions=_decisions(analysis.source.decisions),
        methods=methods.paragraph(contents),
        code=code.script(contents),
    ).strip()


def render_scored(contents: ScoredContents, images: Images) -> str:
    """The page of rows placed in a saved model."""
    page = _templates().get_template("scored.html")
    sentences = [(sentence, "") for sentence in findings.scored(contents)]
    return page.render(report=contents, images=images, sentences=sentences).strip()


def _cut(sentence: str, commands: list[str]) -> tuple[str, str]:
    """A finding, and the command that it ends with, to be set as code."""
    command = next((c for c in commands if sentence.endswith(c)), "")
    return sentence.removesuffix(command), command


def _decisions(decisions: pd.DataFrame) -> list[tuple[list[str], str, str]]:
    """Columns that were treated alike, on one line, the analysed ones first."""
    groups = decisions.groupby(["role", "why"], sort=False)
    lines = [(group.index.tolist(), role, why) for (role, why), group in groups]
    analysed = [line for line in lines if line[1] == Role.ANALYSED]
    if len(analysed) > MOST_ROWS:
        names = decisions.index[decisions["role"] == Role.ANALYSED].tolist()
        analysed = [(names, Role.ANALYSED, "summary.json says why for each")]
    others = sorted((x for x in lines if x[1] != Role.ANALYSED), key=lambda x: x[1])
    if len(others) > 2 * MOST_ROWS:
        rest = [name for names, _, _ in others[2 * MOST_ROWS - 1 :] for name in names]
        others[2 * MOST_ROWS - 1 :] = [(rest, "not analysed", "see summary.json")]
    return analysed + others


def _scaled_and_unscaled(analysis: Analysis) -> list[dict[str, Any]]:
    sides = []
    for pca in (analysis.pca, analysis.other_pca):
        squares = pca.components_[0] ** 2
        leader = int(np.argmax(squares.round(9)))
        sides.append(
            {
                "name": "Standardised" if pca.scale else "Unscaled",
                "share": pca.explained_variance_ratio_[0],
                "leader": analysis.data.columns[leader],
                "part": squares[leader],
            }
        )
    return sides


def _largest(analysis: Analysis, table: pd.DataFrame, sizes: pd.Series) -> pd.DataFrame:
    """A table's largest lines, first. A sequence of columns keeps its order."""
    if analysis.ordered:
        return table
    order = np.argsort(-sizes.round(8).to_numpy(), kind="stable")
    order = order[: MOST_WEIGHTS if len(table) > ALL_WEIGHTS else None]
    return table.iloc[order if analysis.curve is None else np.sort(order)]


def _component(analysis: Analysis, name: str) -> dict[str, Any]:
    """A component's largest weights, with intervals, and the reach of their axis."""
    table = analysis.bootstrap.weight_table(analysis.names.index(name) + 1)
    table = _largest(analysis, table, table["weight"].abs())
    return {
        "name": name,
        "sentence": findings.make_up(analysis, name),
        "weights": list(table.itertuples()),
        "reach": np.nanmax(table.abs()),
    }


def _best_shown(analysis: Analysis) -> pd.DataFrame:
    """Contributions to PC1 and PC2, then cos² on each, of the columns that add most."""
    variables = analysis.variables
    contributions, cos2 = (
        variables.contributions.iloc[:, :2],
        variables.cos2.iloc[:, :2],
    )
    sizes = contributions @ variables.shares.iloc[:2]
    return _largest(analysis, pd.concat([contributions, cos2], axis=1), sizes)


def _rotated(analysis: Analysis) -> pd.DataFrame | None:
    """The sorted loadings, blanked, then each line's communality and widest margin."""
    if (rotation := analysis.rotation) is None:
        return None
    table = rotation.sorted_loadings(BLANK_BELOW)
    shown = rotation.communalities.nlargest(MOST_ROTATED_LINES).index
    table = table[table.index.isin(shown)]
    table["h²"] = rotation.communalities
    if analysis.rotated_margin is not None:
        table["±"] = analysis.rotated_margin.max(axis=1)
    return table


@dataclass(frozen=True, eq=False)
class _KnownScores:
    """Stands in for the fit, so that a case's card can show its gaps and categories."""

    explained_variance_ratio_: Vector
    scores: Matrix

    def transform(self, _: pd.DataFrame) -> Matrix:
        return self.scores


def explorer(contents: Contents) -> str | None:
    """The interactive score plot, if there are two components."""
    analysis, fitted, color = contents.analysis, contents.fitted, contents.color
    if analysis.pca.n_components_ < 2:
        return None
    table, labels = analysis.measured, fitted.labels
    if analysis.preparation.encoding:
        numbers, categories = analysis.source.numbers, analysis.source.categories
        table = numbers if numbers.shape[1] else categories
        labels = pd.concat(
            [labels.drop(columns=list(categories), errors="ignore"), categories], axis=1
        )
    choice = None if color is None else color.name
    if color is not None and contents.merges_colors:
        choice = color.rename(f"{color.name} (commonest)")
    shares = analysis.explored_pca.explained_variance_ratio_
    return widgets.explore_scores(
        _KnownScores(shares, analysis.explored_scores),
        table,
        choice,
        fitted.names,
        labels=labels,
        unusual=None if fitted.check is None else fitted.check.flagged.to_numpy(),
        random_state=analysis.options.random_state,
    )._repr_html_()
