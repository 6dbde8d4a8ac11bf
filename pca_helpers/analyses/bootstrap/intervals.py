"""The bootstrap: how much shares and weights would change with another sample."""

from collections.abc import Collection, Hashable
from functools import partial
from math import ceil, prod
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...names import component_names
from ...numerics.memory import require_memory
from ...numerics.threads import blas_for, row_blocks, threaded_map
from ...steps import Matrix
from ...tables.arguments import (
    require_count,
    require_fraction,
)
from ...tables.labels import TableLike
from ..row_order import Rows
from . import blocks
from .resampling import Fits
from .result import Bootstrap, matching
from .sample import OriginalSample
from .ties import Ties

MOST_KEPT_WEIGHTS = 2**22


def bootstrap(
    X: TableLike,
    n_components: int,
    scale: bool = False,
    *,
    rows: Rows = "auto",
    sample_weight: ArrayLike | None = None,
    variables: Collection[Hashable] | None = None,
    top: int | None = None,
    n_resamples: int = 1000,
    confidence: float = 0.95,
    random_state: int | np.random.Generator | None = 0,
) -> Bootstrap:
    """Refit on rows drawn with replacement, to put intervals on shares and weights.

    Each interval is the estimate, give or take the distance from it within which
    `confidence` of the resampled values fall.

    Parameters
    ----------
    X : table or Imputation
        Cases in rows and variables in columns. For a table with gaps, pass the result
        of `impute`: the intervals then allow for the guesses, by multiple imputation.
    n_components : int
        How many components to put intervals on.
    scale : bool, default False
        Whether to standardise the columns, afresh in each resample.
    rows : {"auto", "independent", "serial"}, default "auto"
        "serial" rows are drawn in blocks of neighbours, and get no intervals if there
        is room for fewer than eight blocks. "auto" decides from the rows' order, and
        takes a table that is only sorted as independent. Changes that have calm and
        wild spells count as serial.
    sample_weight : array-like, optional
        A weight for each row, as in `PCA.fit`. A row is drawn with its weight.
    variables : sequence, optional
        The variable that each column comes from, for a scaled indicator table. Each
        resample rescales the indicators by its own frequencies.
    top : int, optional
        Use only this many columns of greatest variance, chosen afresh in each resample.
    n_resamples : int, default 1000
        How many resamples to draw.
    confidence : float, default 0.95
        How often an interval should hold the true value.
    random_state : int or numpy.random.Generator, default 0
        The seed of the draws.

    Returns
    -------
    Bootstrap
        The estimates, their intervals, and any near-ties.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> from pca_helpers import datasets
    >>> result = ph.bootstrap(datasets.load_iris().data, 2, scale=True)
    >>> print(f"{result.shares_low['PC1']:.2f} to {result.shares_high['PC1']:.2f}")
    0.70 to 0.76
    """
    require_fraction("confidence", confidence)
    require_count("n_resamples", n_resamples, ceil(1 / (1 - confidence) - 1 - 1e-9))
    k = n_components
    sample = OriginalSample.of(X, k, scale, rows, sample_weight, variables, top)
    p, followed = sample.W.shape
    outside = n_resamples + 1 - ceil((n_resamples + 1) * confidence - 1e-9)
    require_memory(
        6 * outside * p * k + 2 * n_resamples * followed**2,
        f"A bootstrap of {k} components",
        "Ask for fewer components or resamples.",
    )
    rng, resampler = np.random.default_rng(random_state), sample.resampler
    aligned, scores = AlignedFits(sample.W, k, outside), []
    widening, near_ties = 1.0, Ties()
    if not resampler.serial or resampler.n_draws >= blocks.FEWEST_BLOCKS:
        with blas_for(min(resampler.values.shape)):
            for version, count in sample.versions(n_resamples, rng):
                for batch in version.fits(count, rng, partial(Aligned.of, sample.W, k)):
                    aligned.add(batch)
                scores.append(sample.scores(version))
        near_ties = sample.near_ties(scores)
        if resampler.serial:
            widening = blocks.few_blocks_factor(resampler.n_draws, confidence)

    names, n = component_names(k), len(resampler.values)
    weights = pd.DataFrame(sample.W[:, :k], sample.columns, names)
    shares = pd.Series(sample.shares[:k], names, name="share")
    resampled_shares = np.concatenate(aligned.shares)
    share_margin = widening * _margin(
        [abs(resampled_shares - sample.shares[:k])], outside
    )
    weight_margin = widening * _margin(aligned.furthest, outside)
    return Bootstrap(
        weights=weights,
        weights_low=(weights - weight_margin).clip(lower=-1),
        weights_high=(weights + weight_margin).clip(upper=1),
        shares=shares,
        shares_low=(shares - share_margin).clip(lower=0),
        shares_high=(shares + share_margin).clip(upper=1),
        variances=pd.Series(sample.variances[:k], names, name="variance"),
        near_ties=near_ties,
        resampled_shares=resampled_shares,
        resampled_variances=np.concatenate(aligned.variances)
        * (1 if scale else n / (n - 1)),
        resampled_weights=np.concatenate(aligned.weights),
        cosines=np.concatenate(aligned.cosines),
        rows_per_draw=n / max(resampler.n_draws, 1),
        serial=resampler.serial,
        widening=widening,
        confidence=confidence,
        scaled=scale,
    )


class Aligned(NamedTuple):
    """A batch of resamples, matched to the directions W. `distances` are from W."""

    variances: Matrix
    shares: Matrix
    cosines: Matrix
    weights: Matrix
    distances: Matrix

    @classmethod
    def of(cls, W: Matrix, k: int, fits: Fits) -> Self:
        variances, totals, directions = fits
        signed, order = matching(overlaps := W.T @ directions)
        variances = np.take_along_axis(variances, order[:, :k], axis=1)
        shares = variances / np.where(totals > 0, totals, 1)[:, None]
        weights = directions @ signed[:, :, :k]
        distances = weights - np.ascontiguousarray(W[:, :k])
        np.abs(distances, out=distances)
        return cls(variances, shares, overlaps @ signed, weights, distances)


class AlignedFits:
    """What is kept of all the resamples."""

    def __init__(self, W: Matrix, k: int, outside: int) -> None:
        p, followed = W.shape
        self.outside = outside
        self.variances, self.shares = [np.empty((0, k))], [np.empty((0, k))]
        self.weights = [np.empty((0, p, k))]
        self.cosines = [np.empty((0, followed, followed))]
        # Each weight's greatest distances, which alone can set its margin.
        self.furthest = [np.empty((0, p, k))]

    def add(self, batch: Aligned) -> None:
        self.variances.append(batch.variances)
        self.shares.append(batch.shares)
        self.cosines.append(batch.cosines)
        if sum(weights.size for weights in self.weights) < MOST_KEPT_WEIGHTS:
            self.weights.append(batch.weights)
        self.furthest.append(batch.distances)
        if sum(map(len, self.furthest)) > 3 * self.outside:
            self.furthest = [_greatest(self.furthest, self.outside)]


def _greatest(batches: list[Matrix], count: int) -> Matrix:
    """The `count` greatest along the first axis, the least of them first."""
    n, shape = sum(map(len, batches)), batches[0].shape[1:]
    greatest = np.empty((min(count, n), *shape))

    def fill(part: slice) -> None:
        distances = np.concatenate([batch[:, part] for batch in batches])
        distances.partition(-count, axis=0)
        greatest[:, part] = distances[-count:]

    if n:
        threaded_map(fill, row_blocks(shape[0], n * prod(shape[1:])))
    return greatest


def _margin(distances: list[Matrix], outside: int) -> Matrix:
    """The distance that only `outside` resamples reach, or NaN if there are none."""
    greatest = _greatest(distances, outside)
    return greatest[0] if len(greatest) else np.full(greatest.shape[1:], np.nan)
