"""A long matrix that is made a few rows at a time, and never stored."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..steps import Matrix
from .threads import row_blocks, threaded_map

Positions = slice | NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class LazyRows:
    """As much of an array as a pass over its rows needs. `[:]` gives the whole.

    Asking the system for a long table's worth of memory costs more than several
    passes. `make` must return a new array, since its callers may overwrite it.
    `found` keeps what passes over these rows learnt.

    >>> doubled = LazyRows((4, 2), lambda rows: 2 * np.eye(4, 2)[rows])
    >>> subset(doubled, np.array([1, 3])) @ np.ones((2, 1))
    array([[2.],
           [0.]])
    """

    shape: tuple[int, int]
    make: Callable[[Positions], Matrix]
    found: dict[object, Any] = field(default_factory=dict)
    dtype = np.dtype(np.float64)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, where: Positions | tuple[Positions, Positions]) -> Matrix:
        if isinstance(where, tuple):
            return self.make(where[0])[:, where[1]]
        return self.make(where)

    def __matmul__(self, W: Matrix) -> Matrix:
        product = np.empty((W.shape[1], len(self)))
        threaded_map(
            lambda rows: np.matmul(W.T, self.make(rows).T, out=product[:, rows]),
            row_blocks(*self.shape),
        )
        return product.T


AnyRows = Matrix | LazyRows


def subset(values: AnyRows, rows: NDArray[np.intp]) -> LazyRows:
    """`values[rows]`, without the copy."""
    return LazyRows((len(rows), values.shape[1]), lambda part: values[rows[part]])
