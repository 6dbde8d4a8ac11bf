"""The PCA of a table with gaps, and complete tables that it might have been.

A filled cell lacks the noise of a measured one, so a filled table overstates its
leading shares. The expected covariance adds back what the guesses leave out.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ... import steps
from ...numerics.rounding import divisors
from ...numerics.threads import row_blocks, threaded_map
from ...pca import PCA, from_eigenpairs
from ...solvers import DenseCentered, centered_table
from ...steps import Matrix, Vector
from ...tables.arguments import check_component_count
from ...tables.inputs import Table
from ...tables.labels import row_weights
from ...tables.source import weighted_divisor
from .em import fit_by_em, sample_rows
from .factor_model import FactorModel

TOLERANCE, MAX_ITERATIONS = 1e-3, 200
# Factors beyond those asked for keep the columns' weaker ties, where rows allow.
MOST_SPARE_FACTORS, ROWS_PER_SPARE_FACTOR = 4, 40
WIDEST_COVARIANCE = 500


@dataclass(frozen=True, eq=False)
class IncompleteFit:
    """A table with gaps, and the normal model that EM fitted to its measured cells."""

    table: Table
    prepared: DenseCentered
    weights: Vector
    standardized_model: FactorModel

    @cached_property
    def model(self) -> FactorModel:
        """The model, in the table's units."""
        return self.standardized_model.in_units(self.prepared.mean, self.prepared.std)

    @cached_property
    def filled(self) -> Matrix:
        """The table with each gap at its conditional mean."""
        return self.model.fill(self.table.values)

    def draws(self, count: int, rng: np.random.Generator) -> Iterator[Matrix]:
        """Multiple imputation: each table comes from a refit, and includes noise.

        The refit is to a Bayesian bootstrap sample, in which no column loses a cell.
        """
        rows, weights = sample_rows(self.prepared.varying_columns(), self.weights)
        start = self.standardized_model
        for _ in range(count):
            refit, _, _ = fit_by_em(
                rows,
                start.loadings.shape[1],
                5 * TOLERANCE,
                MAX_ITERATIONS,
                weights=weights * rng.exponential(size=len(rows)),
                start=start,
            )
            model = refit.in_units(self.prepared.mean, self.prepared.std)
            yield model.fill(self.table.values, rng)

    def pca(self, n_components: int | None = None, scale: bool = False) -> PCA:
        """The PCA of the covariance that the complete table is expected to have."""
        n = int(np.count_nonzero(self.weights))
        shift, rows, unknown = self._expected
        check_component_count(n_components, (n, len(shift)), allow_none=True)
        spread = np.sqrt(np.einsum("ij,ij->j", rows, rows) + unknown.diagonal)

        varies = self.prepared.std > 0
        mean, std = self.prepared.mean.copy(), self.prepared.std.copy()
        mean[varies] += shift * std[varies]
        std[varies] *= spread
        units = (self.prepared.std / divisors(std, scale))[varies]
        # Rayleigh-Ritz: a wide table's components are sought in the span of its rows.
        if len(units) > max(len(self.weights), WIDEST_COVARIANCE):
            basis = np.linalg.qr((rows * units).T)[0]
            scores = rows @ (axes := basis * units[:, None])
            covariance = scores.T @ scores + unknown.along(axes)
        else:
            basis = np.eye(len(units))
            covariance = (rows.T @ rows + unknown.between_columns) * np.outer(
                units, units
            )
        variances, mixes = steps.eigenpairs(covariance)
        k = n_components or min(n - 1, int(np.sum(variances > 0)))
        W = np.zeros((len(varies), k))
        W[varies] = steps.fix_signs(basis @ mixes[:, :k])
        return from_eigenpairs(
            variances[:k].clip(0),
            W,
            mean=mean,
            scale=divisors(std, scale),
            total_variance=float(np.sum((spread * units) ** 2)),
            n_samples=n,
            columns=self.table.columns,
            scaled=scale,
        )

    @cached_property
    def _expected(self) -> tuple[Vector, Matrix, ConditionalCovariance]:
        """The filled table's mean, a root of its covariance, and what that lacks."""
        model, gappy = self.standardized_model, self.prepared.varying_columns()
        rows = model.fill(gappy[:])
        rows -= (shift := self.weights @ rows / self.weights.sum())
        rows *= np.sqrt(self.weights / weighted_divisor(self.weights))[:, None]
        unknown = ConditionalCovariance(model, *sample_rows(gappy, self.weights))
        return shift, rows, unknown


class ConditionalCovariance:
    """How the empty cells vary round their guesses, averaged over the rows."""

    def __init__(self, model: FactorModel, rows: Matrix, weights: Vector) -> None:
        self._loadings = model.loadings
        gappy = np.isnan(rows).any(axis=1)
        shares, rows = weights[gappy] / len(rows), rows[gappy]
        self._gaps = np.isnan(rows)
        self._noise = shares @ self._gaps * model.noise**2
        blocks = model.blocks(len(rows)) or [slice(0)]
        parts = threaded_map(lambda block: model.posterior(rows[block])[1], blocks)
        self._of_factors = (np.concatenate(parts, axis=2) * shares).T

    @cached_property
    def between_columns(self) -> Matrix:
        return self.along(None)

    @cached_property
    def diagonal(self) -> Vector:
        """The variance that each column's gaps hide."""
        summed = np.tensordot(self._gaps, self._of_factors, (0, 0))
        shared = np.einsum("ja,jab,jb->j", self._loadings, summed, self._loadings)
        return self._noise + shared

    def along(self, axes: Matrix | None) -> Matrix:
        """The covariance along the columns of `axes`, or between all the columns."""
        total = np.diag(self._noise) if axes is None else axes.T * self._noise @ axes
        for block in row_blocks(len(self._gaps), self._loadings.size + 1):
            hidden = self._gaps[block, None, :] * self._loadings.T
            hidden = hidden if axes is None else hidden @ axes
            spread = self._of_factors[block] @ hidden
            total += np.tensordot(hidden, spread, ((0, 1), (0, 1)))
        return total


def fit_incomplete(
    X: ArrayLike, n_components: int, sample_weight: ArrayLike | None = None
) -> IncompleteFit:
    """Model a table with gaps well enough to report its first `n_components`."""
    table, prepared = centered_table(X, True, allow_missing=True)
    require_no_empty_column(table)
    given = row_weights(sample_weight, X)
    empty = np.all(np.isnan(table.values), axis=1)
    weights = np.where(empty, 0.0, 1.0 if given is None else given)
    rows, n = prepared.varying_columns(), int(np.count_nonzero(weights))
    spare = min(MOST_SPARE_FACTORS, n // ROWS_PER_SPARE_FACTOR)
    k = min(max(n_components, 1) + spare, rows.shape[1] - 1, max(n - 2, 0))
    model, _, _ = fit_by_em(rows, k, TOLERANCE, MAX_ITERATIONS, weights=weights)
    return IncompleteFit(table, prepared, weights, model)


def require_no_empty_column(table: Table) -> None:
    for name in table.columns[np.isnan(table.values).all(axis=0)].tolist():
        raise ValueError(f"Column {name!r} is empty, so nothing can fill it. Drop it.")
