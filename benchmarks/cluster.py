"""A table larger than a Dask cluster's memory."""

import time
from typing import Any

import numpy as np
lazy import dask.array as da
lazy from dask import delayed
lazy from dask.distributed import Client, LocalCluster

from pca_helpers import PCA
from pca_helpers.steps import Matrix

from .harness import duration, megabytes, print_table
from .tables import variance_error

EXTRA = True
WORKERS, WORKER_BYTES = 2, 1e9
BLOCKS, ROWS, COLUMNS = 200, 100_000, 50
SPREADS = 0.9 ** np.arange(COLUMNS)


def block(number: int) -> Matrix:
    """Rows far from zero, whose scatter has the eigenvalues ROWS * SPREADS².

    Waves of different frequencies are orthogonal and sum to zero, whatever their phase.
    """
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(COLUMNS, COLUMNS)))[0]
    phases = np.random.default_rng(number).uniform(0, 2 * np.pi, COLUMNS)
    angles = np.outer(np.arange(1000), np.arange(1, COLUMNS + 1)) * (2 * np.pi / 1000)
    waves = np.sqrt(2) * np.cos(angles + phases)
    return np.tile(waves * SPREADS @ turn + 1000, (ROWS // 1000, 1))


def peak_memory(dask_worker: Any) -> int:
    """The most that this process has held, sampled by its Dask worker."""
    return max(dask_worker.monitor.quantities["memory"])


def run() -> None:
    shape = (ROWS, COLUMNS)
    X = da.vstack(
        [da.from_delayed(delayed(block)(i), shape, float) for i in range(BLOCKS)]
    )
    cluster = LocalCluster(
        n_workers=WORKERS,
        threads_per_worker=1,
        memory_limit=WORKER_BYTES,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    )
    with cluster, Client(cluster) as client:
        start = time.perf_counter()
        pca = PCA().fit(X)
        seconds = time.perf_counter() - start
        peaks = client.run(peak_memory).values()
    truth = SPREADS**2 * len(X) / (len(X) - 1)
    row = {
        "Table": f"{len(X):,} x {COLUMNS}, {X.nbytes / 1e9:g} GB",
        "Workers": f"{WORKERS} of {WORKER_BYTES / 1e9:g} GB",
        "Making the rows and fitting": duration(seconds),
        "Peak MB of each worker": ", ".join(map(megabytes, peaks)),
        "Error": f"{variance_error(pca.explained_variance_, truth):.0e}",
    }
    print_table([row])
