"""Centre and scale columns by their quantiles, which a few wild cells cannot move."""

import numpy as np
from numpy.typing import NDArray
from scipy import special

from ...numerics.lazy import AnyRows, LazyRows, Positions
from ...numerics.quantiles import column_quantiles
from ...steps import Matrix, Vector
from ..imputation import fit_incomplete

TAIL = 0.2
# Chance tilts a symmetric column by about 2.6 / √n. This much tilt is put down to it.
CHANCE_TILT = 3.5
# In robust spreads: what a cell counts as at most in filling gaps, and in any case.
WILD, WILDEST = 4, 1e6
COARSE_STEP = 0.2  # in robust spreads


def robustly_scaled(
    values: Matrix,
    sample: NDArray[np.intp],
    k: int,
    scale: bool,
    has_gaps: bool,
    rng: np.random.Generator,
) -> tuple[Matrix, AnyRows]:
    """The `sample` rows, and all rows: complete, from the medians, with even tails.

    Skewed tails are drawn in, and counts, ratings and yes or no are spread over their
    steps (dithered), so that neither looks like a break. A column that is mostly one
    value even then is left out. All that is learnt comes from the sample.
    """
    step = _coarse_steps(values[sample])
    rows = _dithered(values[sample], step, rng)
    low, median, high = column_quantiles(rows, [TAIL, 0.5, 1 - TAIL])
    (spread,) = column_quantiles(np.abs(rows - median), [0.75])
    shorter = np.minimum(high - median, median - low)
    used = np.flatnonzero(shorter > np.maximum(1e-14 * np.abs(median), 0.05 * spread))
    tilt = np.log((high - median)[used] / (median - low)[used])
    counts = np.count_nonzero(~np.isnan(rows), axis=0)[used]
    excess = np.abs(tilt) - CHANCE_TILT / np.sqrt(counts)
    skewed = np.flatnonzero(excess > 0)
    g = (np.sign(tilt) * excess)[skewed] / special.ndtri(1 - TAIL)

    def scaled(rows: Positions, rng: np.random.Generator) -> Matrix:
        part = _dithered(values[rows][:, used], step[used], rng)
        part -= median[used]
        part /= spread[used]
        # The inverse of Tukey's g transformation, on the long side only.
        stretched = part[:, skewed] * g
        logged = np.log1p(np.maximum(stretched, 0)) + np.minimum(stretched, 0)
        part[:, skewed] = logged / g
        return part.clip(-WILDEST, WILDEST, out=part)

    Z = scaled(sample, rng.spawn(1)[0])
    model = None
    if has_gaps and len(used):
        model = fit_incomplete(Z.clip(-WILD, WILD), k).model

    def completed(part: Matrix, rng: np.random.Generator) -> Matrix:
        if model and (gaps := np.isnan(part)).any():
            part[gaps] = model.fill(part.clip(-WILD, WILD), rng)[gaps]
        return part if scale else part * (spread[used] / spread[used].max(initial=0))

    Z = completed(Z, rng)
    if len(sample) == len(values):
        return Z, Z
    seed, places = int(rng.integers(2**63)), np.arange(len(values))

    def make(rows: Positions) -> Matrix:
        # Seeded by its first row, a block does not depend on the threads.
        own_rng = np.random.default_rng([seed, *places[rows][:1]])
        return completed(scaled(rows, own_rng), own_rng)

    return Z, LazyRows((len(values), len(used)), make)


def _coarse_steps(rows: Matrix) -> Vector:
    """The step between a column's values, or 0 where it is slight or irregular."""
    rises = np.diff(np.sort(rows, axis=0), axis=0)
    step = np.fmin.reduce(np.where(rises > 0, rises, np.inf), axis=0)
    low, high = column_quantiles(rows, [TAIL, 1 - TAIL])
    regular = np.sum(rises > 1.01 * step, axis=0) <= np.sum(rises > 0, axis=0) / 2
    coarse = step > np.maximum(COARSE_STEP * (high - low) / 2, 1e-6 * np.abs(high))
    return np.where(regular & coarse & (step < np.inf), step, 0.0)


def _dithered(rows: Matrix, step: Vector, rng: np.random.Generator) -> Matrix:
    """Add noise one step wide, in place."""
    coarse = np.flatnonzero(step)
    rows[:, coarse] += step[coarse] * rng.uniform(-0.5, 0.5, (len(rows), len(coarse)))
    return rows
