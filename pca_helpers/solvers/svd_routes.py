"""The careful route: the SVD of a triangular factor of Z, with nothing squared."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import linalg

from ..numerics.cross_product import cross_product, smaller_product
from ..numerics.krylov import top_eigenpairs
from ..numerics.rounding import RESOLUTION, column_norms
from ..numerics.threads import row_blocks
from ..steps import Matrix, Vector
from .centered import Centered
from .column_stats import ColumnStats
from .eigen_routes import from_left_vectors, is_resolved
from .qr import refined_cholesky, tsqr
from .spectrum import Spectrum, Wanted, count_kept, is_count, on_all_columns
from .streaming import Summary

GRADED = 1e-5  # a ratio of column sizes, and of singular values, that calls for Jacobi
ALIKE = 1e-3  # a ratio of column sizes above which the order of rows does not matter


def tall_svd_route(summary: Summary, stats: ColumnStats, wanted: Wanted) -> Spectrum:
    """Z = QR, so Z has the singular values and the directions of R."""
    varying = stats.varying
    R = summary.factor()[:, varying]
    sizes = stats.scaled_std[varying]
    values, V = _graded_svd(R * stats.factor[varying], sizes, stats.most_components)
    kept = _kept(values, stats, wanted, lambda: R / stats.rounding[varying])
    directions = on_all_columns(V[:, : len(kept)], stats, len(kept))
    return Spectrum("svd", stats, kept, directions)


def wide_svd_route(Z: Centered, stats: ColumnStats, wanted: Wanted) -> Spectrum:
    """Zᵀ = QR, so R gives the singular values and U. The directions lie along ZᵀU."""
    (n, p), varying = Z.shape, stats.varying
    sizes = stats.scaled_std[varying]
    # QR keeps small rows accurate only if the large ones come first.
    order = np.argsort(-sizes, kind="stable")
    parts = [varying[order[part]] for part in row_blocks(len(order), n, 4 * n)]

    def upper_factor(factor: Vector) -> Matrix:
        """R for Zᵀ, with each centred column multiplied by this."""
        strip, R = replace(Z, factor=factor).transposed_block, None
        spreads = (stats.std * factor)[varying]
        if spreads.min() > ALIKE * spreads.max():
            R = refined_cholesky(cross_product(strip, p, n)[1], strip, p)
        return tsqr(map(strip, parts), n) if R is None else R

    values, U = _graded_svd(upper_factor(stats.factor), sizes, stats.most_components)
    units = np.where(stats.factor > 0, stats.rounding, np.inf)
    kept = _kept(values, stats, wanted, lambda: upper_factor(1 / units))
    U = U[:, : len(kept)]
    if is_resolved(kept**2, stats):
        return from_left_vectors("svd", Z, stats, kept, U)
    # Dividing by a small singular value would magnify what leaks in from large ones.
    along = np.vstack([Z.transposed_block(columns) @ U for columns in parts])
    W = linalg.qr(along, mode="economic", overwrite_a=True)[0][np.argsort(order)]
    return Spectrum("svd", stats, kept, on_all_columns(W, stats, len(kept)))


def leading_components(Z: Matrix, k: int) -> tuple[Vector, Matrix]:
    """The top k squared singular values, and directions, of rows already centred."""
    n, p = Z.shape
    if k == 0:
        return np.empty(0), np.empty((p, 0))
    if k <= n:
        squares, vectors = top_eigenpairs(smaller_product(Z), k)
        if squares[-1] > RESOLUTION * squares[0]:
            return squares, vectors if n >= p else (
                (vectors / np.sqrt(squares)).T @ Z
            ).T
    # With the largest columns first, the SVD gets the small components right too.
    order = np.argsort(-column_norms(Z))
    padded = np.pad(Z[:, order], ((0, max(k - n, 0)), (0, 0)))
    _, values, Vt = np.linalg.svd(padded, full_matrices=False)
    return values[:k] ** 2, Vt[:k, np.argsort(order)].T


def _kept(
    values: Vector,
    stats: ColumnStats,
    wanted: Wanted,
    in_rounding_units: Callable[[], Matrix],
) -> Vector:
    """The singular values asked for, with zeros past the numerical rank."""
    values = values[: stats.most_components]
    values = values[: count_kept(wanted, values**2, stats)]
    if not stats.is_above_rounding(values[-1]):
        # With each column in units of its own rounding, a small column still counts.
        above = linalg.svdvals(in_rounding_units()) > stats.noise_norm
        values = values[: max(np.count_nonzero(above), 1)]
    if values[-1] < 1e-150:
        raise ValueError(
            "The smallest variances are too small for float64. Please rescale the "
            "table, pass scale=True, or ask for fewer components."
        )
    return np.pad(values, (0, wanted - len(values) if is_count(wanted) else 0))


def _graded_svd(R: Matrix, sizes: Vector, rank: int) -> tuple[Vector, Matrix]:
    """Singular values and right singular vectors, the small ones accurate too."""
    _, values, Vt = linalg.svd(R, full_matrices=False)
    if sizes.min() > GRADED * sizes.max() or values[:rank][-1] > GRADED * values[0]:
        return values, Vt.T
    # The usual SVD errs by 1e-16 of the largest value. One-sided Jacobi is slower, but
    # unmoved by the units of rows and columns: LAPACK's option "F", number 2.
    square = np.pad(R, ((0, max(R.shape[1] - len(R), 0)), (0, 0)))
    values, _, V, work, _, info = linalg.lapack.dgejsv(square, joba=2, jobr=0, jobp=0)
    if info:
        raise np.linalg.LinAlgError("The singular values did not converge.")
    return values[: len(R)] * (work[0] / work[1]), V[:, : len(R)]
