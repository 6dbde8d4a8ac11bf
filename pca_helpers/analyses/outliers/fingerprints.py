"""Know a row again without keeping it."""

import numpy as np
from numpy.typing import NDArray
from pandas.util import hash_array

from ...numerics.threads import row_blocks, threaded_map
from ...steps import Matrix

Prints = NDArray[np.uint64]


def fingerprints(values: Matrix) -> Prints:
    """A 64-bit number for each row, the same for equal rows."""
    n, p = values.shape
    odd_weights = hash_array(np.arange(1, p + 1)) | 1

    def of_block(rows: slice) -> Prints:
        return hash_array(values[rows].ravel()).reshape(-1, p) @ odd_weights

    return np.concatenate(threaded_map(of_block, row_blocks(n, p, thin=True)))


def among(prints: Prints, known: Prints) -> NDArray[np.bool_]:
    """Which of `prints` occur in the sorted array `known`."""
    if not len(known):
        return np.zeros(len(prints), dtype=bool)
    return known.take(known.searchsorted(prints), mode="clip") == prints
