"""Parallel analysis: keep the components that stand above those of noise."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ... import wording
from ...names import component_names
from ...numerics.batches import in_batches
from ...numerics.threads import blas_for
from ...steps import Matrix, Vector
from ...tables.arguments import require_choice, require_count, require_fraction
from ...tables.labels import TableLike
from ..results import Result
from ..row_order import Rows
from .noise_tables import Draw
from .null_model import NullModel
from .sample import ObservedTable

FIRST_LOOK = 20  # tables, after which a plain verdict stands
CLEAR_MARGIN = 7  # over √tables, in standard deviations: 3 standard errors of a level
# Fitted factors hide some of the noise's slowest waves, which many columns would show.
SERIAL_ALLOWANCE = 0.1
ROUNDING = 1e-13
NEGLIGIBLE_SHARE = 1e-4  # smooth noise, as in spectra, is shared down to the last digit


@dataclass(frozen=True, repr=False, eq=False)
class ParallelAnalysis(Result):
    """Each component's variance, and the threshold that noise sets for it.

    Attributes
    ----------
    n_components : int
        How many leading components beat their thresholds.
    variances : pandas.Series
        The variance of each component.
    thresholds : pandas.Series
        The level that each component had to beat.
    method : str
        "revised" or "horn".
    noise : str
        "shuffled", "normal" or, for a time series, "serial".
    quantile : float
        The part of the simulated tables that stay below a threshold.
    n_permutations : int
        The most tables that were simulated for one test.
    scaled : bool
        Whether the columns were standardised.
    """

    n_components: int
    variances: pd.Series
    thresholds: pd.Series
    method: str
    noise: str
    quantile: float
    n_permutations: int
    scaled: bool

    @property
    def serial(self) -> bool:
        """Whether the rows were treated as a time series."""
        return self.noise == "serial"

    def headline(self) -> str:
        name = "Horn's parallel" if self.method == "horn" else "Parallel"
        kept = f"{name} analysis keeps {wording.count(self.n_components, 'component')}"
        return kept + ", allowing for dependent rows" * self.serial

    def table(self) -> pd.DataFrame:
        """Each variance beside what noise would give.

        Returns
        -------
        DataFrame
            A line per component: its variance, its threshold, and whether it is kept.
        """
        kept = np.arange(len(self.variances)) < self.n_components
        return pd.DataFrame(
            {"variance": self.variances, "noise": self.thresholds, "kept": kept}
        )


def parallel_analysis(
    X: TableLike,
    scale: bool = False,
    *,
    method: Literal["revised", "horn"] = "revised",
    rows: Rows = "auto",
    sample_weight: ArrayLike | None = None,
    variables: Collection[Hashable] | None = None,
    allow_gaps: bool = False,
    n_permutations: int = 200,
    quantile: float = 0.95,
    noise: Literal["shuffled", "normal"] = "shuffled",
    random_state: int | np.random.Generator | None = 0,
) -> ParallelAnalysis:
    """Count the leading components whose variance noise would rarely reach.

    Parameters
    ----------
    X : table
        Cases in rows and variables in columns.
    scale : bool, default False
        Whether to standardise the columns.
    method : {"revised", "horn"}, default "revised"
        "revised" tests each component against tables that have the factors kept so
        far, and noise for the rest, and keeps none with under 0.01% of the variance.
        "horn" tests them all against pure noise, and so
        misses weak components beside a strong one.
    rows : {"auto", "independent", "serial"}, default "auto"
        For "serial" rows, the noise is made of independent series that are as smooth
        as the columns. "auto" decides from the rows' order, and takes a table that is
        only sorted, by group or by size, as independent.
    sample_weight : array-like, optional
        A weight for each row, as in `PCA.fit`.
    variables : sequence, optional
        The variable that each column comes from, for a table of indicator columns.
        Columns of one variable are shuffled together, and the method is Horn's.
    allow_gaps : bool, default False
        Whether to accept NaN. For each test, the gaps are drawn from the model that
        is being tested, so they cannot vouch for a further component.
    n_permutations : int, default 200
        How many tables to simulate for a test. "revised" stops sooner when the
        verdict is plain.
    quantile : float, default 0.95
        A component must beat this part of the simulated tables.
    noise : {"shuffled", "normal"}, default "shuffled"
        "shuffled" reorders each column's own values. "normal" keeps only their
        variance, and costs the same however many rows there are. Weights and
        `variables` always shuffle.
    random_state : int or numpy.random.Generator, default 0
        The seed of the simulations.

    Returns
    -------
    ParallelAnalysis
        The count, and the variances and thresholds behind it.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> from pca_helpers import datasets
    >>> penguins = datasets.load_penguins().data
    >>> ph.parallel_analysis(penguins, scale=True).n_components
    2
    >>> ph.parallel_analysis(penguins, scale=True, method="horn").n_components
    1
    """
    require_choice("method", method, ("revised", "horn"))
    require_choice("noise", noise, ("shuffled", "normal"))
    require_count("n_permutations", n_permutations, 1)
    require_fraction("quantile", quantile)
    rng = np.random.default_rng(random_state)
    sample = ObservedTable.of(X, scale, rows, sample_weight, variables, allow_gaps)
    horn = method == "horn" or sample.groups is not None
    kind = sample.kind_of_noise(noise)
    with blas_for(min(sample.values.shape)):
        kept, variances, thresholds = _test_in_turn(
            sample, kind, horn, n_permutations, quantile, rng
        )
    names = component_names(sample.n_components)
    return ParallelAnalysis(
        kept,
        pd.Series(variances / (len(sample.values) - 1), names, name="variance"),
        pd.Series(thresholds / (len(sample.values) - 1), names, name="noise"),
        "horn" if horn else "revised",
        kind,
        quantile,
        n_permutations,
        scale,
    )


def count_above_noise(variances: Vector, thresholds: Vector) -> int:
    """Keep components until the first that noise can match."""
    return int(np.cumprod(variances > thresholds).sum())


def _test_in_turn(
    sample: ObservedTable,
    kind: str,
    horn: bool,
    n_permutations: int,
    quantile: float,
    rng: np.random.Generator,
) -> tuple[int, Vector, Vector]:
    """How many components beat noise, with each one's eigenvalue and threshold."""
    variances, thresholds = np.zeros((2, sample.n_components))
    kept, last = 0, min(sample.n_components, sample.values.shape[1])
    while True:
        table = sample.completed(kept, rng)
        model = table.fit(kept)
        draw = sample.noise(kind, table, model, rng)
        own = table.eigenvalues[kept:last]
        simulated = _simulate(
            model, draw, None if horn else own[0], n_permutations, quantile, rng
        )[:, kept:last]
        levels = np.quantile(simulated, quantile, axis=0, method="weibull")
        if sample.serial and kept:
            levels *= 1 + min(len(model.noise) / 1000, SERIAL_ALLOWANCE)
        if not horn:
            levels[0] = max(levels[0], NEGLIGIBLE_SHARE * table.eigenvalues.sum())
        # Whatever else beats the next component's level needs no test of its own.
        to_beat = (levels if horn else levels[0]) + ROUNDING * table.eigenvalues[0]
        gained = min(count_above_noise(own, to_beat), last - 1 - kept)
        if not horn:
            levels[:gained] = levels[0]
        variances[kept:last], thresholds[kept:last] = own, levels
        kept += gained
        if horn or not gained:
            return kept, variances, thresholds


def _simulate(
    model: NullModel,
    draw: Draw,
    observed: float | None,
    most: int,
    quantile: float,
    rng: np.random.Generator,
) -> Matrix:
    """The eigenvalues of simulated tables, until the verdict on `observed` is plain."""

    def work(tables: int, rng: np.random.Generator) -> Matrix:
        return np.vstack([*map(model.eigenvalues, draw(tables, rng))])

    batches: list[Matrix] = []
    done, wanted = 0, most if observed is None else max(FIRST_LOOK, 1 / (1 - quantile))
    while done < most:
        count = min(round(wanted), most) - done
        size = FIRST_LOOK if count > 2 * FIRST_LOOK else FIRST_LOOK // 2
        batches += in_batches(work, count, size, rng, "Parallel analysis")
        done, wanted = done + count, 3 * wanted
        rivals = np.vstack(batches)[:, model.loadings.shape[1]]
        unit = rivals.max() or 1  # keeps the squares in range
        margin = CLEAR_MARGIN * unit * np.std(rivals / unit) / np.sqrt(done)
        if observed is None or abs(observed - np.quantile(rivals, quantile)) > margin:
            break
    return np.vstack(batches)
