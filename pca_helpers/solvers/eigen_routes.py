"""The fast routes, through ZᵀZ or ZZᵀ. Each gives None where squaring loses digits."""

from contextlib import nullcontext

import numpy as np

from ..numerics.krylov import block_lanczos, unsigned_eigenpairs
from ..numerics.rounding import RESOLUTION, SINGLE_RESOLUTION
from ..numerics.threads import blas_for, row_blocks, serial_blas
from ..steps import Matrix, Vector
from ..tables.source import Source
from .centered import Centered, CenteredProducts
from .column_stats import ColumnStats
from .projection import Projector
from .spectrum import Spectrum, Wanted, count_kept, is_count, on_all_columns, orient
from .streaming import Summary

SMALL_TABLE = 20_000  # cells, for which limiting BLAS costs more than it saves
SURELY_RESOLVED = 0.3  # as SINGLE_RESOLUTION, but with no need to measure
SINGLE_TOLERANCE = 2e-6


def covariance_route(
    summary: Summary, stats: ColumnStats, wanted: Wanted
) -> Spectrum | None:
    """For a tall table: scale the p x p matrix, not the data, and decompose it."""
    scatter, varying = summary.batch.scatter, stats.varying
    stretch = (summary.ranges.unit * stats.factor)[varying]
    if len(varying) < len(scatter):
        scatter = scatter[np.ix_(varying, varying)]
    if (stretch != 1).any():
        scatter = scatter * stretch
        for rows in row_blocks(*scatter.shape):
            scatter[rows] *= stretch[rows, None]
    found = resolved_eigenpairs(scatter, stats, wanted)
    if found is None:
        return None
    singular_values, W = found
    directions = on_all_columns(W, stats, len(singular_values))
    return Spectrum("covariance", stats, singular_values, directions)


def gram_route(Z: Centered, stats: ColumnStats, wanted: Wanted) -> Spectrum | None:
    """For a wide table: decompose the n x n matrix ZZᵀ, not the p x p matrix ZᵀZ."""
    found = resolved_eigenpairs(Z.gram(), stats, wanted)
    if found is None:  # squaring has lost a component that was asked for
        return None
    singular_values, U = found  # the square roots of the eigenvalues, and eigenvectors
    return from_left_vectors("gram", Z, stats, singular_values, U)


def krylov_route(
    Z: Centered, stats: ColumnStats, k: int, max_products: int
) -> Spectrum | None:
    """For a few components of a big table: only ever multiply by Z and Zᵀ."""
    multiply = CenteredProducts(Z, stats.std).squared_times
    with serial_blas():
        found = block_lanczos(multiply, min(Z.shape), k, max_products)
    if found is None or not is_resolved(found[0], stats):
        return None
    singular_values, vectors = np.sqrt(found[0]), found[1]
    if Z.is_wide:
        return from_left_vectors("krylov", Z, stats, singular_values, vectors)
    directions = on_all_columns(vectors[stats.varying], stats, k)
    return Spectrum("krylov", stats, singular_values, directions)


def from_left_vectors(
    route: str, Z: Centered, stats: ColumnStats, singular_values: Vector, U: Matrix
) -> Spectrum:
    """Z = UΣWᵀ, so the directions are ZᵀU/σ and the scores Uσ."""
    directions = CenteredProducts(Z, stats.std).transposed_times(U / singular_values)
    scores = U * (singular_values * orient(directions))
    return Spectrum(route, stats, singular_values, directions, scores)


def resolved_eigenpairs(
    square: Matrix, stats: ColumnStats, wanted: Wanted
) -> tuple[Vector, Matrix] | None:
    """Z's wanted singular values and vectors from its square, if all are sound."""
    most = stats.most_components
    small = stats.count * len(stats.mean) < SMALL_TABLE
    with nullcontext() if small else blas_for(len(square)):
        if not is_count(wanted):
            squares, vectors = np.linalg.eigh(square)
            k = count_kept(wanted, squares[::-1][:most], stats)
            squares, vectors = squares[::-1][:k], vectors[:, ::-1][:, :k]
        elif wanted <= most:
            squares, vectors = unsigned_eigenpairs(square, wanted)
        else:
            return None
    return (squares**0.5, vectors.copy()) if is_resolved(squares, stats) else None


def is_resolved(squares: Vector, stats: ColumnStats) -> bool:
    """Whether the last eigenvalue clears the rounding of the square and of the data."""
    last = squares[-1]
    return last > RESOLUTION * squares[0] and stats.is_above_rounding(last**0.5)


def float32_sufficed(spectrum: Spectrum, source: Source | None = None) -> bool:
    """Whether a scatter made of float32 products has kept these components.

    A variance errs in proportion to the squares of the columns that it mixes. Repeated
    values and outliers add to that, so doubtful ones are measured again on the rows.
    """
    stats, W, variances = spectrum.stats, spectrum.directions, spectrum.variances
    sizes = variances / ((np.hypot(stats.std, stats.offset) * stats.factor) ** 2 @ W**2)
    if source is None or not SINGLE_RESOLUTION < sizes.min() < SURELY_RESOLVED:
        return bool(sizes.min() > SINGLE_RESOLUTION)
    worst = np.argsort(sizes)[:4]
    columns = stats.mean, stats.remainder, stats.std, stats.scale
    scores = Projector(*columns, W[:, worst], variances[worst] ** 0.5, True).scores(
        source
    )
    measured = (
        source.root_weights() ** 2 @ np.square(scores, dtype=float) / stats.divisor
    )
    return bool(np.all(np.abs(measured - 1) < SINGLE_TOLERANCE))
