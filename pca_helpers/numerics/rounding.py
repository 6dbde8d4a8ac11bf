"""What rounding allows: which digits are sound, and which sizes can be squared."""

import numpy as np
from numpy.typing import NDArray

from ..steps import Matrix, Vector

Sizes = Vector | float

EPSILON = float(np.finfo(np.float64).eps)
CONSTANT_ROUNDINGS = 4
# Squaring leaves errors near 1e-16 of the largest eigenvalue, so an eigenvalue of this
# relative size keeps ten digits. In float32, one of the second size can keep six.
RESOLUTION, SINGLE_RESOLUTION = 1e-6, 1e-2
# Between these, squares and sums of them neither overflow nor vanish.
SAFE_SIZES: dict[type, tuple[float, float]] = {
    np.float64: (1e-100, 1e100),
    np.float32: (1e-10, 1e10),
}


def is_between(values: Sizes, bounds: tuple[Sizes, Sizes]) -> NDArray[np.bool_]:
    """Whether each value lies strictly between the bounds, which NaN does not."""
    return np.asarray(np.greater(values, bounds[0]) & np.less(values, bounds[1]))


def is_constant(
    span: Vector, magnitude: Vector, epsilon: Sizes = EPSILON
) -> NDArray[np.bool_]:
    """Whether a column's range is only a few roundings of its values.

    >>> is_constant(np.array([0.1 + 0.2 - 0.3, 1e-30]), np.array([0.3, 1e-30]))
    array([ True, False])
    """
    return span <= CONSTANT_ROUNDINGS * rounding_step(magnitude, epsilon)


def rounding_step(magnitude: Vector, epsilon: Sizes) -> Vector:
    """The gap between neighbouring values of this size, at relative precision ε."""
    return np.spacing(np.abs(magnitude)) * (epsilon / EPSILON)


def divisors(std: Vector, scale: bool) -> Vector:
    """What to divide each centred column by: 1 if unscaled or constant."""
    return np.where(std > 0, std, 1.0) if scale else np.ones_like(std)


def power_of_two(size: Sizes) -> Vector:
    """A power of two within a factor of two of `size`. Dividing by it is exact."""
    return np.ldexp(1.0, np.frexp(size)[1] - 1)


def column_norms(X: Matrix) -> Vector:
    """Each column's length, even where its squares would overflow or vanish."""
    norms = np.sqrt(np.einsum("ij,ij->j", X, X))
    extreme = ~is_between(norms, SAFE_SIZES[np.float64])
    if extreme.any():
        unit = power_of_two(np.abs(X[:, extreme]).max(axis=0, initial=0.0))
        norms[extreme] = unit * np.linalg.norm(X[:, extreme] / unit, axis=0)
    return norms
