"""The centred, scaled table Z, made a block at a time and never stored."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ..numerics.cross_product import cross_product
from ..numerics.lazy import Positions
from ..numerics.rounding import RESOLUTION
from ..numerics.sparse_products import SparseBlocks
from ..numerics.threads import row_blocks, threaded_map, threaded_sum
from ..steps import Matrix, Vector
from ..tables.source import ALL, Source


@dataclass(frozen=True)
class Centered:
    """Z = (X - origin - offset) * factor, each row times the root of its weight.

    The mean comes in two parts because one float64 cannot hold it finely enough.
    """

    source: Source
    origin: Vector
    offset: Vector | None = None
    factor: Vector | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return self.source.shape

    @property
    def is_wide(self) -> bool:
        return self.shape[0] < self.shape[1]

    def block(
        self, rows: Positions = ALL, columns: Positions = ALL, dtype: type = np.float64
    ) -> NDArray[Any]:
        """Some of Z, dense. If nothing need be done to X, it is the caller's own."""
        if self._is_unchanged and self.source.is_plain(dtype):
            return self.source.block(rows, columns)
        block = self.source.shifted(self.origin, rows, columns, dtype)
        if self.offset is not None:
            block -= self.offset[columns]
        if self.factor is not None:
            block *= self.factor[columns]
        if self.source.weights is not None:
            block *= np.sqrt(self.source.weights[rows, None])
        return block

    def sparse_block(self, rows: slice = ALL) -> sparse.csr_array:
        """Rows of a sparse Z, but for the offset, which would fill them in."""
        block = self.source.shifted_sparse(self.origin, rows)
        data = block.data
        if self.factor is not None:
            data = data * self.factor[block.indices]
        if self.source.weights is not None:
            data = data * self.source.root_weights(rows).repeat(np.diff(block.indptr))
        return sparse.csr_array((data, block.indices, block.indptr), block.shape)

    def transposed_block(self, columns: Positions) -> Matrix:
        """Some columns of Z, as rows."""
        return self._by_column.block(ALL, columns).T

    def gram(self) -> Matrix:
        """ZZᵀ, for a wide table."""
        n, p = self.shape
        if not self.source.is_mostly_zeros:
            return cross_product(self.transposed_block, p, n)[1]
        block, root = self.sparse_block(), self.source.root_weights()
        gram = (block @ block.T).toarray()
        gram -= np.outer(root, root @ gram / n)  # double centring
        gram -= np.outer(gram @ root / n, root)
        return gram

    @cached_property
    def _is_unchanged(self) -> bool:
        changes = self.offset, self.factor, self.source.weights
        return all(change is None for change in changes) and not self.origin.any()

    @cached_property
    def _by_column(self) -> Centered:
        if not self.source.is_sparse:
            return self
        by_column = replace(self.source, values=self.source.values.tocsc())
        return replace(self, source=by_column)


class CenteredProducts:
    """Products with Z, by implicit centring: (X - mean)V = XV - meanᵀV.

    That needs no copy of X. It loses as many digits as the mean is larger than the
    spread, so columns that lie far from zero are shifted first.
    """

    def __init__(self, Z: Centered, std: Vector) -> None:
        assert Z.offset is not None and Z.factor is not None
        self.Z, self.factor = Z, Z.factor
        far = (std > 0) & (np.abs(Z.origin) * RESOLUTION**0.5 > std)
        origin = np.where(far, Z.origin, 0.0)
        self.rest = (Z.origin - origin) + Z.offset
        self.shifted = Centered(replace(Z.source, weights=None), origin)
        if Z.source.is_sparse:
            values = self.shifted.sparse_block() if far.any() else Z.source.values
            self.sparse = SparseBlocks(values)

    def transposed_times(self, U: Matrix) -> Matrix:
        """ZᵀU, for a wide table."""
        Z, (n, p) = self.Z, self.Z.shape
        if Z.source.is_sparse:
            return self._transposed_times(self.sparse, ALL, ALL, U)
        product = np.empty((U.shape[1], p)).T
        # With many columns in U, it is less work to centre the block than the product.
        many = 4 * U.shape[1] > n

        def fill(part: slice) -> None:
            if many:
                np.matmul(U.T, Z.block(ALL, part), out=product[part].T)
            else:
                block = self.shifted.block(ALL, part)
                product[part] = self._transposed_times(block, ALL, part, U)

        threaded_map(fill, row_blocks(p, n, 1024 if many else 256))
        return product

    def squared_times(self, V: Matrix) -> Matrix:
        """The smaller of ZᵀZ and ZZᵀ, times V."""
        Z = self.Z
        first, second = self._times, self._transposed_times
        if Z.is_wide:
            first, second = second, first

        def dense_part(part: slice) -> Matrix:
            where = (ALL, part) if Z.is_wide else (part, ALL)
            block = self.shifted.block(*where)
            return second(block, *where, first(block, *where, V))

        if Z.source.is_sparse and Z.is_wide:
            return second(self.sparse, ALL, ALL, first(self.sparse, ALL, ALL, V))
        if Z.source.is_sparse:
            return self._sparse_scatter_times(V)
        return threaded_sum(dense_part, row_blocks(max(Z.shape), len(V), 256))

    def _sparse_scatter_times(self, V: Matrix) -> Matrix:
        """ZᵀZV in one pass over the entries."""
        weights, factor = self.Z.source.weights, self.factor[:, None]
        scaled = np.multiply(V, factor, order="C")
        shift, sums = self.rest @ scaled, {}

        def centered(scores: Matrix, rows: slice) -> Matrix:
            scores -= shift
            if weights is not None:
                scores *= weights[rows, None]
            sums[rows.start] = np.ones(len(scores)) @ scores
            return scores

        product = self.sparse.through(scaled, centered)
        product -= np.outer(self.rest, sum(sums[row] for row in sorted(sums)))
        return np.multiply(product, factor, out=product)

    def _times(
        self, block: Matrix | SparseBlocks, rows: slice, columns: slice, V: Matrix
    ) -> Matrix:
        scaled = V.T * self.factor[columns]  # BLAS is faster with the thin factor first
        if isinstance(block, SparseBlocks):
            product = block.times(scaled.T).T
        else:
            product = scaled @ block.T
        product -= (scaled @ self.rest[columns])[:, None]
        return self._weighted(product, rows).T

    def _transposed_times(
        self, block: Matrix | SparseBlocks, rows: slice, columns: slice, V: Matrix
    ) -> Matrix:
        weighted = self._weighted(V.T, rows)
        if isinstance(block, SparseBlocks):
            product = block.transposed_times(weighted.T).T
        else:
            product = weighted @ block
        product -= (weighted @ np.ones(len(V)))[:, None] * self.rest[columns]
        product *= self.factor[columns]
        return product.T

    def _weighted(self, transposed: Matrix, rows: slice) -> Matrix:
        source = self.Z.source
        return (
            transposed
            if source.weights is None
            else transposed * source.root_weights(rows)
        )
