"""How long the blocks of a time series must be, to be nearly independent."""

import numpy as np
from scipy import special
lazy from scipy import fft

from ...numerics.lazy import AnyRows
from ...steps import Matrix, Vector, center

FEWEST_BLOCKS = 8
MEMORIES_PER_BLOCK = 5
MOST_SERIES = 10
SPELL_ROWS, SPELL_SERIES, SPELL_AUTOCORRELATION, UNORDERED = 20_000, 3, 0.1, 0.15


def has_spells(values: AnyRows, into_scores: Matrix) -> bool:
    """Whether large scores come in runs, though the scores themselves show no order.

    That is volatility clustering, as in daily changes of prices. A sorted table would
    show its order in the scores too.
    """

    def lag_one(series: Matrix) -> Vector:
        z = center(series)
        return np.asarray(np.sum(z[1:] * z[:-1], 0) / np.sum(z * z, 0).clip(1e-300))

    scores = values[:SPELL_ROWS] @ into_scores[:, :SPELL_SERIES]
    clear = max(SPELL_AUTOCORRELATION, 4 / np.sqrt(len(scores)))
    return bool(
        lag_one(abs(scores)).max() > clear and lag_one(scores).max() < UNORDERED
    )


def autocorrelation_time(scores: Matrix) -> float:
    """How many rows say as much about a variance as one independent row would.

    For normal series that is the sum of the squared autocorrelations. Calm and wild
    spells show only in the autocorrelations of the squares.
    """
    scores = scores[:, :MOST_SERIES] / scores[:, :MOST_SERIES].std(axis=0)
    sums = [np.sum(_positive_run(series) ** 2) for series in center(scores).T]
    sums += [np.sum(_positive_run(series)) for series in center(scores**2).T]
    return float(max(2 * max(sums) - 1, 1))


def block_count(scores: Matrix) -> int:
    """How many blocks to cut these rows into."""
    n, memory = len(scores), autocorrelation_time(scores)
    return int(n / max(MEMORIES_PER_BLOCK * memory, n ** (1 / 3)))


def few_blocks_factor(blocks: int, confidence: float) -> float:
    """Widen an interval as Student's t does, since few blocks show the spread badly."""
    point = (1 + confidence) / 2
    ratio = special.stdtrit(blocks - 1, point) / special.ndtri(point)
    return float(ratio * np.sqrt(blocks / (blocks - 1)))


def _positive_run(series: Vector) -> Vector:
    """The autocorrelations from lag 0, up to the first that is not positive."""
    size = fft.next_fast_len(2 * len(series), real=True)
    sums = fft.irfft(np.abs(fft.rfft(series, size)) ** 2, size)[: len(series)]
    return np.asarray(sums[np.logical_and.accumulate(sums > 0)] / (sums[0] or 1))
