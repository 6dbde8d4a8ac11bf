"""How large T² and Q may be in clean rows, by normal theory or from held-out rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil
from typing import Any, Self

import numpy as np
from scipy import special

from ...numerics.cross_product import in_own_span, smaller_product
from ...numerics.lazy import AnyRows
from ...numerics.threads import threaded_map
from ...steps import Matrix, Vector
from ..folds import Folds

N_FOLDS = 10
LEAST_SKEW = 1e-5  # as good as normal
Seed = int | np.random.Generator | None


@dataclass(frozen=True)
class Limits:
    """The T² and the Q above which a row is unusual.

    Attributes
    ----------
    t2, q : float
        The two limits.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> detector = ph.OutlierDetector(2).fit(ph.datasets.load_iris().data)
    >>> round(detector.limits(0.99, training=True).t2, 1)
    9.0
    """

    t2: float
    q: float

    def __repr__(self) -> str:
        return f"Limits(t2={self.t2:.4g}, q={self.q:.4g})"


def t2_limit[Level: (float, Vector)](
    n: int, k: int, confidence: Level, training: bool = False
) -> Level:
    """A training row has pulled the fit its way, so its limit is the tighter."""
    if training:
        return (n - 1) ** 2 / n * special.betaincinv(k / 2, (n - k - 1) / 2, confidence)
    return k * (n**2 - 1) / (n * (n - k)) * special.fdtri(k, n - k, confidence)


@dataclass(frozen=True)
class Residuals:
    """What Q's distribution depends on, among rows with `freedom` degrees of freedom.

    Q is a weighted sum of squared normal values, and the weights are the variances of
    the components left out. `second` and `third` are their central moments, summed,
    in units of their total. Centring removes what chance adds to their spread.
    """

    mean_q: float
    second: float
    third: float
    freedom: int

    @classmethod
    def of(cls, residuals: Matrix, n_rows: int, freedom: int) -> Self:
        products = smaller_product(residuals)
        total = np.trace(products)
        products /= total or 1
        squares, cubes = np.sum(products**2), np.sum(products @ products * products)
        second = max(squares - 1 / freedom, 1e-12)
        third = cubes - 3 * squares / freedom + 2 / freedom**2
        return cls(float(total / n_rows), float(second), float(third), freedom)

    def training_limit[Level: (float, Vector)](self, confidence: Level) -> Level:
        """Rows share out a fixed total, so their parts follow a Dirichlet law."""
        m = self.freedom
        variance = 2 * self.second * m / (m + 2)
        third = 8 * self.third * m**2 / ((m + 2) * (m + 4))
        return self.mean_q * _quantile(confidence, variance, third / variance**1.5)

    def new_limit(self, confidence: float) -> float:
        m = self.freedom
        second = self.second * m**2 / ((m - 1) * (m + 2))
        third = self.third * m**4 / ((m - 1) * (m - 2) * (m + 2) * (m + 4))
        # No weighted sum is less skewed than equal weights, or more than one alone.
        skew = np.clip(8 * third / (2 * second) ** 1.5, np.sqrt(8 * second), np.sqrt(8))
        # The mean is an estimate too, which widens χ² into F.
        terms = max(1 / second, 1)
        widening = special.fdtri(terms, terms * m, confidence) / (
            special.chdtri(terms, 1 - confidence) / terms
        )
        return self.mean_q * _quantile(confidence, 2 * second, skew) * widening


@dataclass(frozen=True)
class NormalTheory:
    """Limits for independent rows from a normal distribution.

    A fit flatters its own rows: they have larger scores and smaller residuals than new
    rows will, above all in a wide table. Fits that leave rows out measure by how much.
    """

    n: int
    k: int
    training: Residuals
    held_out: Residuals
    t2_factor: float
    q_factor: float

    @classmethod
    def of(cls, values: AnyRows, W: Matrix, scaled: bool, random_state: Seed) -> Self:
        n, k = len(values), W.shape[1]
        if values.shape[1] > 2 * (n + k):  # lengths and angles need no more axes
            spanned = in_own_span(np.vstack([values[:], W.T]))
            values, W = spanned[:n], spanned[n:].T
        folds = Folds.of(values, N_FOLDS, random_state)
        fold_k = min(k, folds.fewest_training_rows - 1)

        def held_out(fold: int) -> tuple[float, Matrix]:
            variances, fold_W, rows, _ = folds.fit_without(fold, fold_k)
            scores = rows @ fold_W
            t2 = np.sum(
                scores**2 / np.maximum(variances, 1e-30 * variances[0] + 1e-250)
            )
            return t2, rows - scores @ fold_W.T

        t2_sums, residuals = zip(
            *threaded_map(held_out, range(len(folds))), strict=True
        )
        m, t2_factor = folds.fewest_training_rows, 1.0
        if m > k + 2:
            mean_for_fixed_directions = k * (m**2 - 1) / (m * (m - k - 2))
            t2_factor = min(sum(t2_sums) / n / mean_for_fixed_directions, 1.0)
        whole = folds.whole()
        return cls(
            n,
            k,
            Residuals.of(whole - whole @ W @ W.T, n, n - 1),
            Residuals.of(np.vstack(residuals), n, n),
            float(t2_factor),
            # New rows are divided by standard deviations that they had no part in.
            (n - 1) / (n - 3) if scaled else 1.0,
        )

    def limits(self, confidence: float, training: bool) -> Limits:
        t2 = float(t2_limit(self.n, self.k, confidence, training))
        if training:
            return Limits(t2, float(self.training.training_limit(confidence)))
        q = self.held_out.new_limit(confidence)
        return Limits(float(t2 * self.t2_factor), float(q * self.q_factor))

    def quantiles(self, levels: Vector) -> Matrix:
        """Of the training rows' T² and Q, stacked."""
        t2 = t2_limit(self.n, self.k, levels, training=True)
        return np.vstack([t2, self.training.training_limit(levels)])

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """The inverse of `dataclasses.asdict`."""
        parts = {name: Residuals(**data[name]) for name in ("training", "held_out")}
        return cls(**{**data, **parts})


def calibrated_limit(clean: Vector, confidence: float) -> float:
    """The limit that a further row like these exceeds with chance 1 - confidence.

    Among m + 1 such rows the newcomer is equally likely to take any rank.
    """
    rank = ceil((len(clean) + 1) * confidence - 1e-9)
    if rank > len(clean):
        raise ValueError(
            f"Calibration needs at least {ceil(1 / (1 - confidence) - 1 - 1e-6):,} "
            f"clean rows at this confidence, and was given {len(clean):,}."
        )
    return np.sort(clean)[rank - 1]


def _quantile[Level: (float, Vector)](
    confidence: Level, variance: float, skew: float
) -> Level:
    """Of a shifted χ² distribution with mean 1 and this variance and skewness."""
    skew = np.copysign(max(abs(skew), LEAST_SKEW), skew)
    freedom, beyond = 8 / skew**2, 1 - confidence if skew > 0 else confidence
    standardized = (special.chdtri(freedom, beyond) - freedom) * skew / 4
    return 1 + np.sqrt(variance) * standardized
