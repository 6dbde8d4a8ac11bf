"""Robust PCA beside pyrpca."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from pyrpca import rpca_pcp_ialm

from pca_helpers import clips, robust_pca
from pca_helpers.steps import Matrix

from .harness import compare, print_table

PLANTED = ((200, 60, 3), (1000, 1000, 50))


def run() -> None:
    print_table(rows())


def rows() -> Iterator[dict[str, str]]:
    rng = np.random.default_rng(0)
    for n, p, rank in PLANTED:
        L = rng.standard_normal((n, rank)) @ rng.standard_normal((rank, p))
        S = (rng.random(L.shape) < 0.05) * rng.uniform(-10, 10, L.shape) * L.std()
        yield row(f"{n:,} x {p:,}, rank {rank}", L + S, L)
    clip = clips.simulate_clip()
    flat = (part.reshape(len(part), -1) for part in (clip.frames, clip.background))
    yield row("noisy clip", *flat)


def row(case: str, X: Matrix, truth: Matrix) -> dict[str, str]:
    peer = partial(rpca_pcp_ialm, X, max(X.shape) ** -0.5, verbose=False)
    both = compare(lambda: robust_pca(X).low_rank, lambda: peer()[0], rounds=1)
    size = np.linalg.norm(truth)
    cells = both.cells(lambda found: float(np.linalg.norm(found - truth) / size))
    return {"Split": case, **cells}
