"""What a normal distribution says of a row's empty cells, given its measured ones."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ...numerics.threads import row_blocks, threaded_map
from ...steps import Matrix, Vector

# As a part of a column's spread. It keeps the equations for an exact plane solvable.
LEAST_NOISE = 1e-5


@dataclass(frozen=True, eq=False)
class FactorModel:
    """A row is `mean + loadings @ factors + noise * errors`.

    The factors and errors are independent standard normal numbers, so `noise` is each
    column's own standard deviation round the factors. It is 0 for a constant column.
    """

    mean: Vector
    loadings: Matrix
    noise: Vector

    def posterior(self, rows: Matrix) -> tuple[Matrix, Matrix]:
        """The factors' mean (n x k) and covariance (k x k x n), given measured cells.

        The mean is a ridge regression of the measured cells on their loadings.
        """
        k, known = self.loadings.shape[1], ~np.isnan(rows)
        precisions = (self._products @ known.T).reshape(k, k, len(rows))
        covariances = invert_each(precisions + np.eye(k)[:, :, None])
        deviations = np.where(known, rows - self.mean, 0.0) * self._per_noise
        evidence = self._whitened.T @ deviations.T
        return np.einsum("abi,bi->ia", covariances, evidence), covariances

    def complete_posterior(self, rows: Matrix) -> tuple[Matrix, Matrix]:
        """The same for rows with no gaps, which share one covariance (k x k)."""
        into_factors = self._into_factors
        return rows @ into_factors - self.mean @ into_factors, self._covariance

    def fill(self, rows: Matrix, rng: np.random.Generator | None = None) -> Matrix:
        """A copy with each gap at its conditional mean or, given `rng`, drawn."""
        filled = np.array(rows, dtype=float)
        incomplete = np.flatnonzero(np.isnan(filled).any(axis=1))
        blocks = [incomplete[part] for part in self.blocks(len(incomplete))]
        seeds = rng.spawn(len(blocks)) if rng else [None] * len(blocks)

        def fill_block(
            job: tuple[NDArray[np.intp], np.random.Generator | None],
        ) -> None:
            block = filled[job[0]]
            # An invented row, corrected towards the measured cells, is an exact draw.
            start = self._invent(len(block), job[1]) if job[1] else 0.0
            factors = self.posterior(block - start)[0]
            guesses = factors @ self.loadings.T + start + self.mean
            filled[job[0]] = np.where(np.isnan(block), guesses, block)

        threaded_map(fill_block, zip(blocks, seeds, strict=True))
        return filled

    def rebuild(self, rows: Matrix) -> Matrix:
        """Complete rows without their noise, as far as the model can tell it."""
        return self.complete_posterior(rows)[0] @ self.loadings.T + self.mean

    def blocks(self, n_rows: int) -> list[slice]:
        """Slices of rows whose cells and posteriors fit the cache."""
        p, k = self.loadings.shape
        return row_blocks(n_rows, max(p, k**2), 64)

    def in_units(self, mean: Vector, unit: Vector) -> FactorModel:
        """This model of (x - mean) / unit, as a model of x.

        A column whose `unit` is 0 is constant, and was not in this model.
        """
        parts = np.zeros((len(unit), self.loadings.shape[1] + 2))
        parts[unit > 0] = np.column_stack([self.mean, self.loadings, self.noise])
        parts *= unit[:, None]
        return FactorModel(mean + parts[:, 0], parts[:, 1:-1], parts[:, -1])

    def to_dict(self) -> dict[str, Any]:
        """Plain lists, for JSON."""
        return {name: getattr(self, name).tolist() for name in _FIELDS}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """The model that `to_dict` described. Damaged data raises a ValueError."""
        try:
            mean, loadings, noise = (np.array(data[name], float) for name in _FIELDS)
            finite = np.isfinite(np.column_stack([mean, loadings, noise])).all()
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"The model for gaps is damaged: {error!r}.") from error
        if not finite or (mean.ndim, loadings.ndim, noise.ndim) != (1, 2, 1):
            raise ValueError("The model for gaps is damaged: it lacks some numbers.")
        return cls(mean, loadings, noise)

    def _invent(self, count: int, rng: np.random.Generator) -> Matrix:
        p, k = self.loadings.shape
        shared = rng.standard_normal((count, k)) @ self.loadings.T
        return shared + self.noise * rng.standard_normal((count, p))

    @cached_property
    def _per_noise(self) -> Vector:
        return 1 / np.where(self.noise > 0, self.noise, np.inf)

    @cached_property
    def _whitened(self) -> Matrix:
        return self.loadings * self._per_noise[:, None]

    @cached_property
    def _covariance(self) -> Matrix:
        """That of the factors, given a complete row."""
        whitened = self._whitened
        precision = whitened.T @ whitened + np.eye(whitened.shape[1])
        return np.asarray(np.linalg.inv(precision))

    @cached_property
    def _into_factors(self) -> Matrix:
        return self._whitened * self._per_noise[:, None] @ self._covariance

    @cached_property
    def _products(self) -> Matrix:
        """What each measured cell adds to the factors' precision: k² x p."""
        p, k = self.loadings.shape
        return (self._whitened.T[:, None] * self._whitened.T).reshape(k * k, p)


_FIELDS = ("mean", "loadings", "noise")


def invert_each(matrices: Matrix) -> Matrix:
    """Invert positive definite matrices, stacked k x k x n, in place (Gauss-Jordan).

    For many small matrices this is several times faster than a LAPACK call for each.
    """
    for j in range(len(matrices)):
        pivot, column = matrices[j, j].copy(), matrices[:, j].copy()
        column[j], matrices[:, j] = 0.0, 0.0
        matrices[j, j] = 1.0
        matrices[j] /= pivot
        matrices -= column[:, None] * matrices[j]
    return matrices
