"""The largest few eigenpairs of a symmetric matrix, by Krylov iteration or LAPACK."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
from scipy import linalg
from scipy.linalg import blas
from scipy.sparse.linalg import LinearOperator

from .. import steps
from ..steps import Matrix, Vector
from .rounding import EPSILON, power_of_two
from .threads import blas_for

TOLERANCE = 1e-10
BLOCKS_HELD = (8, 24)  # in the basis: as many as fit in BASIS_CELLS, within these
BASIS_CELLS = 2**21
MAX_PRODUCTS = 5000
FITS_THE_CACHE = 2200  # rows; past this, reading the matrix costs more than a block
TRIAL_PRODUCTS = 6  # after these, give up if the rest would not fit the budget


def top_eigenpairs(A: Matrix | LinearOperator, k: int) -> tuple[Vector, Matrix]:
    """The k largest eigenvalues of a symmetric matrix, and their vectors.

    The answer is never approximate: it comes from LAPACK, or has passed a residual
    check. The same input gives the same output. Of an array, only the lower triangle
    is read.

    >>> top_eigenpairs(np.diag(np.arange(1.0, 6.0)), 2)[0]
    array([5., 4.])
    """
    values, vectors = unsigned_eigenpairs(A, k)
    return values, steps.fix_signs(vectors)


def unsigned_eigenpairs(A: Matrix | LinearOperator, k: int) -> tuple[Vector, Matrix]:
    """`top_eigenpairs` before the sign rule."""
    size, blocks = A.shape[0], A.shape[0] // block_width(k)
    if isinstance(A, np.ndarray):
        # Each iteration stops at about the cost of solving it directly.
        A, found = np.ascontiguousarray(A), None
        if 100 + 16 * k <= size <= FITS_THE_CACHE:
            with blas_for(size), suppress(np.linalg.LinAlgError):
                found = lanczos(A, k, size // 3)
        if not found and blocks >= 50:
            found = block_lanczos(partial(blas.dsymm, 1.0, A.T), size, k, blocks // 5)
        return found or _direct(A, k)
    if blocks < 4:
        return _direct(A @ np.eye(size), k)
    if found := block_lanczos(A.matmat, size, k, MAX_PRODUCTS):
        return found
    raise np.linalg.LinAlgError(f"The top {k} eigenvectors did not converge.")


def lanczos(A: Matrix, k: int, max_steps: int) -> tuple[Vector, Matrix] | None:
    """Search the span of v, Av, A²v, ... It gives None if slow, or if values tie.

    One vector sees only one copy of a tied eigenvalue. So v is complex: its two parts
    reach the same real eigenvector unless there is another, which reveals the tie.
    """
    size, unit = len(A), _unit(A)
    basis = np.empty((max_steps + 1, size), complex)
    start = np.random.default_rng(0).standard_normal(2 * size).view(complex)
    basis[0] = start / np.linalg.norm(start)
    alpha, beta = np.zeros((2, max_steps))  # the tridiagonal matrix
    largest = partial(linalg.eigh_tridiagonal, select="i", lapack_driver="stemr")
    next_check = 2 * k + 8
    for m in range(1, max_steps + 1):
        v, image, Q = basis[m - 1], basis[m], basis[:m]
        image.real = blas.dsymv(1 / unit, A.T, v.real)
        image.imag = blas.dsymv(1 / unit, A.T, v.imag)
        alpha[m - 1] = np.vdot(v, image).real
        image -= alpha[m - 1] * v + beta[m - 2] * Q[m - 2]
        # Full reorthogonalisation. NumPy's BLAS would fight SciPy's for the cores.
        image -= blas.zgemv(1, Q.T, blas.zgemv(1, Q.T, image, trans=2))
        beta[m - 1] = blas.dznrm2(image)
        exhausted = beta[m - 1] <= EPSILON * abs(alpha[0])
        if exhausted and m < k:
            break
        if exhausted or m >= next_check:
            values, mixes = largest(
                alpha[:m], beta[: m - 1], select_range=(m - k, m - 1)
            )
            values, mixes = values[::-1], mixes[:, ::-1]
            if np.all(beta[m - 1] * np.abs(mixes[-1]) <= _allowed(values, k)):
                vectors = mixes.T @ Q
                vectors *= np.exp(-0.5j * np.angle(np.sum(vectors**2, axis=1)))[:, None]
                tied = np.linalg.norm(vectors.imag, axis=1).max() > 1e-6
                return None if tied else (values * unit, vectors.real.T)
            next_check = m + max(m // 5, 3)
        image /= beta[m - 1]
    return None


def block_width(k: int) -> int:
    """Vectors multiplied at once. At least k, so no copy of a tied value is missed."""
    return 4 * ((int(k) + 5) // 4)


def basis_size(size: int, k: int) -> int:
    """How many vectors the iteration holds before it restarts from its best."""
    width, (fewest, most) = block_width(k), BLOCKS_HELD
    blocks = max(fewest, min(most, BASIS_CELLS // (width * size)))
    return width * min(blocks, size // width - 1)


def block_lanczos(
    multiply: Callable[[Matrix], Matrix], size: int, k: int, max_products: int
) -> tuple[Vector, Matrix] | None:
    """Search the span of V, AV, A²V, ... for the top k eigenpairs of A.

    This is block Lanczos with full reorthogonalisation and thick restarts. It returns
    None unless every residual |Av - λv| falls below `TOLERANCE` times λ, or to the
    rounding of the product itself.
    """
    width, capacity = block_width(k), basis_size(size, k)
    basis, projected = np.empty((capacity, size)), np.empty((capacity, capacity))
    block = _orthonormal(np.random.default_rng(0).standard_normal((width, size)))
    used, unit, next_check, last_check, last_excess = 0, 0.0, 2, 0, np.inf
    for done in range(1, max_products + 1):
        new, used = slice(used, used + width), used + width
        basis[new], Q = block, basis[:used]
        image = multiply(block.T).T
        unit = unit or float(power_of_two(np.abs(image).max()))  # keeps squares safe
        image = np.divide(image, unit, order="C")
        projected[new, :used] = image @ Q.T
        image -= projected[new, :used] @ Q
        block = _outside(_orthonormal(image), Q)
        coupling = image @ block.T  # all that is left of the image lies in that block
        del image
        if done < min(next_check, max_products) and used < capacity:
            continue
        # Rayleigh-Ritz. Only the newest block's image reaches outside the basis.
        values, mixes = np.linalg.eigh(projected[:used, :used], UPLO="L")
        values, mixes = values[::-1], mixes[:, ::-1].T.copy()
        residuals = np.linalg.norm(mixes[:k, new] @ coupling, axis=1)
        allowed = _allowed(values, k)
        if np.all(residuals <= allowed):
            return values[:k] * unit, (mixes[:k] @ Q).T
        # A hopeful guess, from the digits gained lately: the iteration speeds up.
        excess = np.log10(np.max(residuals / allowed))
        to_go = excess / max(2 * (last_excess - excess) / (done - last_check), 0.05)
        if last_check < TRIAL_PRODUCTS <= done and done + to_go > max_products:
            break
        next_check = done + np.clip(int(to_go), 1, max(done // 3, 1))
        last_check, last_excess = done, excess
        if used == capacity:
            used = width * max(capacity // width // 3, 1)
            basis[:used] = mixes[:used] @ Q
            projected[:used, :used] = np.diag(values[:used])
    return None


def _unit(A: Matrix) -> float:
    return float(power_of_two(np.abs(A.diagonal()).max()))


def _allowed(values: Vector, k: int) -> Vector:
    """The largest residuals that the first k of these Ritz values may have."""
    return TOLERANCE * np.abs(values[:k]) + 50 * EPSILON * np.abs(values).max()


def _outside(rows: Matrix, basis: Matrix) -> Matrix:
    """Orthogonalise against the basis, and again for as long as much cancels."""
    for _ in range(4):
        overlap = rows @ basis.T
        rows = _orthonormal(rows - overlap @ basis)
        if np.linalg.norm(overlap) < 0.5:
            break
    return rows


def _orthonormal(rows: Matrix) -> Matrix:
    """Orthonormal rows with the same span: quickly (SVQB), or if need be by QR."""
    values, vectors = np.linalg.eigh(rows @ rows.T)
    if values[0] > 1e-12 * values[-1]:
        return (vectors / np.sqrt(values)).T @ rows
    return np.linalg.qr(rows.T)[0].T


def _direct(A: Matrix, k: int) -> tuple[Vector, Matrix]:
    size = len(A)
    if k < size // 8:
        scaled = (A / (unit := _unit(A))).T  # dsyevr loses digits on tiny matrices
        values, vectors, found, _, failed = linalg.lapack.dsyevr(
            scaled, range="I", il=size - k + 1, iu=size, overwrite_a=True
        )
        if found == k and not failed:  # it can find fewer where many values tie
            return values[:k][::-1] * unit, vectors[:, ::-1]
    values, vectors = np.linalg.eigh(A)
    return values[::-1][:k], vectors[:, ::-1][:, :k]
