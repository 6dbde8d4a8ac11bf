"""Tables with a known answer, for the tests of the report."""

import numpy as np
import pandas as pd


def simulated(n=80, p=6, k=1, noise=0.3, seed=0):
    """k patterns, each shared by its own block of columns, and each weaker."""
    rng = np.random.default_rng(seed)
    block = np.arange(p) * k // p
    values = rng.normal(size=(n, k))[:, block]
    values += noise * (1 + block) * rng.normal(size=(n, p))
    return pd.DataFrame(values).add_prefix("v")


def reads(n=12, p=120, seed=0):
    """Counts at unequal depths. A treatment doubles a tenth of the genes."""
    rng = np.random.default_rng(seed)
    means = rng.uniform(0.4, 2.5, (n, 1)) * rng.lognormal(4, 1, p)
    means[::2, : p // 10] *= 2
    table = pd.DataFrame(rng.poisson(means), [f"s{i}" for i in range(n)])
    return table.add_prefix("gene").assign(silent=0)


def shares(n=40, seed=0):
    parts = np.random.default_rng(seed).dirichlet([20, 9, 6, 4, 3], n)
    return pd.DataFrame(100 * parts, columns=[*"abcde"]).round(1)


def walks(n=120, seed=0):
    steps = np.random.default_rng(seed).normal(size=(n, 5))
    days = pd.date_range("2024", periods=n)
    return pd.DataFrame(steps.cumsum(axis=0)).add_prefix("v").assign(day=days)


def patients(n=60):
    table = simulated(n, 5)
    return table[["v0", "v1", "v2"]].assign(
        pain=np.digitize(table.v3, [-0.5, 0.5]) + 1,
        smokes=np.where(table.v4 > 0, "yes", "no"),
    )


def says(report, phrase):
    return any(phrase in sentence for sentence in report.findings)


def no_figures(planned, take_pixels=None):
    """A stand-in for `figures.draw`, which is most of a save's time."""
    return {plot.name: b"" for plot in planned}
