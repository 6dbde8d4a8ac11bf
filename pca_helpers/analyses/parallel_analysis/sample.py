"""A table made ready for testing, with the kind of noise that suits its rows."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ...numerics.lazy import AnyRows
from ...solvers import centered_table
from ...steps import Matrix, Vector
from ...tables.arguments import require_flag
from ...tables.labels import TableLike, row_weights
from ...tables.source import weighted_divisor
from ..imputation.em import fit_by_em
from ..imputation.incomplete import require_no_empty_column
from ..row_order import Rows, canonical_order, is_serial
from ..variables import Groups, variable_groups
from . import noise_tables
from .null_model import LONG, FactorAnalysis, NullModel

EM_TOLERANCE, EM_ITERATIONS = 1e-3, 100
SUMS_TO_ZERO = 1e-3  # of the spread that unrelated columns would give the sums


@dataclass(frozen=True, eq=False)
class ObservedTable:
    """The centred columns that vary, in the rows that have any weight."""

    values: AnyRows
    has_gaps: bool
    n_components: int
    scale: bool
    serial: bool
    weights: Vector | None
    groups: Groups | None
    constraint: Vector | None
    root: Matrix | None

    @classmethod
    def of(
        cls,
        X: TableLike,
        scale: bool,
        rows: Rows,
        sample_weight: ArrayLike | None,
        variables: Collection[Hashable] | None,
        allow_gaps: bool,
    ) -> Self:
        """Check the arguments of `parallel_analysis` that describe the table."""
        require_flag("allow_gaps", allow_gaps)
        table, prepared = centered_table(X, scale, allow_missing=allow_gaps)
        if allow_gaps:
            require_no_empty_column(table)
        values: AnyRows = prepared.values if table.has_gaps else prepared.rows
        weights = row_weights(sample_weight, X)
        groups = variable_groups(variables, values.shape[1])
        varies = ~prepared.constant
        if weights is not None:
            values, weights = values[np.flatnonzero(weights)], weights[weights > 0]
            varies &= np.fmax.reduce(values) > np.fmin.reduce(values)
        n_components = min(len(values) - 1, values.shape[1])
        if not varies.all():
            values = values[:, np.flatnonzero(varies)]
            groups = None if groups is None else variable_groups(groups[varies])
        serial = is_serial(values, rows)
        if not serial and (order := canonical_order(values)) is not None:
            values, weights = values[order], None if weights is None else weights[order]
        units = prepared.scale[varies] / prepared.scale[varies].max()
        closed = groups is None and _sums_to_zero(values, units)
        constraint = units if closed else None
        gaps = table.has_gaps and bool(np.isnan(values[:]).any())
        # A long table that is used as it came has the moments that its PCA needs.
        whole = values is prepared.rows and len(values) > max(LONG, len(units))
        root = prepared.factor() if whole else None
        return cls(
            values, gaps, n_components, scale, serial, weights, groups, constraint, root
        )

    def kind_of_noise(self, wanted: str) -> str:
        """Normal noise cannot stand for weighted rows or for indicator columns."""
        plain = self.weights is None and self.groups is None
        return "serial" if self.serial else wanted if plain else "shuffled"

    def completed(self, k: int, rng: np.random.Generator) -> FactorAnalysis:
        """The table, with any gaps drawn from a model of k factors."""
        if not self.has_gaps:
            return self._whole
        standardized, spread = self._in_spreads
        model = fit_by_em(standardized, k, EM_TOLERANCE, EM_ITERATIONS)[0]
        return self._standardized(model.fill(standardized, rng) * spread)

    def noise(
        self,
        kind: str,
        table: FactorAnalysis,
        model: NullModel,
        rng: np.random.Generator,
    ) -> noise_tables.Draw:
        """Unrelated columns, like the model's factors and residuals."""
        if kind == "normal":
            return noise_tables.normal_noise(
                sum(model.loadings.shape), len(self.values)
            )
        columns = table.factors_and_residuals(model)
        k, weights = model.loadings.shape[1], self.weights
        if kind == "serial":
            return noise_tables.serial_noise(columns, k, self.groups)
        if weights is None and k and len(columns) - k > len(self.values):
            # A wide table shows how noisy each row is, and the noisiest is no factor.
            weights = noise_tables.row_variances(columns, k)[1]
        if weights is not None:
            return noise_tables.weighted_noise(columns, self.groups, weights, rng)
        return noise_tables.shuffled_noise(columns, self.groups, rng)

    @cached_property
    def _in_spreads(self) -> tuple[Matrix, Vector]:
        spread = np.nanstd(self.values[:], axis=0)
        return self.values[:] / spread, spread

    @cached_property
    def _whole(self) -> FactorAnalysis:
        if self.weights is None:
            return FactorAnalysis(self.values, self.constraint, self.root)
        return self._standardized(self.values[:])

    def _standardized(self, values: Matrix) -> FactorAnalysis:
        """Centre and scale again, with any weights multiplied into the rows."""
        n, constraint = len(values), self.constraint
        weights = np.full(n, 1 / n) if self.weights is None else self.weights
        values = values - weights @ values
        values *= np.sqrt(weights * (n - 1) / weighted_divisor(weights))[:, None]
        if self.scale:
            spread = np.sqrt(np.einsum("ij,ij->j", values, values) / (n - 1))
            values /= spread
            constraint = None if constraint is None else constraint * spread
        return FactorAnalysis(values, constraint)


def _sums_to_zero(values: AnyRows, units: Vector) -> bool:
    """Whether every row has the same sum, as centred log-ratios have."""
    cells = values[:1000] * units
    spread_of_sums = np.linalg.norm(cells.sum(axis=1))
    return len(units) > 2 and bool(
        spread_of_sums < SUMS_TO_ZERO * np.linalg.norm(cells)
    )
