"""Tables like a given one, in which no column has anything to do with another.

Each function takes centred columns as rows, and returns a `Draw`. That yields stacks of
tables, laid out in the same way, or shorter ones with the same cross-products.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
lazy from scipy.fft import dct

from ...numerics.threads import row_blocks
from ...steps import Matrix, Vector
from ..variables import Groups

Draw = Callable[[int, np.random.Generator], Iterator[Matrix]]
MANY_CUTS = 1000  # one shuffle then serves for all the tables
BAND_RATIO = 1.2
MINQUE_UPDATES, TINY = 30, 1e-12


def shuffled_noise(
    columns: Matrix, groups: Groups | None, rng: np.random.Generator
) -> Draw:
    """Each variable's values in a random order.

    Shuffling costs more than the PCA does. So the columns are shuffled once, and each
    table then cuts every column at a random place, like a pack of cards. A shuffle
    followed by a cut is still a perfectly fair shuffle.
    """
    if columns.shape[1] >= MANY_CUTS:
        return _shuffle(columns, groups, rng)
    return lambda tables, rng: _shuffle(columns, groups, rng)(tables, rng)


def weighted_noise(
    columns: Matrix, groups: Groups | None, weights: Vector, rng: np.random.Generator
) -> Draw:
    """Shuffle rows that were multiplied by √weights. The weights stay in place."""
    roots = np.sqrt(weights / weights.sum())
    unweighted = shuffled_noise(columns / roots, groups, rng)

    def draw(tables: int, rng: np.random.Generator) -> Iterator[Matrix]:
        for stack in unweighted(tables, rng):
            stack -= (stack @ roots**2)[..., None]
            yield np.multiply(stack, roots, out=stack)

    return draw


def normal_noise(p: int, n: int) -> Draw:
    """Centred normal columns, at a cost that does not grow with n."""

    def draw(tables: int, rng: np.random.Generator) -> Iterator[Matrix]:
        for count in _stack_sizes(tables, p * min(n, p)):
            yield _bartlett(count, p, n - 1, rng)

    return draw


def serial_noise(columns: Matrix, k: int, groups: Groups | None) -> Draw:
    """Surrogate series: each is as smooth as its column, and independent of the rest.

    The cosine transform splits a series into waves that are nearly independent, and
    for a random walk exactly so. Each column keeps its variance in every narrow band
    of frequencies, and is drawn afresh within the band. The first k are the factors.
    """
    coefficients = dct(columns, norm="ortho")[:, 1:]
    seen, variances = row_variances(coefficients, k)
    coefficients[k:] *= np.sqrt(variances / seen)
    p, n = coefficients.shape
    edges = [0]
    while edges[-1] < n:
        edges.append(min(int(BAND_RATIO * edges[-1]) + 1, n))
    lengths = [np.linalg.norm(coefficients[:, a:b], axis=1) for a, b in pairwise(edges)]

    def draw(tables: int, rng: np.random.Generator) -> Iterator[Matrix]:
        for count in _stack_sizes(tables, p * min(n, p * len(lengths))):
            if groups is not None:  # common signs keep a variable's columns together
                yield coefficients * rng.choice([-1, 1], (count, p, n))[:, groups]
                continue
            bands = (_bartlett(count, p, b - a, rng) for a, b in pairwise(edges))
            yield np.concatenate(
                [*map(with_lengths, bands, lengths, strict=True)], axis=-1
            )

    return draw


def row_variances(columns: Matrix, k: int) -> tuple[Vector, Vector]:
    """The noise in each row: as seen, and before k factors took their part of it.

    The first k columns are the factors, orthonormal, and the rest are residuals. Rao's
    MINQUE equations are solved by multiplicative updates, which stay positive.
    """
    factors, seen = columns[:k], np.einsum("ij,ij->j", columns[k:], columns[k:])
    seen = seen / (seen.max() or 1) + TINY
    leverages, variances = np.sum(factors**2, axis=0), seen
    for _ in range(MINQUE_UPDATES if k else 0):
        spread = np.sum(factors * variances @ factors.T @ factors * factors, axis=0)
        variances = variances * seen / (variances * (1 - 2 * leverages) + spread + TINY)
    return seen, variances


def with_lengths(columns: Matrix, lengths: Vector) -> Matrix:
    """Rescale each column in place. One that is all zeros stays so."""
    now = np.sqrt(np.einsum("...i,...i", columns, columns))
    columns *= (lengths / np.where(now > 0, now, 1))[..., None]
    return columns


def _bartlett(tables: int, p: int, n: int, rng: np.random.Generator) -> Matrix:
    """Bartlett's decomposition draws the triangle of a normal table's QR directly."""
    if n <= p:
        return rng.standard_normal((tables, p, n))
    roots = np.tril(rng.standard_normal((tables, p, p)))
    diagonal = np.arange(p)
    roots[:, diagonal, diagonal] = np.sqrt(rng.chisquare(n - diagonal, (tables, p)))
    return roots


def _shuffle(columns: Matrix, groups: Groups | None, rng: np.random.Generator) -> Draw:
    p, n = columns.shape
    packs = np.empty((p, 2 * n))  # twice over, so that a cut is a window
    if groups is None:
        groups = np.arange(p)
        rng.permuted(columns, axis=1, out=packs[:, :n])
    else:
        orders = np.array([rng.permutation(n) for _ in range(groups.max() + 1)])
        packs[:, :n] = np.take_along_axis(columns, orders[groups], axis=1)
    packs[:, n:] = packs[:, :n]
    windows = sliding_window_view(packs, n, axis=1)

    def draw(tables: int, rng: np.random.Generator) -> Iterator[Matrix]:
        for count in _stack_sizes(tables, p * n):
            yield windows[np.arange(p), rng.integers(n, size=(count, p))[:, groups]]

    return draw


def _stack_sizes(tables: int, cells: int) -> list[int]:
    return [part.stop - part.start for part in row_blocks(tables, cells)]
