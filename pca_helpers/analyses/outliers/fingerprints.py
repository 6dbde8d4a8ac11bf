"""Know a row again without keeping it."""

import numpy as np
from numpy.typing import NDArray

from ...numerics.threads import row_blocks, threaded_map
from ...steps import Matrix

Prints = NDArray[np.uint64]


def fingerprints(values: Matrix) -> Prints:
    """A 64-bit number for each row, the same for equal rows."""
    n, p = values.shape
    odd_weights = _scrambled(np.arange(1, p + 1, dtype=np.uint64)) | 1

    def of_block(rows: slice) -> Prints:
        return np.einsum(
            "ij,j->i", _scrambled(values[rows].view(np.uint64)), odd_weights
        )

    return np.concatenate(threaded_map(of_block, row_blocks(n, p, thin=True)))


def _scrambled(bits: Prints) -> Prints:
    """The last steps of SplitMix64. Stored detectors depend on every constant."""
    bits = bits ^ (bits >> 30)
    bits *= 0xBF58476D1CE4E5B9
    bits ^= bits >> 27
    bits *= 0x94D049BB133111EB
    bits ^= bits >> 31
    return bits


def among(prints: Prints, known: Prints) -> NDArray[np.bool_]:
    """Which of `prints` occur in the sorted array `known`."""
    if not len(known):
        return np.zeros(len(prints), dtype=bool)
    return known.take(known.searchsorted(prints), mode="clip") == prints
