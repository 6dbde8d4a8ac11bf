"""Run the book's checks on a sorted table, in order."""

import warnings
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning

from ..analyses.adequacy import Adequacy, adequacy
from ..analyses.association import Association, associate
from ..analyses.bootstrap.intervals import Bootstrap, bootstrap
from ..analyses.cross_validation import CrossValidation, cross_validate_components
from ..analyses.imputation.filling import Imputation, impute
from ..analyses.interpretation import variable_measures
from ..analyses.outliers import Dominated, dominated_components
from ..analyses.outliers.check import OutlierCheck
from ..analyses.outliers.detector import OutlierDetector
from ..analyses.parallel_analysis.analysis import ParallelAnalysis, parallel_analysis
from ..analyses.rotation import RotatedComponents, rotate, rotate_loadings
from ..analyses.row_order import RowOrder, row_order
from ..names import component_names
from ..numerics.threads import blas_for
from ..pca import PCA
from ..progress import progress
from ..steps import Matrix
from ..tables.inputs import SharedTable
from .columns import MOST_GROUPS, Kind, Role, SplitTable
from .curves import find_curve, in_sequence
from .drivers import Bent, bent_by
from .options import ONLY_CENTRED, Options
from .preparation import Preparation, time_order

# Shuffling a larger table takes long, and its noise is close to normal noise anyway.
MOST_SHUFFLED_ROWS = 10_000
MOST_FILLING_COMPONENTS = 10
N_LEADING, MOST_EXPLORED = 3, 10
# Rotation would spread a component that only just beats noise over all the others.
CLEAR_OF_NOISE = 1.05
FEWEST_COMPARED, MOST_COMPARED = 3, 5

Keywords = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Variables:
    """How each column stands to each component: a line per column."""

    loadings: pd.DataFrame
    correlations: pd.DataFrame
    contributions: pd.DataFrame
    cos2: pd.DataFrame
    shares: pd.Series


@dataclass(frozen=True, eq=False)
class Analysis:
    """Every number in a report. `pca` has at least two components where they exist.

    `measured` is the prepared table with its gaps, and `data` the same with them
    filled. `rows` are its positions in `source`. The `..._arguments` are the keywords
    that two of the checks were given.
    """

    source: SplitTable
    options: Options
    preparation: Preparation
    rows: np.ndarray | slice
    measured: pd.DataFrame
    data: pd.DataFrame
    order: RowOrder
    parallel: ParallelAnalysis
    parallel_arguments: Keywords
    cross_validation: CrossValidation | None
    n_components: int
    n_filling: int
    imputation: Imputation | None
    pca: PCA
    explored_pca: PCA
    explored_scores: Matrix
    other_pca: PCA
    rotation: RotatedComponents | None
    bootstrap: Bootstrap
    bootstrap_arguments: Keywords
    detector: OutlierDetector | None
    check: OutlierCheck | None

    @property
    def names(self) -> list[str]:
        return component_names(self.pca.n_components_)

    @property
    def scores(self) -> Matrix:
        return self._leading_scores[:, : self.pca.n_components_]

    @cached_property
    def _leading_scores(self) -> Matrix:
        """Laid out to be read a column at a time."""
        count = max(self.pca.n_components_, MOST_COMPARED)
        return np.asfortranarray(self.explored_scores[:, :count])

    @property
    def n_variables(self) -> int:
        """How many columns were analysed, counting a column of categories once."""
        coding = self.preparation.encoding
        return len(set(coding.variables)) if coding else self.data.shape[1]

    @property
    def n_gaps(self) -> int:
        """How many cells were filled, counting a category's indicators once."""
        if self.imputation is None:
            return 0
        if (coding := self.preparation.encoding) is None:
            return int(self.imputation.n_filled)
        once = ~pd.Index(coding.variables).duplicated()
        return int(self.measured.isna().to_numpy()[:, once].sum())

    @cached_property
    def labels(self) -> pd.DataFrame:
        return self.source.labels.iloc[self.rows]

    @cached_property
    def times(self) -> pd.Series | None:
        """Each row's date, where every row has one of its own."""
        times = self.source.times
        return None if time_order(times) is None else _at(times, self.rows)

    @property
    def units_differ(self) -> bool:
        """Whether scaling was a choice, and not settled by the preparation."""
        return not (self.options.categories or self.options.transform in ONLY_CENTRED)

    @cached_property
    def variables(self) -> Variables:
        pca = self.pca
        spreads = np.ones(len(pca.scale_)) if pca.scale else self.other_pca.scale_
        deviations = np.sqrt(pca.explained_variance_)
        _, *measures = variable_measures(pca.components_.T, deviations, spreads)
        columns = self.data.columns.rename("variable")
        loadings, correlations, contributions, cos2 = (
            pd.DataFrame(values, columns, self.names) for values in measures
        )
        shares = pd.Series(pca.explained_variance_ratio_, self.names)
        return Variables(loadings, correlations, contributions, cos2, shares)

    @cached_property
    def curve(self) -> pd.Series | None:
        """The positions of the columns that lie along one curve, if any do."""
        if self.options.categories or self.options.transform == "counts":
            return None
        return find_curve(self.bootstrap.weights)

    @cached_property
    def ordered(self) -> bool:
        """Whether a few columns form a sequence, as maturities do."""
        return not self.options.categories and in_sequence(self.bootstrap.weights)

    @cached_property
    def dominated(self) -> list[Dominated]:
        """The leading components that are the work of a few rows."""
        if self.check is None:
            return []
        return dominated_components(self.scores[:, :N_LEADING], self.check.flagged)

    @cached_property
    def bent(self) -> Bent | None:
        """Unusual rows that make a direction between the leading components."""
        if self.check is None or self.dominated:
            return None
        return bent_by(self.check.worst, self.scores[:, :N_LEADING])

    @cached_property
    def adequacy(self) -> Adequacy | None:
        """KMO and Bartlett's test, on the complete rows, where they exist."""
        try:
            return adequacy(self.measured.dropna()) if self.options.rotate else None
        except ValueError:  # too few rows, or one column is a sum of others
            return None

    @cached_property
    def rotated_margin(self) -> pd.DataFrame | None:
        """How far each rotated loading's 95% interval reaches to either side."""
        if self.rotation is None or self.bootstrap.withheld:
            return None
        rotated = partial(rotate_loadings, method=self.rotation.method)
        try:
            loadings, _, high = self.bootstrap.loading_intervals(rotated)
        except ValueError:  # a resample of a few rows can lack a whole component
            return None
        return (high - loadings).set_axis(self.rotation.loadings.columns, axis=1)

    @cached_property
    def compared(self) -> pd.DataFrame:
        """The scores to set beside the labels: rotated ones, or the first few."""
        if self.rotation:
            return self.rotation.scores
        count = np.clip(self.n_components, FEWEST_COMPARED, MOST_COMPARED)
        scores = self._leading_scores[:, :count]
        names = component_names(scores.shape[1])
        return pd.DataFrame(scores, self.data.index, names, copy=False)

    @cached_property
    def association(self) -> Association | None:
        """Which label goes with which component, if any label could."""
        kinds = self.source.kinds
        sizes = {
            name: _n_distinct(column, len(self.data) // 2)
            for name, column in self.labels.items()
            if kinds[name] not in (Kind.ID, Kind.DATE, Kind.WEIGHT)
            and kinds[name].role is Role.LABEL
        }
        groups = [n for n, size in sizes.items() if 2 <= size <= len(self.data) / 2]
        numeric = [n for n in sizes if self.labels[n].dtype.kind in "iuf"]
        if not (names := [n for n in sizes if n in groups + numeric and sizes[n] > 1]):
            return None
        return associate(
            self.compared,
            self.labels[names],
            categories=[name for name in groups if sizes[name] <= MOST_GROUPS],
            sample_weight=_at(self.source.weights, self.rows),
            random_state=self.options.random_state,
        )


def run(source: SplitTable, options: Options) -> Analysis:
    """Prepare, choose k, fill the gaps, fit, and measure how far to trust the fit."""
    preparation, prepared = Preparation.learn(source, options)
    measured = SharedTable(prepared.table)
    asked, seed = options.n_components, options.random_state
    n_rows, n_columns = measured.shape
    if n_rows < 3:
        raise ValueError(f"A report needs 3 changes, and the table gives {n_rows}.")
    most = min(n_rows - 1, n_columns)
    if asked is not None and asked not in range(1, most + 1):
        raise ValueError(f"Cannot keep {asked} components: choose 1 to {most}.")
    # The coding of categories has standardised the numbers already.
    scale = options.scaled and not preparation.encoding
    weights = _at(source.weights, prepared.rows)
    has_gaps = measured.source.require_finite(allow_missing=True)
    times = _at(source.times, prepared.rows)
    reordering = _reordering(times)
    by_time = partial(_at, rows=reordering)

    with progress(None, "Analysing", 5) as stages, blas_for(min(n_rows, n_columns)):
        order = row_order(by_time(measured), dated=time_order(times) is not None)
        design: Keywords = {
            "rows": "serial" if order.serial else "independent",
            "sample_weight": by_time(weights),
            "variables": preparation.encoding and preparation.encoding.variables,
            "random_state": seed,
        }
        parallel, counting = _count(by_time(measured), scale, options, design, has_gaps)
        kept = _supported(parallel, options) if asked is None else int(asked)
        stages.update()
        validation = None
        # An indicator or a log-ratio is given away by the rest of its row.
        exact = preparation.encoding or options.transform == "log-ratios"
        if weights is None and not exact:
            # Gaps filled by PCA would vouch for the very components that filled them.
            validation = cross_validate_components(
                by_time(measured.fillna(measured.mean()) if has_gaps else measured),
                scale,
                rows=design["rows"],
                random_state=seed,
            )
        stages.update()

        useful = max(
            parallel.n_components, validation.n_components if validation else 0
        )
        n_filling = max(2, kept, min(useful, MOST_FILLING_COMPONENTS))
        n_filling = min(n_filling, n_rows - 2, n_columns - 1)
        imputation = _impute(measured, n_filling, scale, seed) if has_gaps else None
        data = imputation.filled if imputation else measured
        fit = partial(_fit, data, imputation, weights)
        explored = _to_its_rank(fit, min(max(kept, MOST_EXPLORED), most), scale, kept)
        k = min(max(2, kept), explored.n_components_)
        pca = explored if k == explored.n_components_ else fit(k, scale)
        rotation = None
        if options.rotate and kept >= 2:
            rotation = rotate(pca, data, options.rotate)
        stages.update()

        resampling: Keywords = design | {
            "n_resamples": _repeats(n_rows, n_columns, most=1000)
        }
        resampled = by_time(data)
        if options.transform == "changes":  # they come in calm and wild spells
            resampling["rows"] = "serial"
        if imputation and reordering is not None:  # blocks must be stretches of time
            resampled = _impute(by_time(measured), n_filling, scale, seed)
        elif imputation:
            resampled = imputation
        elif not preparation.encoding and n_columns < prepared.candidates.shape[1]:
            resampled, resampling["top"] = by_time(prepared.candidates), n_columns
        intervals = bootstrap(resampled, k, scale, **resampling)
        stages.update()
        detector = check = None
        if n_rows >= k + 3:
            detector = OutlierDetector(
                k, scale=scale, allow_gaps=True, random_state=seed
            ).fit(measured)
            check = detector.check(measured, training=True)

    return Analysis(
        source=source,
        options=options,
        preparation=preparation,
        rows=prepared.rows,
        measured=prepared.table,
        data=data if imputation else prepared.table,
        order=order,
        parallel=parallel,
        parallel_arguments=counting,
        cross_validation=validation,
        n_components=kept,
        n_filling=n_filling,
        imputation=imputation,
        pca=pca,
        explored_pca=explored,
        explored_scores=np.asarray(explored.transform(data)),
        other_pca=_fit_other_way(data, imputation, weights, pca),
        rotation=rotation,
        bootstrap=intervals,
        bootstrap_arguments=resampling,
        detector=detector,
        check=check,
    )


def _at(table: Any, rows: np.ndarray | slice | None) -> Any:
    """Some rows of a frame, a series or an array, which may be absent."""
    if table is None or rows is None:
        return table
    return table[rows] if isinstance(table, np.ndarray) else table.iloc[rows]


def _n_distinct(column: pd.Series, most: int) -> int:
    """How many values there are, or some number above `most` if there are more."""
    n_first = column.head(most + 1).nunique()
    return n_first if n_first > most else column.nunique()


def _reordering(times: pd.Series | None) -> np.ndarray | None:
    return None if times is None or times.is_monotonic_increasing else time_order(times)


def _count(
    table: pd.DataFrame,
    scale: bool,
    options: Options,
    design: Keywords,
    has_gaps: bool,
) -> tuple[ParallelAnalysis, Keywords]:
    arguments: Keywords = design | {
        "allow_gaps": has_gaps,
        "n_permutations": _repeats(len(table), table.shape[1], 200),
        "noise": "shuffled" if len(table) <= MOST_SHUFFLED_ROWS else "normal",
    }
    if options.rotate:
        # The revised rule also counts faint components, which rotation would inflate.
        strong = parallel_analysis(table, scale, method="horn", **arguments)
        if strong.n_components >= 2:
            return strong, arguments | {"method": "horn"}
    return parallel_analysis(table, scale, **arguments), arguments


def _supported(parallel: ParallelAnalysis, options: Options) -> int:
    k = parallel.n_components
    if options.rotate and k > 2:
        ratio = parallel.variances.iloc[k - 1] / parallel.thresholds.iloc[k - 1]
        return k - int(ratio < CLEAR_OF_NOISE)
    return k


def _impute(table: pd.DataFrame, k: int, scale: bool, random_state: int) -> Imputation:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return impute(table, k, scale, random_state=random_state)  # the findings say so


def _fit(
    data: pd.DataFrame,
    imputation: Imputation | None,
    weights: pd.Series | None,
    k: int,
    scale: bool,
) -> PCA:
    if imputation:  # filled cells alone would overstate the components
        return imputation.pca(k, scale=scale, sample_weight=weights)
    return PCA(k, scale=scale).fit(data, sample_weight=weights)


def _to_its_rank(fit: partial[PCA], k: int, scale: bool, kept: int) -> PCA:
    pca = fit(k, scale)
    rank = int(np.count_nonzero(pca.explained_variance_ratio_))
    if rank < kept:
        raise ValueError(
            f"Cannot keep {kept} components: some columns are combinations of "
            f"others, which leaves {rank}."
        )
    return pca if rank == k else fit(rank, scale)


def _fit_other_way(
    data: pd.DataFrame,
    imputation: Imputation | None,
    weights: pd.Series | None,
    pca: PCA,
) -> PCA:
    """The first component, unscaled if `pca` is scaled and scaled if it is not."""
    spread = pca.scale_.max()
    # One common factor changes no share, and keeps extreme values' squares in range.
    if not 1e-50 < spread < 1e50:
        data, imputation = data / spread, None
    return _fit(data, imputation, weights, 1, not pca.scale)


def _repeats(n_rows: int, n_columns: int, most: int) -> int:
    """Fewer repeats where each one is a large decomposition."""
    return most if min(n_rows, n_columns) <= 100 and n_columns <= 2000 else most // 5
