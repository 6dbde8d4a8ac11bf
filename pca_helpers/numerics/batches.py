"""Many random trials, in batches on threads."""

from collections.abc import Callable, Iterator

import numpy as np

from ..progress import progress
from .threads import thread_count, threaded_map

BATCHES_PER_THREAD = 4  # are held in memory at a time


def in_batches[Result](
    work: Callable[[int, np.random.Generator], Result],
    total: int,
    size: int,
    rng: np.random.Generator,
    description: str,
) -> Iterator[Result]:
    """Call `work(count, rng)` until the counts add up to `total`.

    Each batch has its own seed, so the result does not depend on the threads.
    """
    counts = [min(size, total - done) for done in range(0, total, size)]
    seeds = rng.integers(2**63, size=len(counts))
    at_once = BATCHES_PER_THREAD * thread_count()

    def run(batch: int) -> Result:
        return work(counts[batch], np.random.default_rng(seeds[batch]))

    with progress(None, description, total) as bar:
        for first in range(0, len(counts), at_once):
            batches = range(len(counts))[first : first + at_once]
            yield from threaded_map(run, batches)
            bar.update(sum(counts[batch] for batch in batches))
