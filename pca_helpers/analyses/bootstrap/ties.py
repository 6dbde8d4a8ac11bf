"""Near-ties: components whose variances the sample cannot tell apart."""

from collections.abc import Sequence

import numpy as np

from ...numerics.cross_product import smaller_product
from ...numerics.lazy import AnyRows
from ...steps import Matrix, Vector, center

Ties = tuple[tuple[int, ...], ...]
CHI_SQUARED = 7.38  # with 2 degrees of freedom, passed by one true tie in forty


def near_ties(
    samples: Sequence[Matrix],
    variances: Vector,
    noise: Vector,
    weights: Vector,
    n_blocks: int | None,
) -> Ties:
    """The longest runs of components in which every pair is tied.

    If components i and j are tied, sᵢ² - sⱼ² and 2sᵢsⱼ both average zero. This is a
    Wald test of that (Anderson's test, with the scores' own fourth moments). Resamples
    would not do: with three cases in a group, some miss the group altogether.

    `samples` holds the scores of each imputed table, and is overwritten. `noise` is
    from `noise_band`, and `n_blocks` is given for a time series.
    """
    gaps, (floor, wobble) = variances[:, None] - variances, noise
    shrink = np.sqrt((1 - floor / variances).clip(0))
    moments, within = [], np.zeros_like(gaps)
    for scores in samples:
        # A line for each component, worked on in place: a long table's copies are slow.
        lines = np.ascontiguousarray(scores.T)
        lines -= (lines @ weights)[:, None]
        lines *= shrink[:, None]
        lines *= np.sqrt(weights)
        moments.append(lines @ lines.T)
        if n_blocks:
            blocks = np.array_split(lines, n_blocks, axis=1)
            within += _variance_among([part @ part.T for part in blocks]) * n_blocks
        else:
            squares = np.square(lines, out=lines)
            products = squares @ squares.T
            for line, variance in zip(squares, moments[-1].diagonal(), strict=True):
                line -= variance * weights
            within += _variance_of_pair(squares @ squares.T, products)
    draws = n_blocks or len(weights)
    uncertainty = within / len(samples) * draws / (draws - 1) + _variance_among(moments)
    uncertainty += wobble**2
    tied = gaps**2 <= CHI_SQUARED * uncertainty + 1e-20 * np.outer(variances, variances)
    runs: list[tuple[int, ...]] = []
    for first in range(len(variances)):
        end = first + 1
        while end < len(variances) and tied[first:end, end].all():
            end += 1
        if end - first > 1 and (not runs or runs[-1][-1] < end):
            runs.append(tuple(range(first + 1, end + 1)))
    return tuple(runs)


def noise_band(values: AnyRows) -> Vector:
    """The variance that a wide table's noise adds to every component, and its wobble.

    By the Marchenko-Pastur law, noise eigenvalues have a median of about 1 - ratio / 3
    times their mean, and a standard deviation of √ratio times it. Neighbours differ by
    less than that.
    """
    n, p = values.shape
    if p <= n:
        return np.zeros(2)
    eigenvalues = np.linalg.eigvalsh(smaller_product(values[:]))[1:] / (n - 1)
    ratio = (n - 1) / p
    level = max(np.quantile(eigenvalues, 0.5, method="lower"), 0) / (1 - ratio / 3)
    return level * np.array([1, np.sqrt(ratio) / 2])


def _variance_among(moments: list[Matrix]) -> Matrix:
    squares = center(np.einsum("bii->bi", moments))
    return _variance_of_pair(squares.T @ squares / len(moments), np.var(moments, 0))


def _variance_of_pair(of_squares: Matrix, of_products: Matrix) -> Matrix:
    """Half of var(sᵢ² - sⱼ²) + var(2sᵢsⱼ)."""
    own = of_squares.diagonal()
    return (own[:, None] + own) / 2 - of_squares + 2 * of_products
