"""AᵀA for a long matrix A that is only ever seen a strip of rows at a time."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import blas

from ..steps import Matrix, Vector
from .threads import BLOCK_CELLS, row_blocks, threaded_sum

Strips = Callable[[slice], Matrix]

WIDE = 1200  # past this, a product for each thread would take too much memory
SHORTEST_STRIP = 768  # rows enough to repay the cost of adding a product to the total
STRIPS_WANTED = 32  # long strips are faster, but each thread holds a copy of one


def cross_product(
    strip: Strips, length: int, width: int, y: Callable[[slice], Vector] | None = None
) -> tuple[Vector, Matrix]:
    """Aᵀy, or zeros, and AᵀA. `strip(rows)` and `y(rows)` give those rows of each.

    Strips may be float32. Their products are added up in float64.
    """

    def multiply(rows: slice) -> Matrix:
        block, both = strip(rows), np.empty((width + 1, width))
        both[0] = _sums(y(rows), block) if y else 0
        np.matmul(block.T, block, out=both[1:])
        return both

    if width <= WIDE:
        least = min(length // STRIPS_WANTED, 8 * BLOCK_CELLS // width)
        parts = row_blocks(length, width, max(SHORTEST_STRIP, least), thin=True)
        both = threaded_sum(multiply, parts)
        return both[0], both[1:]
    # Add each strip to one triangle of the result, on BLAS's own threads.
    total, product = np.zeros(width), np.zeros((width, width), order="F")
    single = strip(slice(0, 1)).dtype == np.float32
    for rows in row_blocks(length, width, 2048 if single else 384):
        block = strip(rows)
        by_column = block.flags.f_contiguous
        A = block if by_column else block.T
        if single:
            product += blas.ssyrk(1.0, A, trans=by_column)
        else:
            blas.dsyrk(1.0, A, 1.0, product, trans=by_column, overwrite_c=True)
        total += _sums(y(rows), block) if y else 0
    for rows in row_blocks(width, width):
        product[rows.stop :, rows] = product[rows, rows.stop :].T
        product[rows, rows] += np.triu(product[rows, rows], 1).T
    return total, product.T


def _sums(y: Vector, block: Matrix) -> Vector:
    """yᵀblock. Short runs of rows lose little in float32, and wake no BLAS threads."""
    run, y = 32, y.astype(block.dtype)
    if block.dtype == np.float64 and block.shape[1] <= WIDE:
        return y @ block
    whole = len(y) - len(y) % run
    runs = y[:whole].reshape(-1, 1, run) @ block[:whole].reshape(
        -1, run, block.shape[1]
    )
    return runs.sum(axis=(0, 1), dtype=np.float64) + y[whole:] @ block[whole:]


def smaller_product(A: Matrix) -> Matrix:
    """AᵀA or AAᵀ, whichever is smaller. They share their non-zero eigenvalues."""
    return A.mT @ A if A.shape[-2] >= A.shape[-1] else A @ A.mT


def in_own_span(A: Matrix) -> Matrix:
    """A wide matrix's rows in as many axes as there are rows. AAᵀ stays as it was."""
    return np.asarray(np.linalg.qr(A.T, mode="r")).T
