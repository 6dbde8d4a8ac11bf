"""Tables to time on, and their true variances."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from pca_helpers import steps
from pca_helpers.numerics.cross_product import smaller_product
from pca_helpers.numerics.threads import row_blocks
from pca_helpers.steps import Matrix, Vector

FACTORS = 40


def factor_table(n: int, p: int, seed: int = 0) -> Matrix:
    """A few dozen decaying factors, plus noise and column offsets."""
    shared = np.random.default_rng(0)  # other seeds give more rows of the same table
    loadings = 0.9 ** np.arange(FACTORS)[:, None] * shared.normal(size=(FACTORS, p))
    offsets = shared.uniform(-100, 100, p)
    rng, X = np.random.default_rng([seed, 1]), np.empty((n, p))
    for rows in row_blocks(n, p):
        noise = 0.3 * rng.standard_normal(X[rows].shape)
        X[rows] = rng.normal(size=(len(X[rows]), FACTORS)) @ loadings + noise + offsets
    return X


def low_rank_table(n: int, p: int, rank: int = 30) -> Matrix:
    """Factors of like size, so that the leading variances nearly tie, plus noise."""
    rng = np.random.default_rng(1)
    X = rng.standard_normal((n, p))
    X += rng.standard_normal((n, rank)) @ rng.standard_normal((rank, p))
    return X


def embeddings(n: int, p: int) -> NDArray[np.float32]:
    """Unit vectors about a common direction, whose variances fall as 1/j."""
    rng = np.random.default_rng(0)
    rotation = np.linalg.qr(rng.normal(size=(p, p)))[0]
    X = rng.standard_normal((n, p)) / np.sqrt(np.arange(1, p + 1)) @ rotation
    X += 0.1 * rng.normal(size=p)
    return (X / np.linalg.norm(X, axis=1)[:, None]).astype(np.float32)


def single_cells(n: int, p: int) -> sparse.csr_array:
    """Log counts of genes in twenty kinds of cell, about a tenth of them non-zero."""
    rng = np.random.default_rng(0)
    rates = rng.lognormal(-2.7, 1.0, (20, p))
    kinds = [sparse.csr_array(rng.poisson(rate, (n // 20, p))) for rate in rates]
    return sparse.vstack(kinds, format="csr").log1p().astype(np.float32)


def word_counts(n: int, p: int, words: int = 60) -> sparse.csr_array:
    """Documents on twenty topics, each with its own order of common words."""
    rng = np.random.default_rng(0)
    topics = np.array([rng.permutation(p) for _ in range(20)])
    ranks = (p ** rng.random((n, words))).astype(int) - 1
    columns = topics[rng.geometric(0.15, (n, 1)) % 20, ranks].ravel()
    return sparse.csr_array((np.ones(n * words), (np.arange(n).repeat(words), columns)))


def true_variances(X: Any, scale: bool) -> Vector:
    """Every variance, by LAPACK in float64 from a centred copy of the table.

    A narrow table gets the SVD. For the others, which are well conditioned, that
    would take longer than the benchmark.
    """
    X = np.asarray(X.toarray() if sparse.issparse(X) else X, dtype=np.float64)
    X = X[:, X.min(axis=0) < X.max(axis=0)]
    Z = steps.standardize(X) if scale else steps.center(X)
    if Z.shape[1] <= 100:
        return linalg.svdvals(Z) ** 2 / (len(Z) - 1)
    return np.linalg.eigvalsh(smaller_product(Z))[::-1] / (len(Z) - 1)


def variance_error(variances: Vector, truth: Vector) -> float:
    """The worst relative error, over the components that have any variance."""
    k = min(len(variances), np.count_nonzero(truth > 1e-13 * truth[0]))
    return float(np.abs(variances[:k] / truth[:k] - 1).max())
