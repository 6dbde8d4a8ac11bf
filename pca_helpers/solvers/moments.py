"""What PCA needs to know of a batch of rows, in a form that merges exactly."""

from dataclasses import dataclass

import numpy as np

from .. import steps
from ..steps import Matrix, Vector


@dataclass(frozen=True)
class Moments:
    """A batch's size, mean and scatter: its covariance matrix times (count - 1)."""

    count: int
    mean: Vector
    scatter: Matrix

    @property
    def squares(self) -> Vector:
        return self.scatter.diagonal()

    def moved(self, stretch: Vector, shift: Vector) -> Moments:
        """The moments of `batch * stretch + shift`."""
        scatter = self.scatter
        if np.any(stretch != 1):
            scatter = scatter * stretch * stretch[:, None]
        return Moments(self.count, self.mean * stretch + shift, scatter)


def moments_of(batch: Matrix) -> Moments:
    """The size, mean and scatter of some rows."""
    centered = steps.center(batch)
    return Moments(len(batch), batch.mean(axis=0), centered.T @ centered)


def merge_moments(a: Moments, b: Moments) -> Moments:
    """The moments of two batches together, without their rows."""
    count = a.count + b.count
    gap = b.mean - a.mean
    mean = a.mean + gap * b.count / count
    between = np.outer(gap, gap) * (a.count * b.count / count)
    return Moments(count, mean, a.scatter + b.scatter + between)
