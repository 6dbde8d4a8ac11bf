"""Blocked products and sorted quantiles equal NumPy's plain ones."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse, stats

from pca_helpers.numerics.cross_product import WIDE, cross_product
from pca_helpers.numerics.quantiles import column_quantiles, column_ranks, median
from pca_helpers.numerics.sparse_products import SparseBlocks


@pytest.mark.parametrize("shape", [(5000, 40), (900, WIDE + 1)])
@pytest.mark.parametrize(("dtype", "error"), [(np.float64, 1e-10), (np.float32, 1e-2)])
def test_strips_add_up_to_the_whole_product(shape, dtype, error):
    A = np.random.default_rng(0).normal(size=shape).astype(dtype)
    exact = A.astype(float)
    sums, product = cross_product(A.__getitem__, *shape, lambda rows: exact[rows, 0])
    assert_allclose(product, exact.T @ exact, atol=error)
    assert_allclose(sums, exact[:, 0] @ exact, atol=error)


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.float32, np.float64])
def test_sparse_blocks_multiply_in_float64(dtype):
    rng = np.random.default_rng(0)
    A = rng.poisson(0.5, (9001, 200)).astype(dtype)
    A[:1500] = 0
    V, U = rng.normal(size=(200, 3)), rng.normal(size=(9001, 3))
    blocks = SparseBlocks(sparse.csr_array(A))
    assert len(blocks.blocks) > 1
    assert_allclose(blocks.times(V), A @ V, atol=1e-11)
    assert_allclose(blocks.transposed_times(U), A.T @ U, atol=1e-11)


@pytest.mark.parametrize("n", [2, 7, 8])
def test_quantiles_are_numpys(n):
    X = np.random.default_rng(n).normal(size=(n, 5))
    assert_allclose(median(X, axis=1), np.median(X, axis=1))
    assert_allclose(median(X), np.median(X, axis=0))
    X[0, ::2], levels = np.nan, [0.2, 0.5, 1]
    assert_allclose(column_quantiles(X, levels), np.nanquantile(X, levels, axis=0))


def test_a_sparse_product_can_be_changed_half_way():
    rng = np.random.default_rng(0)
    A, V = rng.poisson(0.5, (9001, 200)), rng.normal(size=(200, 3))
    weights = rng.random((9001, 1))
    found = SparseBlocks(sparse.csr_array(A)).through(V, lambda T, j: T * weights[j])
    assert_allclose(found, A.T @ (weights * (A @ V)), atol=1e-9)


def test_equal_values_share_their_lowest_rank():
    X = np.random.default_rng(0).integers(5, size=(30, 3))
    assert_allclose(column_ranks(X) + 1, stats.rankdata(X, "min", axis=0))
