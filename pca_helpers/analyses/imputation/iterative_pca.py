"""Iterative PCA: guess the gaps, fit, guess again from the fit, until nothing moves."""

import numpy as np

from ...numerics.rounding import divisors
from ...numerics.threads import BLOCK_CELLS, blas_for, row_blocks, threaded_map
from ...progress import progress
from ...solvers import leading_components, mean_and_factor
from ...steps import Matrix, Vector
from .factor_model import LEAST_NOISE, FactorModel
from .squarem import fixed_point


def noise_variance(variances: Vector, left_out: float, n: int, p: int) -> float:
    """The variance left out, per degree of freedom: Josse and Husson's rule.

    `variances` are those of the k components and the next, as in R's missMDA.
    """
    k = len(variances) - 1
    noise = left_out * n * p / (min(n - 1, p) * (n - 1 - k) * (p - k))
    return min(noise, variances[k])


def fit_filled(filled: Matrix, k: int, scale: bool, regularized: bool) -> FactorModel:
    """Probabilistic PCA of a table whose gaps hold the current guesses."""
    n, p = filled.shape
    if filled.size > BLOCK_CELLS // 4:
        mean, summary = mean_and_factor(filled)
    else:  # a summary would cost more than it saves
        summary = filled - (mean := filled.mean(axis=0))
    summary /= np.sqrt(n)
    spread = divisors(np.linalg.norm(summary, axis=0), scale)
    summary /= spread
    variances, directions = leading_components(summary, k + 1)
    W, noise = directions[:, :k], LEAST_NOISE**2 * variances[max(k - 1, 0)]
    if regularized:
        left_out = np.sum((summary - summary @ W @ W.T) ** 2)
        noise = max(noise, noise_variance(variances, left_out, n, p))
    loadings = W * np.sqrt(np.maximum(variances[:k] - noise, 0))
    return FactorModel(mean, loadings * spread[:, None], np.sqrt(noise) * spread)


def iterative_pca(
    centered: Matrix,
    k: int,
    tolerance: float,
    max_iterations: int,
    *,
    scale: bool,
    regularized: bool,
) -> tuple[FactorModel, int, bool]:
    """The model at which the guesses stop moving, the rounds taken, and success.

    It stops when no guess moves by `tolerance` standard deviations in a round.
    """
    blocks = row_blocks(*centered.shape)
    gaps = [np.flatnonzero(np.isnan(centered[block])) for block in blocks]
    cells = np.flatnonzero(np.isnan(centered))
    filled = np.array(centered, order="C")
    filled.put(cells, 0.0)
    spread = np.sqrt(np.einsum("ij,ij->j", filled, filled) / len(filled))
    units = divisors(spread, True)[cells % filled.shape[1]]

    def fit(guesses: Vector) -> FactorModel:
        filled.put(cells, guesses * units)
        return fit_filled(filled, k, scale, regularized)

    def guess_again(guesses: Vector) -> Vector:
        model = fit(guesses)
        rebuilt = threaded_map(
            lambda j: model.rebuild(filled[blocks[j]]).take(gaps[j]), range(len(blocks))
        )
        bar.update()
        return np.concatenate(rebuilt) / units

    with progress(None, "Filling gaps") as bar, blas_for(min(centered.shape)):
        guesses, rounds, converged = fixed_point(
            guess_again, np.zeros(len(cells)), tolerance, max_iterations
        )
    return fit(guesses), rounds, converged
