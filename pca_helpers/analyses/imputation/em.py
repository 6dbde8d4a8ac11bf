"""Fit a factor model to the measured cells alone, by the EM algorithm."""

from functools import reduce

import numpy as np

from ...numerics.lazy import AnyRows
from ...numerics.threads import blas_for, threaded_map
from ...solvers import leading_components
from ...steps import Matrix, Vector
from .factor_model import LEAST_NOISE, FactorModel, invert_each
from .squarem import fixed_point

MOST_ROWS = 20_000
# Each column's noise is pulled towards the average as if by this many rows, so that
# no factor can shrink to a copy of one column (a Heywood case).
PRIOR_ROWS = 3


def fit_by_em(
    standardized: AnyRows,
    k: int,
    tolerance: float,
    max_iterations: int,
    *,
    weights: Vector | None = None,
    start: FactorModel | None = None,
) -> tuple[FactorModel, int, bool]:
    """The model of k factors, the rounds taken, and success. No column is constant."""
    rows, weights = sample_rows(standardized, weights)
    zeroed, complete = np.nan_to_num(rows), ~np.isnan(rows).any(axis=1)
    squares = np.einsum("ij,ij,i->j", zeroed, zeroed, weights)
    start = start or _first_guess(zeroed, k)
    gappy = np.flatnonzero(~complete)
    groups = [np.flatnonzero(complete), *(gappy[b] for b in start.blocks(len(gappy)))]
    parts = [_Rows(rows[group], weights[group]) for group in groups if len(group)]

    def step(parameters: Vector) -> Vector:
        return _pack(_improve(_unpack(parameters, k), parts, squares))

    first = _pack(start)
    with blas_for(min(rows.shape)):
        parameters, rounds, converged = fixed_point(
            step, first, tolerance, max_iterations
        )
    return _unpack(parameters, k), rounds, converged


def sample_rows(values: AnyRows, weights: Vector | None) -> tuple[Matrix, Vector]:
    """Enough rows to stand for the table, and their weights, which average 1."""
    n = len(values)
    weights = np.ones(n) if weights is None else weights / weights.mean()
    if n <= MOST_ROWS:
        return values[:], weights
    # Systematic sampling, in a random order, takes rows in proportion to their weight.
    order = np.random.default_rng(0).permutation(n)
    marks = (np.arange(MOST_ROWS) + 0.5) * n / MOST_ROWS
    chosen = order[np.searchsorted(np.cumsum(weights[order]), marks)]
    return values[np.sort(chosen)], np.ones(MOST_ROWS)


def _first_guess(zeroed: Matrix, k: int) -> FactorModel:
    n, p = zeroed.shape
    squares, W = leading_components(zeroed, k)
    return FactorModel(np.zeros(p), W * np.sqrt(squares / n), np.full(p, 0.5))


class _Rows:
    """Some rows that all have gaps, or that are all complete."""

    def __init__(self, values: Matrix, weights: Vector) -> None:
        gaps = np.isnan(values)
        self.values, self.weights = values, weights
        self.weighted = np.where(gaps, 0.0, values) * weights[:, None]
        self.known = ~gaps * weights[:, None] if gaps.any() else None

    def sums(self, model: FactorModel) -> tuple[Matrix, Matrix, Matrix]:
        """The factors' moments by column and overall, and their products with cells.

        The factors gain a first entry of 1, whose coefficient is the column's mean.
        """
        posterior = model.complete_posterior if self.known is None else model.posterior
        means, covariances = posterior(self.values)
        factors = np.vstack([np.ones(len(means)), means.T])
        if self.known is None:
            overall = factors * self.weights @ factors.T
            overall[1:, 1:] += covariances * self.weights.sum()
            return overall[:, :, None], overall, factors @ self.weighted
        moments = factors[:, None] * factors
        moments[1:, 1:] += covariances
        by_column = np.tensordot(moments, self.known, 1)
        return by_column, moments @ self.weights, factors @ self.weighted


def _improve(model: FactorModel, parts: list[_Rows], squares: Vector) -> FactorModel:
    """One round: infer each row's factors, then regress each column on them."""
    found = threaded_map(lambda rows: rows.sums(model), parts)
    normal, overall, targets = (
        reduce(np.add, sums) for sums in zip(*found, strict=True)
    )
    overall = overall / overall[0, 0]
    # A standard normal prior on each coefficient serves columns with very few cells.
    fitted = _ridge_regressions(normal, targets, model.noise**2)
    explained = fitted * (2 * targets - np.einsum("abj,bj->aj", normal, fitted))
    errors = np.maximum(squares - explained.sum(axis=0), 0)
    counts = np.broadcast_to(normal[0, 0], len(squares))
    typical = errors.sum() / counts.sum()
    noise = np.sqrt((errors + PRIOR_ROWS * typical) / (counts + PRIOR_ROWS))

    # Restandardising the factors (parameter expansion, PX-EM) saves most rounds.
    centre, loadings = overall[0, 1:], fitted[1:].T
    spreads, axes = np.linalg.eigh(overall[1:, 1:] - np.outer(centre, centre))
    root = axes * np.sqrt(np.maximum(spreads, 0)) @ axes.T
    # Any rotation of the factors fits as well, so take the one nearest the last.
    left, _, right = np.linalg.svd((loadings @ root).T @ model.loadings)
    mean = fitted[0] + loadings @ centre
    return FactorModel(mean, loadings @ root @ left @ right, noise)


def _ridge_regressions(normal: Matrix, targets: Matrix, ridges: Vector) -> Matrix:
    """Solve each column's normal equations. With no gaps, one matrix serves all."""
    if normal.shape[2] == 1:
        values, vectors = np.linalg.eigh(normal[:, :, 0])
        return vectors @ (vectors.T @ targets / (values[:, None] + ridges))
    ridged = normal + np.eye(len(normal))[:, :, None] * ridges
    return np.einsum("abj,bj->aj", invert_each(ridged), targets)


def _pack(model: FactorModel) -> Vector:
    return np.column_stack([model.mean, model.loadings, model.noise]).ravel()


def _unpack(parameters: Vector, k: int) -> FactorModel:
    table = parameters.reshape(-1, k + 2)
    noise = np.maximum(np.abs(table[:, -1]), LEAST_NOISE)
    return FactorModel(table[:, 0], table[:, 1:-1], noise)
