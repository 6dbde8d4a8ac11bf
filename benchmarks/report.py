"""The `pca-report` command, beside a bare script that checks nothing."""

import subprocess
import sys
import time
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from .harness import duration, megabytes, print_table

# What a scientist would write instead: read, fit, save the scores, draw one plot.
BARE_SCRIPT = """
import sys
import matplotlib.pyplot as plt
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

path, folder, marks = sys.argv[1:]
european = {"sep": ";", "decimal": ",", "thousands": "."} if marks == "," else {}
table = pd.read_csv(path, **european)
X = table.select_dtypes("float")
if X.isna().any(axis=None):
    X = X.fillna(X.mean())
pca = PCA(min(5, X.shape[1]))
scores = pd.DataFrame(pca.fit_transform(StandardScaler().fit_transform(X)))
table.select_dtypes(exclude="float").join(scores).to_csv(f"{folder}/scores.csv")
plt.plot(scores[0], scores[1], ".")
plt.savefig(f"{folder}/scores.png")
"""
COMMAND = [sys.executable, "-m", "pca_helpers.report"]
PENGUINS = str(files("pca_helpers.data") / "penguins" / "penguins.csv")
SHAPES = [(60, 400, 3), (40, 20_000, 5), (100_000, 50, 3), (1_000_000, 50, 3)]
BLOCK_ROWS = 20_000


def run() -> None:
    with TemporaryDirectory() as scratch:
        print_table(_rows(Path(scratch)))


def _rows(scratch: Path) -> Iterator[dict[str, str]]:
    yield _row("penguins", Path(PENGUINS), scratch, 3)
    path = scratch / "table.csv"
    for n_rows, n_columns, rounds in SHAPES:
        _write(path, n_rows, n_columns)
        yield _row(f"{n_rows:,} x {n_columns:,}", path, scratch, rounds)
    _write(path, 1_000_000, 50, n_patterns=30)
    yield _row("1,000,000 x 50, 30 patterns", path, scratch, 1)
    _write(path, 100_000, 50, gaps=0.02)
    yield _row("100,000 x 50, 2% gaps", path, scratch, 1)
    _write(path, 100_000, 50, european=True)
    yield _row("100,000 x 50, written as 1.234,5", path, scratch, 1, decimal=",")


def _row(
    name: str, path: Path, scratch: Path, rounds: int, decimal: str = "."
) -> dict[str, str]:
    """The best of each, taken in turns."""
    command = [*COMMAND, str(path), "--out", str(scratch / "report")]
    script = [sys.executable, "-c", BARE_SCRIPT, str(path), str(scratch), decimal]
    turns = [(_time(command), _time(script)) for _ in range(rounds)]
    (seconds, peak), (bare, bare_peak) = map(min, zip(*turns, strict=True))
    return {
        "Input": name,
        "Command": duration(seconds),
        "Bare script": duration(bare),
        "Speed": f"{bare / seconds:.2f}x",
        "Peak MB": megabytes(peak),
        "Script's MB": megabytes(bare_peak),
    }


def _time(command: list[str]) -> tuple[float, int]:
    """A whole process's seconds, and its peak of resident bytes."""
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=quiet, stderr=quiet) as process:
        # Sampled, because the system's own peak starts from that of this process.
        watched, peak = psutil.Process(process.pid), 0
        while process.poll() is None:
            peak = max(peak, watched.memory_info().rss)
            time.sleep(0.01)
    if process.returncode:
        raise RuntimeError(f"{' '.join(command)} failed.")
    return time.perf_counter() - start, peak


def _write(
    path: Path,
    n_rows: int,
    n_columns: int,
    gaps: float = 0,
    european: bool = False,
    n_patterns: int = 5,
) -> None:
    """Patterns and noise, with an id and a group for each row."""
    rng = np.random.default_rng(0)
    patterns = rng.normal(size=(n_patterns, n_columns))
    style = "{:,.2f}" if european else "{:.2f}"
    line = ";".join(["s{}", "{}", *[style] * n_columns]) + "\n"
    marks = str.maketrans(",.", ".,") if european else str.maketrans(";", ",")
    header = ";".join(["sample", "group", *(f"x{j}" for j in range(n_columns))])
    with path.open("w") as file:
        file.write(f"{header}\n".translate(marks))
        for start in range(0, n_rows, BLOCK_ROWS):
            n = min(BLOCK_ROWS, n_rows - start)
            values = rng.normal(size=(n, n_patterns)) @ patterns
            values = 1000 + 100 * (values + rng.normal(size=values.shape))
            values[rng.random(values.shape) < gaps] = np.nan
            rows = enumerate(values.tolist(), start)
            text = "".join(line.format(i, "abc"[i % 3], *row) for i, row in rows)
            file.write(text.translate(marks))
