"""The hypothesis that k factors, and each column's own noise, explain a table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...numerics.cross_product import smaller_product
from ...numerics.lazy import AnyRows
from ...solvers import leading_components, mean_and_factor
from ...steps import Matrix, Vector, eigenpairs
from .noise_tables import with_lengths

MAX_ITERATIONS = 300
TOLERANCE = 0.003  # of a correlation's standard error
RIDGE = 1e-13
LONG = 5000  # rows, past which a table is summarised


@dataclass(frozen=True, eq=False)
class NullModel:
    """A fitted model, with sums of squares in place of variances.

    `constraint` is a vector that every row is orthogonal to, as log-ratios are to a
    vector of ones. The noise is then made to obey it too.
    """

    loadings: Matrix  # p x k
    noise: Vector  # the length of each column's own part
    constraint: Vector | None

    def eigenvalues(self, columns: Matrix) -> Matrix:
        """Those of the model's tables, given a stack of k + p unrelated columns.

        The first k columns stand for the factors, so the noise is cleared of them, as
        the residuals of a real fit are.
        """
        p, k = self.loadings.shape
        if columns.shape[-1] > k + p:
            noise = _cholesky(columns @ columns.mT)[:, k:, k:]
        elif k:
            factors = np.linalg.qr(columns[:, :k].mT).Q
            noise = columns[:, k:]
            noise -= noise @ factors @ factors.mT
        else:
            noise = columns
        noise = _constrained(with_lengths(noise, self.noise), self.constraint)
        if k:
            shared = np.broadcast_to(self.loadings, (len(noise), p, k))
            noise = np.concatenate([shared, noise], axis=-1)
        return np.linalg.eigvalsh(smaller_product(noise))[:, ::-1].clip(0)


class FactorAnalysis:
    """Fits null models to one centred table, by iterated principal axis factoring."""

    def __init__(
        self, rows: AnyRows, constraint: Vector | None, root: Matrix | None = None
    ) -> None:
        """`root`, if it is known, is a few rows with the same cross-products."""
        self._rows, self._constraint = rows, constraint
        if root is None:
            root = mean_and_factor(rows)[1] if len(rows) > LONG else self.values
        self._root = root
        self._lengths = np.sqrt(np.einsum("ij,ij->j", self._root, self._root))

    @cached_property
    def values(self) -> Matrix:
        return self._rows[:]

    @cached_property
    def eigenvalues(self) -> Vector:
        """The table's own."""
        return np.linalg.eigvalsh(smaller_product(self._root))[::-1].clip(0)

    def fit(self, k: int) -> NullModel:
        """Take the noise off the correlations, find their top k axes, and repeat."""
        lengths, constraint = self._lengths, self._constraint
        tie = None if constraint is None else constraint * lengths
        loadings, noise = np.empty((len(lengths), 0)), np.zeros(len(lengths))
        if k == 0:
            noise = _own_variances(noise + 1, tie)
        else:
            variances, basis = self._axes
            seen = _constrained(basis, None if tie is None else 1 / tie)
            for _ in range(MAX_ITERATIONS):
                shared, mixes = eigenpairs(np.diag(variances) - seen.T * noise @ seen)
                loadings = basis @ mixes[:, :k] * np.sqrt(shared[:k].clip(0))
                communalities = np.einsum("ij,ij->i", loadings, loadings)
                before, noise = noise, _own_variances(1 - communalities, tie)
                if np.abs(noise - before).max() < TOLERANCE / len(self._rows) ** 0.5:
                    break
            loadings /= np.sqrt(communalities.clip(1))[:, None]  # Heywood cases
        return NullModel(loadings * lengths[:, None], noise**0.5 * lengths, constraint)

    def factors_and_residuals(self, model: NullModel) -> Matrix:
        """The k factors' scores, then what they leave of each column, all as rows."""
        if not model.loadings.size:
            return self.values.T
        scores = self.values @ (model.loadings / self._lengths[:, None] ** 2)
        factors = np.linalg.qr(scores).Q.T
        residuals = self.values.T - (factors @ self.values).T @ factors
        return np.vstack([factors, residuals])

    @cached_property
    def _axes(self) -> tuple[Vector, Matrix]:
        """The correlation matrix, in a basis that is no larger than the table."""
        standardized = self._root / self._lengths
        n, p = standardized.shape
        return leading_components(standardized, min(len(self._rows) - 1, n, p))


def _constrained(columns: Matrix, constraint: Vector | None) -> Matrix:
    """Centre each row, in the units in which the constraint is a vector of ones."""
    if constraint is None:
        return columns
    means = constraint @ columns / len(constraint)
    return columns - means[..., None, :] / constraint[:, None]


def _own_variances(unexplained: Vector, constraint: Vector | None) -> Vector:
    """The variances of independent noise that, once constrained, has these."""
    if constraint is not None:
        p, left = len(constraint), unexplained * constraint**2
        unexplained = (left - left.mean() / (p - 1)) / (1 - 2 / p) / constraint**2
    return unexplained.clip(0)


def _cholesky(products: Matrix) -> Matrix:
    """Of a stack of matrices that may be singular."""
    diagonals = np.einsum("bii->bi", products)
    diagonals[:] = np.where(diagonals > 0, diagonals * (1 + RIDGE * len(products.T)), 1)
    return np.asarray(np.linalg.cholesky(products))
