"""Fit a PCA to many bootstrap resamples, by whichever route is quicker."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ...numerics.batches import in_batches
from ...numerics.lazy import AnyRows
from ...numerics.threads import row_blocks, threaded_map
from ...solvers import DenseCentered, leading_components
from ...steps import Matrix, Vector
from ..variables import Groups

# For each resample: k variances, the total variance, and p x k directions.
Fits = tuple[Matrix, Vector, Matrix]
Positions = NDArray[np.intp]

MOST_DRAWS, FEWEST_DRAWS = 4000, 500
RUN = 8  # rows of a column that the processor fetches at once
PRODUCT_CELLS = 2**24
BATCH_CELLS = 2**21
REACH = 6  # over √n: about eight standard errors of the log of a spread


@dataclass(frozen=True, eq=False)
class Selection:
    """The columns chosen for their variance. Each resample chooses again."""

    chosen: Positions
    units: Vector  # turn the columns back into those that were compared

    @classmethod
    def of(cls, table: DenseCentered, top: int) -> tuple[Positions, Self]:
        """The columns that a resample might choose, and the choice among those."""
        chosen = np.sort(np.argsort(-table.std, kind="stable")[:top])
        least = table.std[chosen].min() * np.exp(-REACH / np.sqrt(len(table.rows)))
        candidates = np.flatnonzero(table.std >= least)
        units = table.scale[candidates]
        return candidates, cls(np.searchsorted(candidates, chosen), units / units.max())

    def among(self, variances: Vector) -> Positions:
        """The choice of a resample that has these variances."""
        count = len(self.chosen)
        return np.argpartition(variances * self.units**2, -count)[-count:]


@dataclass(frozen=True, eq=False)
class Resampler:
    """A centred table, and all that was done to it, to be repeated in each resample."""

    values: AnyRows
    k: int
    scale: bool
    weights: Vector
    groups: Groups | None
    selection: Selection | None
    serial: bool
    n_draws: int  # rows, or groups of rows, in a resample
    may_square: bool  # whether cross-products resolve the components

    def fits[Result](
        self, n_resamples: int, rng: np.random.Generator, then: Callable[[Fits], Result]
    ) -> Iterator[Result]:
        """What `then` makes of each batch of fits, on the batch's own thread."""
        n, p = self.values.shape
        draws = self.n_draws
        if self.serial or draws == n:
            members = np.array_split(np.arange(n), draws)
        else:
            members = random_groups(n, draws, rng)
        draw_of_row = np.empty(n, dtype=np.intp)
        draw_of_row[np.concatenate(members)] = np.repeat(
            np.arange(draws), [*map(len, members)]
        )
        fixed_columns = self.may_square and self.selection is None
        if fixed_columns and p < n and draws <= _room_for_products(p):
            fit = partial(self._fits_from_products, self._products(members))
            size = min(BATCH_CELLS // p**2, 100)
        elif fixed_columns and p > n and not self.scale and self.groups is None:
            basis, coordinates = np.linalg.qr(self._dense.T)
            in_span = replace(self, values=coordinates.T)
            fit = partial(in_span._fits_in_span, basis, draw_of_row)
            size = min(BATCH_CELLS // (4 * p * self.k), 10)
        else:
            fit = partial(self._fits_from_rows, draw_of_row)
            size = min(BATCH_CELLS // (n * p), 10)
        return in_batches(
            lambda *batch: then(fit(*batch)),
            n_resamples,
            max(size, 1),
            rng,
            "Bootstrap",
        )

    def _products(self, members: list[Positions]) -> Matrix:
        """For each row or group, the products of every pair among 1, x1, ..., xp."""
        n, p = self.values.shape
        roots = np.sqrt(self.weights)
        if len(members) == n:
            columns = np.vstack([roots, self._dense.T * roots])
            return np.vstack([x * columns[j:] for j, x in enumerate(columns)]).T
        left, right = np.triu_indices(p + 1)
        products = np.empty((len(members), len(left)))

        def add_up(groups: slice) -> None:
            rows = np.concatenate(members[groups])
            columns = np.empty((p + 1, len(rows)))
            columns[0] = roots[rows]
            np.multiply(self.values[rows].T, columns[0], out=columns[1:])
            ends = np.cumsum([*map(len, members[groups])])[:-1]
            squares = [part @ part.T for part in np.split(columns, ends, axis=1)]
            products[groups] = np.array(squares)[:, left, right]

        hands = row_blocks(-(-len(members) // RUN), RUN * max(len(members[0]), p) * p)
        threaded_map(add_up, [slice(RUN * h.start, RUN * h.stop) for h in hands])
        return products

    def _fits_from_products(
        self, products: Matrix, count: int, rng: np.random.Generator
    ) -> Fits:
        """One matrix product gives the covariances of a whole batch of resamples."""
        p, k = self.values.shape[1], self.k
        sums = draw_counts(len(products), count, rng).astype(float) @ products
        place = np.zeros((p + 1, p + 1), dtype=np.intp)
        place[np.triu_indices(p + 1)] = np.arange(sums.shape[1])
        averages = sums / sums[:, :1]
        means = averages[:, 1 : p + 1]
        S = averages.take(np.maximum(place, place.T)[1:, 1:], axis=1)
        S -= means[:, :, None] * means[:, None, :]
        variances = np.einsum("bii->bi", S)
        varies = variances > 1e-12 * means**2  # a resample can make a column constant
        factors = self._rescaling(means, variances * varies)
        S *= factors[:, :, None] * factors[:, None, :]
        values, vectors = np.linalg.eigh(S)
        top = slice(-1, -k - 1, -1)
        return values[:, top].clip(0), np.einsum("bii->b", S), vectors[:, :, top]

    def _fits_in_span(
        self,
        basis: Matrix,
        draw_of_row: Positions,
        count: int,
        rng: np.random.Generator,
    ) -> Fits:
        """Every resample of a wide table lies in the space that its rows span."""
        variances, totals, directions = self._fits_from_rows(draw_of_row, count, rng)
        return variances, totals, basis @ directions

    def _fits_from_rows(
        self, draw_of_row: Positions, count: int, rng: np.random.Generator
    ) -> Fits:
        counts = draw_counts(self.n_draws, count, rng)[:, draw_of_row]
        fits = zip(*map(self._weighted_fit, counts * self.weights), strict=True)
        variances, totals, directions = map(np.array, fits)
        return variances, totals, directions

    def _weighted_fit(self, weights: Vector) -> tuple[Vector, float, Matrix]:
        """Fit a resample's distinct rows, weighted by how often they were drawn."""
        drawn = np.flatnonzero(weights)
        weights = weights[drawn] / weights.sum()
        rows, origin = self._dense[drawn], self._dense[drawn[0]]
        rows -= origin  # so that a constant column becomes exact zeros
        rows -= (shift := weights @ rows)
        rows *= np.sqrt(weights)[:, None]
        variances = np.einsum("ij,ij->j", rows, rows)
        rows *= (factors := self._rescaling(origin + shift, variances))
        parts = variances * factors**2
        if self.selection is None:
            squares, W = leading_components(rows, self.k)
            return squares, parts.sum(), W
        chosen = self.selection.among(variances)
        squares, W = leading_components(rows[:, chosen], self.k)
        # The first choice of columns gets weights from its covariance with the scores.
        W = rows[:, self.selection.chosen].T @ (rows[:, chosen] @ W)
        lengths = np.linalg.norm(W, axis=0)
        return squares, parts[chosen].sum(), W / np.where(lengths > 0, lengths, 1)

    def _rescaling(self, means: Matrix, variances: Matrix) -> Matrix:
        """What to multiply a resample's columns by: 0 for one that is constant."""
        if self.scale:
            squares = variances
        elif self.groups is None:
            squares = np.ones_like(variances)
        else:  # a number keeps its variance, and an indicator follows its frequency
            absent, mean, variance = self._moments
            indicator = np.bincount(self.groups)[self.groups] > 1
            now = np.where(indicator, means - absent, variances)
            before = np.where(indicator, mean - absent, variance)
            squares = now / np.where(before > 0, before, 1)
        varies = (variances > 0) & (squares > 0)
        return varies / np.sqrt(np.where(varies, squares, 1))

    @cached_property
    def _dense(self) -> Matrix:
        return np.ascontiguousarray(self.values[:])  # resamples take whole rows

    @cached_property
    def _moments(self) -> tuple[Vector, Vector, Vector]:
        mean = self.weights @ self._dense
        return self._dense.min(axis=0), mean, self.weights @ (self._dense - mean) ** 2


def independent_draws(n: int, p: int) -> int:
    """How many draws make a resample of independent rows.

    A long table is dealt at random into groups, and whole groups are resampled.
    A PCA depends only on sums over rows, and those sums vary just as much.
    """
    draws = min(MOST_DRAWS, _room_for_products(p)) // RUN * RUN
    return draws if n > MOST_DRAWS and draws >= FEWEST_DRAWS else n


def random_groups(n: int, count: int, rng: np.random.Generator) -> list[Positions]:
    """Deal rows into groups, each of which is a random sample of the table.

    Neighbours lie together in memory, so a few groups that are read together share
    runs of rows. Each takes one row of a run: however the table is sorted, no group
    gets like rows by it.
    """
    runs = rng.permutation(-(-n // RUN))[:, None] * RUN + np.arange(RUN)
    hands = np.array_split(rng.permuted(runs, axis=1), count // RUN)
    return [group[group < n] for hand in hands for group in hand.T]


def draw_counts(n: int, resamples: int, rng: np.random.Generator) -> Positions:
    """How often each of n rows turns up in n draws with replacement, per resample."""
    draws = rng.integers(n, size=(resamples, n)) + n * np.arange(resamples)[:, None]
    return np.bincount(draws.ravel(), minlength=resamples * n).reshape(resamples, n)


def _room_for_products(p: int) -> int:
    return PRODUCT_CELLS // ((p + 1) * (p + 2) // 2)
