"""Half of the centred kernel matrix: in a plain array, or in tiles on threads."""

import numpy as np
from scipy.linalg import blas
from scipy.sparse.linalg import LinearOperator

from ...numerics.threads import row_blocks, serial_blas, threaded_map, threaded_sum
from ...steps import Matrix, Vector, center
from .functions import Kernel

TILE = 512  # rows and columns of the kernel that are worked out at a time


def centered_triangle(kernel: Kernel, Z: Matrix) -> tuple[Vector, Matrix]:
    """The columns' means, and an array whose lower triangle is the centred kernel."""
    n, level = len(Z), _level(kernel, Z)
    K, ones = np.zeros((n, n)), np.ones(n)

    def fill(rows: slice) -> None:
        strip = kernel.against(Z[: rows.stop])(Z[rows])
        np.subtract(strip, level, out=K[rows, : rows.stop])

    with serial_blas():
        threaded_map(fill, row_blocks(n, n, n // 8)[::-1])
        mean = blas.dsymv(1 / n, K.T, ones)
        blas.dsyr2(-1.0, mean - mean.mean() / 2, ones, a=K.T, overwrite_a=True)
    return mean + level, K


class CenteredKernel(LinearOperator):
    """Strip j holds the columns of span j, from the top down to the diagonal."""

    def __init__(self, kernel: Kernel, Z: Matrix) -> None:
        super().__init__(np.float64, (len(Z), len(Z)))
        self.spans = [slice(row, row + TILE) for row in range(0, len(Z), TILE)]
        self.longest_first = range(len(self.spans))[::-1]
        self.level = _level(kernel, Z)

        def strip(j: int) -> Matrix:
            block = kernel.against(Z[self.spans[j]])
            tiles = np.empty((len(Z[: self.spans[j].stop]), len(Z[self.spans[j]])))
            for rows in self.spans[: j + 1]:
                np.subtract(block(Z[rows]), self.level, out=tiles[rows])
            return tiles

        self.strips = threaded_map(strip, self.longest_first, "Kernel matrix")[::-1]

    def column_means(self) -> Vector:
        n = self.shape[0]
        return self._times(np.full((n, 1), 1 / n))[:, 0] + self.level

    def _matmat(self, V: Matrix) -> Matrix:
        return center(self._times(center(V)))

    def _times(self, V: Matrix) -> Matrix:
        thin = np.ascontiguousarray(V.T)  # BLAS is faster with the thin factor first

        def part(j: int) -> Matrix:
            strip, own = self.strips[j], self.spans[j]
            product = np.zeros_like(thin)
            product[:, own] = thin[:, : len(strip)] @ strip
            product[:, : own.start] = thin[:, own] @ strip[: own.start].T
            return product

        return threaded_sum(part, self.longest_first).T


def _level(kernel: Kernel, Z: Matrix) -> float:
    """Centring removes any constant. Taking most of it off first saves digits."""
    sample = Z[:: 1 + len(Z) // 32]
    return float(kernel.against(sample)(sample).mean())
