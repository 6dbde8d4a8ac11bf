"""The triangular factor R of A = QR: the same facts as AᵀA, with nothing squared."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import linalg
from scipy.linalg import lapack

from ..numerics.cross_product import Strips
from ..numerics.rounding import EPSILON, RESOLUTION
from ..numerics.threads import row_blocks, threaded_sum
from ..steps import Matrix, Vector
from .moments import Moments

ROUNDING = 4 * EPSILON  # what a QR would leave of a duplicate column of length 1
NEGLIGIBLE = 3e-14  # under 1,000 times this, squaring a residual loses only ROUNDING


@dataclass(frozen=True)
class FactoredMoments:
    """A batch's size and mean, and a matrix R of at most p rows with RᵀR = scatter."""

    count: int
    mean: Vector
    factor: Matrix

    @property
    def scatter(self) -> Matrix:
        return self.factor.T @ self.factor

    @property
    def squares(self) -> Vector:
        return np.einsum("ij,ij->j", self.factor, self.factor)

    def moved(self, stretch: Vector, shift: Vector) -> FactoredMoments:
        """The same for `batch * stretch + shift`."""
        mean = self.mean * stretch + shift
        return FactoredMoments(self.count, mean, self.factor * stretch)


def factored(batch: Moments | FactoredMoments) -> FactoredMoments:
    """The batch with its scatter factored. Moments must be well conditioned."""
    if isinstance(batch, FactoredMoments):
        return batch
    return FactoredMoments(batch.count, batch.mean, _cholesky(batch.scatter))


def merge_factored(a: FactoredMoments, b: FactoredMoments) -> FactoredMoments:
    """`merge_moments`, by a QR of the two factors and the gap between the means."""
    count = a.count + b.count
    gap = b.mean - a.mean
    between = gap * np.sqrt(a.count * b.count / count)
    factor = tsqr([np.vstack([a.factor, b.factor, between])], len(gap))
    return FactoredMoments(count, a.mean + gap * b.count / count, factor)


def tsqr(blocks: Iterable[Matrix], width: int) -> Matrix:
    """Tall-skinny QR: R for blocks laid one under another, holding one at a time."""
    factor = np.empty((0, width))
    for block in blocks:
        stack = np.empty((len(factor) + len(block), width), order="F")
        np.concatenate([factor, block], out=stack)
        size = min(stack.shape)
        # LAPACK's recursive routine is the fast one.
        packed = lapack.dgeqrt(min(size, 16 if size < 200 else 48), stack, True)[0]
        factor = np.triu(packed[:size])
    return factor


def is_well_conditioned(square: Matrix) -> bool:
    """Whether AᵀA holds every component of A, however its columns are scaled."""
    _, shifted = _equilibrate(square)
    np.fill_diagonal(shifted, 1 - RESOLUTION)
    return lapack.dpotrf(shifted.T, lower=True, clean=False, overwrite_a=True)[1] == 0


def refined_cholesky(square: Matrix, strip: Strips, length: int) -> Matrix | None:
    """R with RᵀR = `square` = AᵀA, as accurate as a QR of A would give, or None.

    Duplicates, totals and one-hot groups are the usual cause of a singular AᵀA.
    Pivoted Cholesky finds such columns. Squaring loses only their residuals from a
    regression on the others, and one cheap pass over A measures those directly.
    """
    norms, products = _equilibrate(square)
    upper, order, rank, _ = lapack.dpstrf(products, tol=100 * RESOLUTION)
    basic, dependent = order[:rank] - 1, order[rank:] - 1
    if not 0 < len(dependent) <= len(norms) // 4 + 1:
        return None
    leading, diagonal = upper[:rank, :rank], (dependent, dependent)
    slopes = np.zeros((len(norms), len(dependent)))
    slopes[basic] = linalg.solve_triangular(leading, upper[:rank, rank:])
    for _ in range(2):  # the second round is a step of iterative refinement
        found = _residual_products(strip, length, norms, dependent, slopes)
        products[:, dependent], products[dependent] = found, found.T
        squares = products[diagonal]
        products[diagonal] = squares + NEGLIGIBLE**2
        if is_well_conditioned(products):
            products[diagonal] = squares + ROUNDING**2
            factor = _cholesky(products)
            factor[:, dependent] += factor @ slopes
            return factor * norms
        slopes[basic] += linalg.cho_solve((leading, False), found[basic])
    return None


def _residual_products(
    strip: Strips,
    length: int,
    norms: Vector,
    dependent: NDArray[np.intp],
    slopes: Matrix,
) -> Matrix:
    """The dependent columns of AᵀA, for unit columns, with residuals in their place."""
    inverse = 1 / np.where(norms > 0, norms, np.inf)[:, None]
    to_residuals = -slopes * inverse
    to_residuals[dependent] = np.diagflat(inverse[dependent])

    def measure(rows: slice) -> Matrix:
        block = strip(rows)
        residuals = block @ to_residuals
        found = (residuals.T @ block).T * inverse
        found[dependent] = residuals.T @ residuals
        return found

    return threaded_sum(measure, row_blocks(length, len(norms), 64))


def _cholesky(square: Matrix) -> Matrix:
    norms, scaled = _equilibrate(square)
    return linalg.cholesky(scaled.T, lower=True, overwrite_a=True).T * norms


def _equilibrate(square: Matrix) -> tuple[Vector, Matrix]:
    """A's column norms, and AᵀA for unit columns. Zeros correlate with nothing."""
    norms = np.sqrt(np.maximum(square.diagonal(), 0.0))
    inverse = 1 / np.where(norms > 0, norms, np.inf)
    scaled = square * inverse
    scaled *= inverse[:, None]
    np.fill_diagonal(scaled, 1.0)
    return norms, scaled
