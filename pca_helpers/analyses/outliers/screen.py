"""Find the gross outliers before they can bend the fit and hide each other.

As in ROBPCA, a PCA of the most central three quarters of the rows measures them all.
A row is then set aside only if it lies beyond a break in those distances, because a
fixed cutoff would take the whole tail of any skewed table.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import special

from ...numerics.cross_product import in_own_span
from ...numerics.quantiles import column_ranks, median
from ...numerics.threads import threaded_map
from ...steps import Matrix, Vector
from .measures import LEAST_DISTANCE, distances_from, held_out_distances
from .robust_scaling import robustly_scaled

Mask = NDArray[np.bool_]

CORE, LARGEST_PART = 0.75, 0.2  # more rows than that are a group, not outliers
FEWEST_ROWS, MOST_FITTED_ROWS = 12, 2000
N_STEPS = 3
NORMAL_MAD = special.ndtri(0.75)
# A break below j rows must have a chance under BREAK_LEVEL / (j + 4)².
BREAK_LEVEL, STEP_WIDTHS, LEAST_SLOPE_ROWS = 0.1, (1, 3), 30
# A group's members point the same way, and lie at most so many times as far out as
# the median row.
GROUP_COSINE, FURTHEST_GROUP, SMALLEST_GROUP = 0.8, 2.2, 3


def gross_outliers(
    values: Matrix, k: int, scale: bool, has_gaps: bool, rng: np.random.Generator
) -> Mask:
    """Which rows lie far from a PCA of the majority. Gaps may be NaN."""
    n = len(values)
    if n < max(FEWEST_ROWS, 2 * k + 6):
        return np.zeros(n, bool)
    sample = np.sort(rng.choice(n, min(n, MOST_FITTED_ROWS), replace=False))
    Z, all_rows = robustly_scaled(values, sample, k, scale, has_gaps, rng)
    if not (k := min(k, Z.shape[1])):
        return np.zeros(n, bool)
    if Z.shape[1] > len(Z) == n:  # the rows' own span holds every distance
        Z = all_rows = in_own_span(Z)
    core = _central_rows(Z, k)
    measured = distances_from(Z[core], all_rows, k)
    measured[:, sample[core]] = held_out_distances(Z[core], k)
    far = np.any(measured > np.vstack(threaded_map(_lowest_break, measured)), axis=0)
    far[far] = ~_in_groups(all_rows[np.flatnonzero(far)], Z)
    if has_gaps and far.any():  # a column that only they have measured still needs them
        gaps = np.isnan(values)
        far &= gaps[:, gaps[~far].all(axis=0)].all(axis=1)
    return far


def _central_rows(Z: Matrix, k: int) -> NDArray[np.intp]:
    """Concentration steps: fit the rows nearest the last fit, and repeat."""
    size = int(np.ceil(CORE * len(Z)))
    remoteness = np.einsum("ij,ij->i", Z, Z)
    for _ in range(N_STEPS):
        core = np.argsort(remoteness, kind="stable")[:size]
        ranks = column_ranks(distances_from(Z[core], Z, k).T)
        remoteness = ranks.max(axis=1) + ranks.min(axis=1) / (len(Z) + 1)
    return np.argsort(remoteness, kind="stable")[:size]


def _lowest_break(measured: Vector) -> float:
    """The foot of the lowest step in the sorted distances that chance cannot explain.

    On a normal probability plot of the log distances, a tail without outliers rises
    smoothly, however skewed it is. Each step is held against the slope below it.
    """
    n, ordered = len(measured), np.sort(measured)[::-1]
    # Only rows that normal data would seldom hold are candidates. By Wilson and
    # Hilferty, the cube roots of their squared distances are nearly normal.
    roots = np.cbrt(ordered)
    deviations = np.abs(roots - roots[(n - 1) // 2 : n // 2 + 1].mean())
    usual = roots[n // 2] + 3 * median(deviations) / NORMAL_MAD
    rare = int(np.sum(ordered > max(usual**3, 2 * ordered[n // 2])))
    above = np.arange(1, min(rare, int(LARGEST_PART * n)) + 1)
    last = min(2 * len(above) + 2 * LEAST_SLOPE_ROWS, n // 2)
    scores = -special.ndtri((np.arange(last + 1) + 0.5) / n)
    plot = np.vstack([np.log(ordered[: last + 1]), scores])
    sums = np.cumsum(plot, axis=1)
    broken = np.zeros(len(above), dtype=bool)
    for width in STEP_WIDTHS:
        foot = above + width - 1
        end = np.minimum(2 * foot + LEAST_SLOPE_ROWS, last)
        rise, run = plot[:, above - 1] - plot[:, foot]
        rises, runs = sums[:, end] - sums[:, foot - 1] - (end - foot + 1) * plot[:, end]
        # Spacings are nearly exponential, so a ratio of their means follows F.
        ratio = rise / run / np.maximum(rises / runs, 1e-12)
        chance = special.fdtrc(2 * width, 1.5 * (end - foot), ratio)
        broken |= chance < BREAK_LEVEL / (above + 4) ** 2
    return ordered[above[broken].max()] if broken.any() else np.inf


def _in_groups(far: Matrix, rows: Matrix) -> Mask:
    """Which far rows form a group that is no more remote than the table's others.

    In a table of many groups, whichever the core leaves out is far from its PCA.
    """
    lengths = np.linalg.norm(far, axis=1)
    near = lengths < FURTHEST_GROUP * np.median(np.linalg.norm(rows, axis=1))
    ways = far[near] / np.maximum(lengths[near, None], LEAST_DISTANCE)
    others = ways[:: len(ways) // 200 + 1]
    near[near] = np.sum(ways @ others.T > GROUP_COSINE, axis=1) >= SMALLEST_GROUP
    return near
