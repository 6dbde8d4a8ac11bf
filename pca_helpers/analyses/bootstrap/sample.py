"""The sample itself: its own PCA, and the way in which it is to be resampled."""

from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass, replace
from math import prod
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ...numerics.lazy import AnyRows
from ...pca import PCA
from ...solvers import RESOLUTION, DenseCentered, centered_table
from ...steps import Matrix, Vector
from ...tables.arguments import check_component_count, require_count, require_rank
from ...tables.labels import TableLike, row_weights
from ..imputation import Imputation
from ..row_order import Rows, is_serial
from ..variables import variable_groups
from . import ties
from .blocks import block_count, has_spells
from .resampling import Resampler, Selection, independent_draws

IMPUTATIONS, FEWEST_IMPUTATIONS, IMPUTED_CELLS = 20, 5, 2**24


@dataclass(frozen=True, eq=False)
class OriginalSample:
    """It has one component more than was asked for, which the last may swap with."""

    W: Matrix
    variances: Vector
    shares: Vector
    columns: pd.Index
    into_scores: Matrix  # in units of PC1's spread, so that fourth powers stay in range
    resampler: Resampler
    centered: DenseCentered
    imputation: Imputation | None
    given_weights: Vector | None

    @classmethod
    def of(
        cls,
        X: TableLike,
        k: int,
        scale: bool,
        rows: Rows,
        sample_weight: ArrayLike | None,
        variables: Collection[Hashable] | None,
        top: int | None,
    ) -> Self:
        """Check the arguments of `bootstrap` that describe the table, and fit it."""
        imputation = X if isinstance(X, Imputation) else None
        X = imputation.filled if imputation else X
        table, centered = centered_table(X, scale, min_rows=3)
        given = row_weights(sample_weight, X)
        values = _used(centered.rows, given)
        columns, units = table.columns, centered.scale
        groups, selection = variable_groups(variables, len(columns)), None
        if top is not None:
            require_count("top", top, 1)
            if imputation or groups is not None:
                raise ValueError(
                    "top cannot choose among imputed or indicator columns."
                )
            candidates, selection = Selection.of(centered, top)
            chosen = candidates[selection.chosen]
            values, X = values[:, candidates], table.values[:, chosen]
            columns, units = columns[chosen], units[chosen]
        n, p = values.shape
        check_component_count(k, (n, len(columns)))
        wanted = min(k + 1, n - 1, len(columns))
        if imputation:
            pca = imputation.pca(wanted, given, scale=scale)
        else:
            pca = PCA(wanted, scale=scale).fit(X, sample_weight=given)
        require_rank(pca.explained_variance_, k)
        real = pca.explained_variance_ > 0
        W, variances = pca.components_[real].T, pca.explained_variance_[real]
        into_scores = W * (units / pca.scale_ / np.sqrt(variances[0]))[:, None]

        # An interval needs three digits, where a fit needs ten.
        may_square = variances[k - 1] > RESOLUTION**2 * variances[0]
        draws = independent_draws(n, p) if may_square else n
        analysed = _analysed(values, selection)
        if serial := is_serial(analysed, rows) or (
            rows == "auto" and has_spells(analysed, into_scores)
        ):
            draws = min(draws, block_count(analysed @ into_scores))
        weights = np.full(n, 1 / n) if given is None else given[given > 0]
        resampler = Resampler(
            values,
            W.shape[1],
            scale,
            weights,
            groups,
            selection,
            serial,
            draws,
            may_square,
        )
        shares = pca.explained_variance_ratio_[real]
        return cls(
            W,
            variances,
            shares,
            columns,
            into_scores,
            resampler,
            centered,
            imputation,
            given,
        )

    def versions(
        self, n_resamples: int, rng: np.random.Generator
    ) -> Iterator[tuple[Resampler, int]]:
        """The table, or each of its imputations, and how often to resample it."""
        if not self.imputation:
            yield self.resampler, n_resamples
            return
        count = max(
            IMPUTED_CELLS // prod(self.resampler.values.shape), FEWEST_IMPUTATIONS
        )
        parts = np.array_split(range(n_resamples), min(count, IMPUTATIONS, n_resamples))
        tables = self.imputation.draws(len(parts), rng, self.given_weights)
        for part, table in zip(parts, tables, strict=True):
            values = np.asarray(table) - self.centered.mean
            values /= self.centered.scale
            values[:, self.centered.constant] = 0
            yield (
                replace(self.resampler, values=_used(values, self.given_weights)),
                len(part),
            )

    def scores(self, version: Resampler) -> Matrix:
        """Those of one version of the table, along the sample's own directions."""
        return _analysed(version.values, version.selection) @ self.into_scores

    def near_ties(self, scores: list[Matrix]) -> ties.Ties:
        """The ties, given each version's scores."""
        rows, first = self.resampler, self.variances[0]
        noise = np.zeros(2)
        if self.given_weights is None:
            noise = ties.noise_band(_analysed(rows.values, rows.selection))
        n_blocks = rows.n_draws if rows.serial else None
        return ties.near_ties(
            scores, self.variances / first, noise / first, rows.weights, n_blocks
        )


def _used(rows: AnyRows, weights: Vector | None) -> AnyRows:
    return rows if weights is None or weights.all() else rows[np.flatnonzero(weights)]


def _analysed(values: AnyRows, selection: Selection | None) -> AnyRows:
    return values[:, selection.chosen] if selection else values
