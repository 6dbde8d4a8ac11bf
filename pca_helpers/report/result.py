"""The report of a whole analysis, as Python shows and saves it."""

from dataclasses import dataclass
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..analyses.association import Association
from ..analyses.bootstrap.intervals import Bootstrap
from ..analyses.cross_validation import CrossValidation
from ..analyses.imputation.filling import Imputation
from ..analyses.outliers.detector import OutlierDetector
from ..analyses.parallel_analysis.analysis import ParallelAnalysis
from ..analyses.rotation import RotatedComponents
from ..display import Rendered
from ..pca import PCA
from ..tables.labels import TableLike
from ..wording import count, listing
from .columns import Role
from .contents import Contents
from .write import code, export, figures, findings, methods, page
from .write.findings import NO_MATHS, Advice, Findings, advise
from .write.folder import MODEL, PAGE, Folder


@dataclass(frozen=True, eq=False, repr=False)
class Report(Contents):
    """A finished analysis, as `analyze` returns it. A notebook shows it whole.

    Attributes
    ----------
    findings : tuple of str
        What the analysis found, most important first.
    evidence : DataFrame
        Each component's share with its 95% interval, and what supports it.
    columns : DataFrame
        What was done with each column of the table, and why.
    data : DataFrame
        The numbers that were analysed: transformed, chosen, coded and filled.
    labels : DataFrame
        The columns that name and group the rows.
    color : Series or None
        The label that colours the plots.
    names : Index
        What the report calls each row.
    scores : DataFrame
        Each row's labels, scores, T², Q and verdict, as in scores.csv.
    loadings : DataFrame
        Each weight times its component's standard deviation.
    unusual : DataFrame
        The rows past a limit, worst first, with the columns responsible.
    n_components : int
        How many components were kept, which can be 0.
    scaled : bool
        Whether the numbers were standardised.
    pca : PCA
        The fit, with at least two components where they exist.
    parallel : ParallelAnalysis
        The count of components.
    cross_validation : CrossValidation or None
        A second count. There is none with row weights, categories or log-ratios.
    bootstrap : Bootstrap
        Intervals and near-ties.
    detector : OutlierDetector or None
        The limits on T² and Q, if there were enough rows to set them.
    imputation : Imputation or None
        How the gaps were filled, if there were any.
    rotation : RotatedComponents or None
        The rotated components, if they were asked for.
    association : Association or None
        Which label goes with which component, if there are labels.
    methods : Rendered
        A paragraph for a paper. Its `text` is the plain string.
    code : Rendered
        Python that repeats the analysis and draws the figures.
    summary : dict
        What summary.json holds.
    html : str
        The report as one page that needs no network.
    new : Placed or None
        The rows given as `new`, with their own `table` and `unusual`.
    analysis, fitted, origin
        The working parts from which the others are read. Their layout may change.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> report = ph.analyze(ph.datasets.load_penguins().data)
    >>> report.loadings["PC1"].round(2).tolist()
    [0.76, -0.66, 0.96, 0.91]
    """

    @property
    def columns(self) -> pd.DataFrame:
        return self.analysis.source.decisions

    @property
    def labels(self) -> pd.DataFrame:
        return self.fitted.labels

    @property
    def names(self) -> pd.Index:
        return self.fitted.names()

    @property
    def data(self) -> pd.DataFrame:
        return self.analysis.data

    @property
    def scaled(self) -> bool:
        return self.analysis.options.scaled

    @property
    def n_components(self) -> int:
        return self.analysis.n_components

    @property
    def pca(self) -> PCA:
        return self.analysis.pca

    @property
    def parallel(self) -> ParallelAnalysis:
        return self.analysis.parallel

    @property
    def cross_validation(self) -> CrossValidation | None:
        return self.analysis.cross_validation

    @property
    def bootstrap(self) -> Bootstrap:
        return self.analysis.bootstrap

    @property
    def detector(self) -> OutlierDetector | None:
        return self.analysis.detector

    @property
    def imputation(self) -> Imputation | None:
        return self.analysis.imputation

    @property
    def rotation(self) -> RotatedComponents | None:
        return self.analysis.rotation

    @property
    def association(self) -> Association | None:
        return self.analysis.association

    @property
    def scores(self) -> pd.DataFrame:
        return self.fitted.table

    @property
    def unusual(self) -> pd.DataFrame:
        return self.fitted.unusual

    @property
    def loadings(self) -> pd.DataFrame:
        return self.analysis.variables.loadings.copy()

    @cached_property
    def evidence(self) -> pd.DataFrame:
        names = self.analysis.names
        table = {
            "share, %": 100 * self.pca.explained_variance_ratio_,
            "low": 100 * self.bootstrap.shares_low.to_numpy(),
            "high": 100 * self.bootstrap.shares_high.to_numpy(),
            "kept": np.arange(len(names)) < self.n_components,
            "evidence": findings.evidence(self.analysis, self._advice),
        }
        return pd.DataFrame(table, index=names)

    @cached_property
    def findings(self) -> Findings:
        return Findings(findings.overview(self, self._advice))

    @property
    def other_columns(self) -> list[str]:
        """A line on the labels, and one on the columns that were set aside."""
        roles = self.columns["role"]
        return [
            f"{heading}: {listing(roles.index[roles == role], 8)}."
            for role, heading in ((Role.LABEL, "Labels"), (Role.SET_ASIDE, "Set aside"))
            if (roles == role).any()
        ]

    @property
    def opening(self) -> list[str]:
        """What the command prints before the findings: the rows and columns used."""
        source, rows = self.analysis.source, count(len(self.data), "row")
        size = f"Analysed {rows} and {count(self.analysis.n_variables, 'column')}."
        return [size, str(source.account), *self.other_columns, *source.notes]

    @property
    def methods(self) -> Rendered:
        text = methods.paragraph(self)
        return Rendered(text, "text/html", f'<p class="{NO_MATHS}">{escape(text)}</p>')

    @property
    def code(self) -> Rendered:
        text = code.script(self)
        return Rendered(text, "text/markdown", f"```python\n{text}\n```")

    @property
    def summary(self) -> dict[str, Any]:
        return export.summary(self, self._advice, self.findings)

    @cached_property
    def html(self) -> str:
        return self._page(figures.draw(figures.plan(self)))

    def place(self, table: TableLike, samples: TableLike | None = None) -> pd.DataFrame:
        """Score further rows, and check them against the limits for new rows.

        Parameters
        ----------
        table : DataFrame or array
            Rows with the first table's columns, in its units.
        samples : DataFrame or path, optional
            A sample sheet that gives the new rows their labels.

        Returns
        -------
        DataFrame
            The new rows, in the form of `scores`.

        Examples
        --------
        >>> import pca_helpers as ph
        >>> report = ph.analyze(ph.datasets.load_iris().data)
        >>> report.place([[5.0, 3.4, 1.5, 2.4]])["unusual"].tolist()
        [True]
        """
        return self.model.place(self.model.recipe.apply(table, samples)).table

    def save(self, folder: Folder) -> Path:
        """Write the page, its tables, its figures and the model to a folder.

        Parameters
        ----------
        folder : str or Path
            Made if need be. An earlier report in it is replaced, and nothing else is.

        Returns
        -------
        Path
            The path of report.html.

        Examples
        --------
        >>> import tempfile
        >>> import pca_helpers as ph
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     ph.analyze(ph.datasets.load_iris().data).save(folder).name
        'report.html'
        """

        def texts(images: figures.Images) -> dict[str, str]:
            return {PAGE: self._page(images), MODEL: self.model.to_json()}

        return export.save(
            folder,
            self.origin,
            lambda: self.summary,
            export.tables(self),
            figures.plan(self),
            texts,
            meanwhile=lambda: (self._advice, self._explorer, self.model),
        )

    def _page(self, images: figures.Images) -> str:
        return page.render(self, self._advice, self.findings, self._explorer, images)

    @cached_property
    def _explorer(self) -> str | None:
        return page.explorer(self)

    @cached_property
    def _advice(self) -> list[Advice]:
        return advise(self)

    def __repr__(self) -> str:
        return repr(self.findings)

    def _repr_html_(self) -> str:
        return page.embed(self.html, self.findings)
