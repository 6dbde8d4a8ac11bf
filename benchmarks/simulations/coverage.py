"""How often bootstrap intervals hold the truth, and how often a tie is reported."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np

import pca_helpers as ph
from pca_helpers.analyses.bootstrap import Bootstrap
from pca_helpers.steps import Matrix, Vector

from .populations import Population, autoregressive, indicators

TABLES = 400
VARIANCES = (8, 4, 2, 1, 0.5, 0.25)
# Rows, columns, whether standardised, and whether values are skewed.
CASES = [
    (500, 6, False, False),
    (500, 6, True, False),
    (500, 6, False, True),
    (500, 6, True, True),
    (100, 6, False, False),
    (30, 6, False, False),
    (30, 100, False, False),
    (10_000, 6, True, False),
]


def coverage(
    n: int,
    p: int = 6,
    *,
    scale: bool,
    tables: int,
    skewed: bool = False,
    n_resamples: int = 1000,
) -> tuple[float, float]:
    """The part of intervals that hold the truth, for shares and for weights."""
    rng = np.random.default_rng(0)
    variances = VARIANCES + (0.05,) * (p - len(VARIANCES))
    held = []
    for _ in range(tables):
        population = Population.with_variances(variances, rng, skewed)
        shares, W = population.truth(3, scale)
        X = population.draw(n, rng)
        found = ph.bootstrap(X, 3, scale, n_resamples=n_resamples, random_state=rng)
        held.append(_held(found, shares, W))
    of_shares, of_weights = np.mean(held, axis=0)
    return of_shares, of_weights


def series_coverage(
    n: int, phi: float, *, tables: int, n_resamples: int = 1000
) -> tuple[float, float, float]:
    """For AR(1) rows: the part withheld, and the coverage of the rest."""
    rng = np.random.default_rng(0)
    held = []
    for _ in range(tables):
        population = Population.with_variances(VARIANCES, rng)
        X = autoregressive(n, len(VARIANCES), phi, rng) @ population.mixing
        found = ph.bootstrap(X, 3, n_resamples=n_resamples, random_state=rng)
        if not found.withheld:
            held.append(_held(found, *population.truth(3, False)))
    shares, weights = np.mean(held, axis=0) if held else (np.nan, np.nan)
    return 1 - len(held) / tables, shares, weights


def prepared_coverage(preparation: str, *, tables: int) -> float:
    """How often PC1's interval holds the share that 100,000 rows give."""
    rng = np.random.default_rng(0)
    population = Population.with_factors([1.0, 0.4], 12, rng, unequal=True)

    def analyse(n: int, n_resamples: int) -> Bootstrap:
        X = population.draw(n, rng)
        options: dict[str, Any] = {"n_resamples": n_resamples, "random_state": rng}
        if preparation == "categories":
            X, options["variables"] = indicators(X), np.arange(12).repeat(3)
        elif preparation == "row weights":
            options["sample_weight"] = rng.lognormal(sigma=0.7, size=n)
        else:
            options["top"] = 6
        return ph.bootstrap(X, 1, **options)

    truth = analyse(100_000, 19).shares.to_numpy()
    found = [analyse(200, 199) for _ in range(tables)]
    return float(np.mean([_holds(f.shares_low, f.shares_high, truth) for f in found]))


def tie_rate(n: int, variances: Sequence[float], *, tables: int) -> float:
    """The part of tables in which PC2 and PC3 are reported as nearly tied."""
    rng = np.random.default_rng(0)
    reported = 0
    for _ in range(tables):
        X = Population.with_variances(variances, rng).draw(n, rng)
        ties = ph.bootstrap(X, 3, n_resamples=19, random_state=rng).near_ties
        reported += any({2, 3} <= set(tie) for tie in ties)
    return reported / tables


def small_group_tie_rate(
    per_group: int, effects: Sequence[float], *, tables: int, p: int = 400
) -> float:
    """The part of experiments in which PC1 is called tied.

    Each effect shifts a tenth of the columns, by so many standard deviations. One
    effect makes two groups, and two crossed effects make four.
    """
    rng = np.random.default_rng(0)
    design = np.array([*product([-0.5, 0.5], repeat=len(effects))]).repeat(per_group, 0)
    shifts = np.kron(np.eye(10)[: len(effects)], np.ones(p // 10)) * np.c_[effects]
    tied = 0
    for _ in range(tables):
        X = design @ shifts + rng.normal(size=(len(design), p))
        tied += not ph.bootstrap(X, 2, n_resamples=19, random_state=rng).stable["PC1"]
    return tied / tables


def _held(found: Bootstrap, shares: Vector, W: Matrix) -> tuple[float, float]:
    W = W * np.sign(np.sum(W * found.weights.to_numpy(), axis=0))
    return (
        _holds(found.shares_low, found.shares_high, shares).mean(),
        _holds(found.weights_low, found.weights_high, W).mean(),
    )


def _holds(low: Any, high: Any, truth: Matrix) -> Any:
    return (low.to_numpy() <= truth) & (truth <= high.to_numpy())


def rows() -> Iterator[dict[str, str]]:
    for n, p, scale, skewed in CASES:
        shares, weights = coverage(n, p, scale=scale, tables=TABLES, skewed=skewed)
        yield {
            "Table": f"{n:,} x {p}",
            "Values": "skewed" if skewed else "normal",
            "Standardised": "yes" if scale else "no",
            "Shares covered": f"{shares:.1%}",
            "Weights covered": f"{weights:.1%}",
        }


def tie_rows() -> Iterator[dict[str, str]]:
    for ratio in (1, 1.1, 1.25, 1.5, 2):
        variances = (12, 3 * ratio, 3, 1, 0.5, 0.25)
        yield {"PC2's variance over PC3's": f"{ratio:g}"} | {
            f"{n:,} rows": f"{tie_rate(n, variances, tables=200):.1%}"
            for n in (12, 30, 100, 500, 5000)
        }


def small_group_rows() -> Iterator[dict[str, str]]:
    for effects in ([0], [2], [3], [5], [3, 3], [5, 5], [6, 3]):
        yield {"Effects": " and ".join(map(str, effects))} | {
            f"{size} a group": f"{small_group_tie_rate(size, effects, tables=200):.0%}"
            for size in (3, 4, 8)
        }


def series_rows() -> Iterator[dict[str, str]]:
    for n, phi in [
        (100, 0.5),
        (300, 0.5),
        (500, 0.8),
        (2000, 0.9),
        (300, 0.95),
        (500, 1),
    ]:
        rates = series_coverage(n, phi, tables=200, n_resamples=400)
        cells = ["-" if np.isnan(rate) else f"{rate:.0%}" for rate in rates]
        names = ["Withheld", "Shares covered", "Weights covered"]
        yield {"Rows": f"{n:,}", "φ": f"{phi:g}"} | dict(zip(names, cells, strict=True))


def prepared_rows() -> Iterator[dict[str, str]]:
    for name in ("row weights", "top half", "categories"):
        covered = prepared_coverage(name, tables=200)
        yield {"Preparation": name, "PC1's share covered": f"{covered:.0%}"}
