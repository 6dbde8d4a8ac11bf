"""The two distances of a row from a PCA, and each column's part in them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ... import steps
from ...numerics.lazy import AnyRows
from ...numerics.rounding import CONSTANT_ROUNDINGS, EPSILON, rounding_step
from ...numerics.threads import row_blocks, threaded_map
from ...pca import PCA
from ...solvers import leading_components
from ...steps import Matrix, Vector
from ..imputation import FactorModel

LEAST_DISTANCE = 1e-10  # squared, where the widest column's spread is about 1
LEAST_NOISE = 1e-6  # as a part of a column's spread
N_FOLDS = 8


def distances(centered: Matrix, W: Matrix, variances: Vector) -> tuple[Vector, Vector]:
    """Each row's T² and Q: its squared distance within the model, and from it."""
    scores = steps.project(centered, W)
    residuals = centered - steps.reconstruct(scores, W)
    return np.sum(scores**2 / variances, axis=1), np.sum(residuals**2, axis=1)


@dataclass(frozen=True, eq=False)
class Subspace:
    """All that measuring a row needs of a fit. A row's gaps add nothing to its Q.

    `noise` is the standard deviation of each column's residuals. A constant column has
    none, and counts only when it moves by more than its `rounding`.
    """

    mean: Vector
    scale: Vector
    W: Matrix
    variances: Vector
    noise: Vector
    rounding: Vector

    @classmethod
    def of(cls, pca: PCA, rows: Matrix, std: Vector, epsilon: Vector) -> Self:
        """From a fit, some of its rows, and each column's spread and precision."""
        size, spread = np.abs(pca.mean_) + 4 * std, std / pca.scale_
        rounding = rounding_step(size, np.maximum(epsilon, EPSILON))
        W, variances = np.array(pca.components_.T, order="C"), pca.explained_variance_
        draft = cls(pca.mean_, pca.scale_, W, variances, spread, rounding)
        noise = draft.residuals(draft.centered(rows)[0]).std(axis=0)
        return replace(draft, noise=noise.clip(LEAST_NOISE * spread) * (spread > 0))

    @classmethod
    def from_dict(cls, data: Mapping[str, ArrayLike]) -> Self:
        """From its fields as arrays or lists, which must fit together."""
        self = cls(**{name: np.array(part, float) for name, part in data.items()})
        p, k = self.W.shape
        columns = np.array([self.mean, self.scale, self.noise, self.rounding])
        finite = all(np.isfinite(part).all() for part in vars(self).values())
        if not finite or (columns.shape, self.variances.shape) != ((4, p), (k,)):
            raise ValueError("some of its numbers are missing")
        if not (np.all(self.scale > 0) and np.all(self.variances > 0)):
            raise ValueError("its spreads are not all positive")
        return self

    @property
    def least_q(self) -> float:
        """When the model leaves nothing out, a Q this small is rounding."""
        steps_in_units = (2 * self.rounding / self.scale)[self.noise > 0]
        return float(np.sum(steps_in_units**2) + 1e-22 * self.variances[0])

    def measure(self, values: Matrix) -> Matrix:
        """Each row's T² and Q, stacked."""

        @np.errstate(over="ignore")  # an infinite distance is flagged like any other
        def measure_block(block: slice) -> tuple[Vector, Vector]:
            centered, gaps = self.centered(values[block])
            t2, q = distances(centered, self.W, self.variances)
            if gaps.any():
                q = np.sum(self.residuals(centered) ** 2, axis=1, where=~gaps)
            return t2, q

        return np.hstack(
            threaded_map(measure_block, row_blocks(*values.shape, thin=True))
        )

    def contributions(self, values: Matrix, statistic: str) -> Matrix:
        """Each measured cell's part of "q" or "t2", negative where the cell is low."""
        centered, gaps = self.centered(values)
        if statistic == "q":
            residuals = self.residuals(centered)
            return np.where(gaps, 0.0, residuals * np.abs(residuals))
        whitened = steps.project(centered, self.W) / np.sqrt(self.variances)
        parts = np.where(gaps, 0.0, steps.reconstruct(whitened, self.W) ** 2)
        # The guesses came from the measured cells, so those answer for the whole.
        measured = np.maximum(parts.sum(axis=1), np.finfo(float).tiny)
        parts = parts / measured[:, None] * np.sum(whitened**2, axis=1)[:, None]
        return np.copysign(parts, centered)

    def centered(self, values: Matrix) -> tuple[Matrix, NDArray[np.bool_]]:
        """The rows in the model's units, with a guess in each gap, and the gaps."""
        centered, constant = values - self.mean, self.noise == 0
        least = CONSTANT_ROUNDINGS * self.rounding[constant]
        centered[:, constant] *= np.abs(centered[:, constant]) > least
        centered /= self.scale
        gaps = np.isnan(centered)
        return self._factor_model.fill(centered) if gaps.any() else centered, gaps

    def residuals(self, centered: Matrix) -> Matrix:
        return centered - steps.reconstruct(steps.project(centered, self.W), self.W)

    @cached_property
    def _factor_model(self) -> FactorModel:
        loadings = self.W * np.sqrt(self.variances)
        return FactorModel(np.zeros(len(self.W)), loadings, self.noise)


def distances_from(
    fitted: Matrix, rows: AnyRows, k: int, scale: bool = False
) -> Matrix:
    """T² and Q of `rows`, stacked, in a PCA of `fitted`. Spreads must be near 1."""
    mean, std = fitted.mean(axis=0), fitted.std(axis=0, ddof=1) if scale else 1.0
    unit = np.where(std > LEAST_DISTANCE, std, 1.0)
    squares, W = leading_components((fitted - mean) / unit, k)
    variances = np.maximum(squares / (len(fitted) - 1), LEAST_DISTANCE)
    parts = threaded_map(
        lambda block: distances((rows[block] - mean) / unit, W, variances),
        row_blocks(*rows.shape, thin=True),
    )
    return np.maximum(np.hstack(parts), LEAST_DISTANCE)


def held_out_distances(Z: Matrix, k: int, scale: bool = False) -> Matrix:
    """Every row's T² and Q, in a PCA of rows other than itself."""
    measured = np.empty((2, len(Z)))
    for fold in range(min(N_FOLDS, len(Z))):
        held = slice(fold, None, N_FOLDS)
        measured[:, held] = distances_from(np.delete(Z, held, 0), Z[held], k, scale)
    return measured
