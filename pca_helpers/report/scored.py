"""The report of rows placed in a saved model."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from .contents import ScoredContents
from .write import export, figures, findings, page
from .write.findings import Findings
from .write.folder import LOADINGS, PAGE, SCORES, Folder


@dataclass(frozen=True, eq=False, repr=False)
class ScoredReport(ScoredContents):
    """Rows placed in a saved model, as `analyze(table, model=folder)` returns them.

    Attributes
    ----------
    findings : tuple of str
        How many rows were placed, and which are unusual.
    scores : DataFrame
        Each row's labels, scores, T², Q and verdict.
    unusual : DataFrame
        The rows past a limit, worst first, with the columns responsible.
    summary : dict
        What summary.json holds.
    html : str
        The report as one page that needs no network.
    color : Series or None
        The label that colours the plot.
    model, new, lines, origin
        The working parts from which the others are read. Their layout may change.

    Examples
    --------
    >>> import tempfile
    >>> import pca_helpers as ph
    >>> flowers = ph.datasets.load_iris().data
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = ph.analyze(flowers[3:]).save(folder)
    ...     ph.analyze(flowers[:3], model=folder).scores["unusual"].tolist()
    [False, False, False]
    """

    @property
    def findings(self) -> Findings:
        return Findings(findings.scored(self))

    @property
    def scores(self) -> pd.DataFrame:
        return self.new.table

    @property
    def unusual(self) -> pd.DataFrame:
        return self.new.unusual

    @property
    def opening(self) -> list[str]:
        """What the command prints before the findings."""
        return list(self.new.notes)

    @property
    def summary(self) -> dict[str, Any]:
        return export.scored_summary(self)

    @cached_property
    def html(self) -> str:
        return page.render_scored(self, figures.draw(figures.plan_scored(self)))

    def save(self, folder: Folder) -> Path:
        """Write the page, its tables and its figures to a folder.

        Parameters
        ----------
        folder : str or Path
            Any folder but the model's own.

        Returns
        -------
        Path
            The path of report.html.
        """

        def texts(images: figures.Images) -> dict[str, str]:
            return {PAGE: page.render_scored(self, images)}

        tables = {SCORES: self.new.as_typed(), LOADINGS: self.model.loadings}
        planned = figures.plan_scored(self)
        return export.save(
            folder, self.origin, lambda: self.summary, tables, planned, texts
        )

    def __repr__(self) -> str:
        return repr(self.findings)

    def _repr_html_(self) -> str:
        return page.embed(self.html, self.findings)
