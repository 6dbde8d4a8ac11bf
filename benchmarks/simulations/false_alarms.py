"""How often the outlier limits flag clean rows, and how often they catch faults."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

import pca_helpers as ph
from pca_helpers.datasets import FAULT_START, load_breast_cancer, load_tennessee_eastman

from .populations import Population

TABLES = 200
NEW_ROWS = 2000
FAULTS = (1, 3, 4, 5, 11, 14)
SPECTRA: dict[str, Callable[[int], Any]] = {
    "3 factors": lambda p: [p, 0.7 * p, 0.4 * p] + [1] * (p - 3),
    "falling as 1/i": lambda p: 1 / np.arange(1, p + 1),
    "halving": lambda p: 0.5 ** np.arange(p),
}
# Rows, columns, components kept, and the shape of the spectrum.
CASES = [
    (500, 10, 3, "3 factors"),
    (500, 50, 3, "3 factors"),
    (500, 4, 3, "halving"),
    (500, 10, 2, "halving"),
    (500, 50, 9, "falling as 1/i"),
    (500, 300, 5, "falling as 1/i"),
    (50, 10, 3, "3 factors"),
    (50, 200, 3, "3 factors"),
]


def alarm_rates(
    n: int, variances: Sequence[float], k: int, *, scale: bool, tables: int
) -> dict[str, float]:
    """The part of clean rows flagged by each 99% limit alone, and by the detector."""
    rng = np.random.default_rng(0)
    rates = []
    for _ in range(tables):
        population = Population.with_variances(variances, rng)
        detector = ph.OutlierDetector(k, scale=scale)
        own_rows = detector.fit_predict(population.draw(n, rng))
        new, alone = (
            detector.check(population.draw(NEW_ROWS, rng)),
            detector.limits(0.99),
        )
        flags = (new.t2 > alone.t2, new.q > alone.q, new.flagged, own_rows == -1)
        rates.append([flagged.mean() for flagged in flags])
    names = ("T²", "Q", "predict", "fit_predict")
    return dict(zip(names, np.mean(rates, axis=0).tolist(), strict=True))


def breast_cancer_rates(splits: int) -> list[float]:
    """Held-out tumours flagged by normal theory, by default, and after calibration."""
    X, rng = load_breast_cancer().data.to_numpy(), np.random.default_rng(0)
    rates = []
    for _ in range(splits):
        fitted, clean, new = np.split(rng.permutation(X), [250, 450])
        plain, default = (
            ph.OutlierDetector(5, scale=True, robust=robust).fit(fitted)
            for robust in (False, True)
        )
        before = [plain.predict(new), default.predict(new)]
        rates.append([*before, default.calibrate(clean).predict(new)])
    return list(np.mean(np.array(rates) == -1, axis=(0, 2)))


def plant_detector(robust: bool = True) -> ph.OutlierDetector:
    detector = ph.OutlierDetector(9, scale=True, robust=robust)
    return detector.fit(load_tennessee_eastman().data)


def plant_rates() -> list[float]:
    """The normal run by theory and by default; then rows before a fault, calibrated."""
    detector, normal = plant_detector(), load_tennessee_eastman("normal").data
    uncalibrated = plant_detector(False).predict(normal), detector.predict(normal)
    runs = (load_tennessee_eastman(f"fault {fault}").data for fault in FAULTS)
    before = np.vstack([run[:FAULT_START] for run in runs])
    calibrated = detector.calibrate(normal).predict(before)
    return [float(np.mean(each == -1)) for each in (*uncalibrated, calibrated)]


def detection_rates() -> dict[int, float]:
    """Faulty rows whose Q exceeds the 99% point of the normal run's, by fault."""
    detector = plant_detector()
    limit = detector.check(load_tennessee_eastman("normal").data).q.quantile(0.99)
    runs = {fault: load_tennessee_eastman(f"fault {fault}").data for fault in FAULTS}
    return {
        fault: (detector.check(run[FAULT_START:]).q > limit).mean()
        for fault, run in runs.items()
    }


def rows() -> Iterator[dict[str, str]]:
    for n, p, k, spectrum in CASES:
        unscaled, scaled = (
            alarm_rates(n, SPECTRA[spectrum](p), k, scale=scale, tables=TABLES)
            for scale in (False, True)
        )
        yield {"Table": f"{n} x {p}", "Variances": spectrum, "k": str(k)} | {
            name: f"{unscaled[name]:.2%} / {scaled[name]:.2%}" for name in scaled
        }


def real_rows() -> Iterator[dict[str, str]]:
    tables = {"Breast cancer": breast_cancer_rates(TABLES), "The plant": plant_rates()}
    for name, (by_theory, by_default, calibrated) in tables.items():
        yield {
            "Data": name,
            "Normal theory": f"{by_theory:.1%}",
            "Default": f"{by_default:.1%}",
            "Calibrated": f"{calibrated:.1%}",
        }


def plant_rows() -> Iterator[dict[str, str]]:
    yield {f"Fault {fault}": f"{rate:.0%}" for fault, rate in detection_rates().items()}
