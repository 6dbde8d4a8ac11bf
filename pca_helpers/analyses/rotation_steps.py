"""Each rotation finds the k x k matrix T that makes the loadings L @ T simplest."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray
lazy from scipy import optimize

from ..steps import Matrix, Vector

MOST_SWEEPS = 5000
MOST_STEPS = 1000


def kaiser_normalize(L: Matrix) -> Matrix:
    """Stretch each variable's loadings to length 1, so that all have an equal say."""
    lengths = np.linalg.norm(L, axis=1, keepdims=True)
    # A row of zeros, or of rounding errors, points nowhere and must not be stretched.
    return L / np.where(lengths > 1e-14 * lengths.max(), lengths, np.inf)


def varimax(L: Matrix) -> Matrix:
    """Kaiser's varimax: rotate each pair of columns in turn, until none moves."""
    p, k = L.shape
    # The identity rides along after the loadings, and so records the rotations.
    columns = np.hstack([L.T, np.eye(k)])
    for _ in range(MOST_SWEEPS):
        largest = 0.0
        for i, j in combinations(range(k), 2):
            points = columns[i] + 1j * columns[j]
            angle = _varimax_angle(points[:p])
            points *= np.exp(-1j * angle)
            columns[i], columns[j] = points.real, points.imag
            largest = max(largest, abs(angle))
        if largest < 1e-10:
            return columns[:, p:].T
    raise ValueError("Varimax did not converge. Rotate fewer components.")


def promax(L: Matrix, ideal: Matrix) -> Matrix:
    """Fit varimax loadings to their fourth powers, where small ones all but vanish."""
    target = np.sign(ideal) * ideal**4
    T = np.linalg.lstsq(L, target)[0]
    return T * np.linalg.norm(np.linalg.inv(T), axis=1)  # keeps each variance at 1


def oblimin(L: Matrix) -> Matrix:
    """Direct oblimin with delta = 0 (quartimin), from the unrotated axes.

    Symmetric loadings start at a saddle point, which varimax's axes then improve on.
    """
    value, axes = _gradient_projection(L, np.eye(L.shape[1]))
    if _quartimin(L, start := varimax(L))[0] < value * (1 - 1e-6):
        _, axes = _gradient_projection(L, start)
    return np.asarray(np.linalg.inv(axes).T, dtype=float)


def _varimax_angle(points: NDArray[np.complex128]) -> float:
    """The angle that spreads two columns' squared loadings the most, given x + iy."""
    squares = points * points
    spread = squares @ squares - squares.sum() ** 2 / len(squares)
    if abs(spread) <= 1e-12 * np.vdot(squares, squares).real:
        return 0.0  # every angle is as good as any other
    return float(np.arctan2(spread.imag, spread.real) / 4)


def _quartimin(L: Matrix, axes: Matrix) -> tuple[float, Matrix]:
    """How much the variables load on two axes at once, and the gradient of that."""
    inverse = np.linalg.inv(axes)
    pattern = L @ inverse.T
    squares = pattern * pattern
    slopes = pattern * (squares.sum(axis=1, keepdims=True) - squares)
    gradient = -(pattern.T @ slopes @ inverse).T
    # Only the part that keeps each axis at length 1 is of use.
    gradient -= axes * (axes * gradient).sum(axis=0)
    return float(np.vdot(pattern, slopes)) / 4, gradient


def _gradient_projection(L: Matrix, axes: Matrix) -> tuple[float, Matrix]:
    """Jennrich's (2002) descent on axes of length 1.

    The steps and the tolerance are GPArotation's, so that it stops where psych does.
    """
    value, gradient = _quartimin(L, axes)
    step = 1.0
    for _ in range(MOST_STEPS):
        downhill, steepness = -gradient, np.vdot(gradient, gradient)
        if steepness < 1e-5**2:
            if steepness <= (1e-3 * value) ** 2:
                return value, axes
            break  # the criterion is tiny throughout, so that tolerance says nothing
        step *= 2
        for _ in range(60):
            trial = axes + step * downhill
            trial /= np.sqrt((trial * trial).sum(axis=0))
            trial_value, gradient = _quartimin(L, trial)
            if value - trial_value > steepness * step / 2:
                break
            step /= 2
        else:  # rounding hides any further gain
            break
        axes, value = trial, trial_value
    return _quasi_newton(L, axes)


def _quasi_newton(L: Matrix, axes: Matrix) -> tuple[float, Matrix]:
    """BFGS, for where descent crawls: when the columns' spreads differ widely."""

    def log_criterion(flat: Vector) -> tuple[float, Vector]:
        lengths = np.linalg.norm(flat.reshape(axes.shape), axis=0)
        value, slope = _quartimin(L, flat.reshape(axes.shape) / lengths)
        value += 1e-30  # it is 0 for a perfect structure
        return np.log(value), (slope / lengths / value).ravel()

    found = optimize.minimize(log_criterion, axes.ravel(), jac=True, tol=1e-9)
    axes = found.x.reshape(axes.shape)
    return float(np.exp(found.fun)), axes / np.linalg.norm(axes, axis=0)
