"""Find kernel components: from the whole kernel matrix, or from a few features."""

from dataclasses import dataclass

import numpy as np

from ...numerics.cross_product import cross_product
from ...numerics.krylov import FITS_THE_CACHE, top_eigenpairs
from ...numerics.memory import require_memory
from ...numerics.rounding import EPSILON
from ...numerics.threads import serial_blas
from ...solvers import orient
from ...steps import Matrix, Vector, center
from ..kernel_steps import nystrom_map
from .features import FeatureProjection, FourierFeatures, KernelColumns
from .functions import Block, Kernel
from .matrix import TILE, CenteredKernel, centered_triangle

TOO_LARGE = 'Use approximation="nystrom" or "fourier", which never form it.'


@dataclass(frozen=True)
class KernelFit:
    """`total` is the sum of all the eigenvalues, kept or not."""

    projection: FeatureProjection
    eigenvalues: Vector
    scores: Matrix
    total: float


def exact_fit(kernel: Kernel, Z: Matrix, k: int) -> KernelFit:
    """The top k eigenpairs of the centred kernel matrix."""
    n = len(Z)
    in_tiles = n > max(40 * (k + 4), FITS_THE_CACHE)
    require_memory(
        n * (n / 2 + TILE + 60 * (k + 4)) if in_tiles else 5 * n * n,
        f"The kernel matrix of {n:,} rows",
        TOO_LARGE,
    )
    if in_tiles:
        with serial_blas():
            tiled = CenteredKernel(kernel, Z)
            mean, (values, vectors) = tiled.column_means(), top_eigenpairs(tiled, k)
    else:
        mean, K = centered_triangle(kernel, Z)
        values, vectors = top_eigenpairs(K, k)
    trace = kernel.diagonal(Z).sum()
    values = _above_rounding(values, trace)
    directions = center(vectors) * inverse_roots(values)
    projection = FeatureProjection(KernelColumns(kernel, Z), mean, directions)
    return KernelFit(projection, values, vectors * np.sqrt(values), trace - mean.sum())


def nystrom_fit(kernel: Kernel, Z: Matrix, k: int, landmarks: Matrix) -> KernelFit:
    """PCA of the features in the span of the landmarks': the Nyström method."""
    _require_room(len(Z), len(landmarks), k)
    features = KernelColumns(kernel, landmarks)
    block = features.evaluator()
    M = nystrom_map(block(landmarks))
    stretch = np.linalg.norm(M, axis=0)
    if stretch.max() < 1e3 * stretch.min():
        # Mapping the sums costs a third as much, but needs M well conditioned.
        mean, scatter = _moments(block, Z)
        scatter = M.T @ scatter @ M
        mapped = mean @ M
    else:
        mapped, scatter = _moments(lambda rows: block(rows) @ M, Z)
        mean = (M / stretch**2) @ mapped
    trace = kernel.diagonal(Z).sum()
    values, vectors = _top_of_scatter(scatter, k, trace)
    projection = FeatureProjection(features, mean, M @ vectors)
    return _with_scores(projection, Z, values, trace - len(Z) * mapped @ mapped)


def fourier_fit(Z: Matrix, k: int, count: int, rng: np.random.Generator) -> KernelFit:
    """PCA of `count` random Fourier features."""
    _require_room(len(Z), count, k)
    features = FourierFeatures.draw(Z.shape[1], count, rng)
    mean, scatter = _moments(features.evaluator(), Z)
    values, vectors = _top_of_scatter(scatter, k, len(Z))
    return _with_scores(
        FeatureProjection(features, mean, vectors), Z, values, float(scatter.trace())
    )


def _require_room(n: int, count: int, k: int) -> None:
    require_memory(
        12 * count**2 + 4 * n * k,
        f"A fit of {k:,} components to {count:,} features",
        "Lower n_features or n_components.",
    )


def _moments(block: Block, Z: Matrix) -> tuple[Vector, Matrix]:
    """The features' mean and centred sums of products, a block of rows at a time."""
    rough_mean = block(Z[:: 1 + len(Z) // 64]).mean(axis=0)

    first, second = cross_product(
        lambda rows: block(Z[rows]) - rough_mean,
        len(Z),
        len(rough_mean),
        lambda rows: np.ones(len(Z[rows])),
    )
    return rough_mean + first / len(Z), second - np.outer(first, first / len(Z))


def _top_of_scatter(scatter: Matrix, k: int, trace: float) -> tuple[Vector, Matrix]:
    values, vectors = top_eigenpairs(scatter, min(k, len(scatter)))
    lacking = (0, k - len(values))
    values = np.pad(_above_rounding(values, trace), lacking)
    return values, np.pad(vectors, ((0, 0), lacking)) * (values > 0)


def _with_scores(
    found: FeatureProjection, Z: Matrix, values: Vector, total: float
) -> KernelFit:
    """Score the rows, and sign each component by its scores, as the exact fit does."""
    scores = found.scores(Z)
    signs = orient(scores * inverse_roots(values))
    scores *= signs
    signed = FeatureProjection(found.features, found.mean, found.directions * signs)
    return KernelFit(signed, values, scores, total)


def _above_rounding(values: Vector, trace: float) -> Vector:
    """Zero the eigenvalues that the rounding of the uncentred kernel could make."""
    if not values[0] > 1e6 * EPSILON * trace:
        raise ValueError(
            "The kernel is nearly the same for every pair of rows, so its components "
            "are lost in rounding. Raise gamma or, for the polynomial kernel, centre "
            "the columns first."
        )
    return np.where(values > 100 * EPSILON * trace, values, 0.0)


def inverse_roots(values: Vector) -> Vector:
    """1 / √value, and 0 for a component that is not there."""
    return np.divide(1, np.sqrt(values), out=np.zeros_like(values), where=values > 0)
