"""Deal rows into folds, and fit on all but one fold at a time."""

import numpy as np
from numpy.typing import NDArray

from ..numerics.lazy import AnyRows, LazyRows, subset
from ..numerics.threads import threaded_map
from ..solvers import leading_components, mean_and_factor
from ..steps import Matrix, Vector

MOST_DEALT = 20_000


def deal(n: int, n_folds: int, rng: np.random.Generator) -> list[NDArray[np.intp]]:
    """Each fold's rows, in order.

    A long table is dealt in short runs of rows, which are much quicker to read. Each
    round of runs gives one to every fold, so a sorted table is still shared evenly.
    """
    if n <= max(MOST_DEALT, n_folds):
        return [*map(np.sort, np.array_split(rng.permutation(n), min(n_folds, n)))]
    rounds = np.tile(np.arange(n_folds), (max(MOST_DEALT // n_folds, 1), 1))
    fold_of_run = rng.permuted(rounds, axis=1).ravel()
    fold_of_row = fold_of_run[np.arange(n) * len(fold_of_run) // n]
    return [np.flatnonzero(fold_of_row == fold) for fold in range(n_folds)]


class Folds:
    """Each fold is read once and kept as a summary, so refits cost little."""

    def __init__(
        self,
        values: AnyRows,
        n_folds: int,
        random_state: int | np.random.Generator | None,
    ) -> None:
        members = deal(len(values), n_folds, np.random.default_rng(random_state))
        summaries = threaded_map(
            lambda rows: mean_and_factor(subset(values, rows)), members
        )
        self.sizes = np.array([len(rows) for rows in members])
        self._means = np.array([mean for mean, _ in summaries])
        self._spreads = [spread for _, spread in summaries]

    @classmethod
    def of(
        cls,
        values: AnyRows,
        n_folds: int,
        random_state: int | np.random.Generator | None,
    ) -> Folds:
        """The same folds for all analyses that deal one table's rows by one seed."""
        if not (isinstance(values, LazyRows) and isinstance(random_state, int)):
            return cls(values, n_folds, random_state)
        found = values.found
        if (key := (cls, n_folds, random_state)) not in found:
            found[key] = cls(values, n_folds, random_state)
        return found[key]

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def fewest_training_rows(self) -> int:
        return int(self.sizes.sum() - self.sizes.max())

    def fit_without(self, fold: int, k: int) -> tuple[Vector, Matrix, Matrix, Matrix]:
        """The other folds' top k variances and directions, this fold, and the others.

        The last two are summaries of rows, measured from the other folds' mean.
        """
        others = np.delete(np.arange(len(self)), fold)
        mean = np.average(self._means[others], 0, self.sizes[others])
        training = self._about(mean, others)
        squares, W = leading_components(training, k)
        variances = squares / max(int(self.sizes[others].sum()) - 1, 1)
        return variances, W, self._about(mean, np.array([fold])), training

    def whole(self) -> Matrix:
        """A summary of all the centred rows."""
        mean = np.average(self._means, axis=0, weights=self.sizes)
        return self._about(mean, np.arange(len(self)))

    def _about(self, origin: Vector, folds: NDArray[np.intp]) -> Matrix:
        shifts = np.sqrt(self.sizes[folds, None]) * (self._means[folds] - origin)
        return np.vstack([*(self._spreads[fold] for fold in folds), shifts])
