"""Which label goes with which component, and whether chance could explain it."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import special

from .. import wording
from ..names import component_names
from ..numerics.rounding import column_norms, divisors
from ..numerics.threads import threaded_map
from ..steps import Matrix, Vector
from ..tables.categories import category_columns
from ..tables.inputs import as_table
from ..tables.labels import align_rows, as_pandas, is_numbering, row_weights
from .results import Result

SHUFFLES = 999
MOST_SHUFFLED_ROWS = 2000


@dataclass(frozen=True, repr=False, eq=False)
class Association(Result):
    """Tables with a line per label and a column per component.

    A label that is constant, or has a category for each row, gets NaN.

    Attributes
    ----------
    r_squared : DataFrame
        The fraction of the component's variance that the label explains: a squared
        correlation for a number, and η² for categories.
    p_values : DataFrame
        Adjusted for all the tests in the table, so compare them with 0.05 as they are.
    kinds : Series
        How each label was read: "number" or "category".

    Examples
    --------
    >>> import pca_helpers as ph
    >>> iris = ph.datasets.load_iris()
    >>> ph.associate(ph.PCA(2).fit_transform(iris.data), iris.labels).kinds.to_dict()
    {'species': 'category'}
    """

    r_squared: pd.DataFrame
    p_values: pd.DataFrame
    kinds: pd.Series

    def headline(self) -> str:
        return "R² of each label with each component"

    def scaling(self) -> str:
        tests = wording.count(int(self.p_values.count().sum()), "test")
        return f"* marks p < 0.05, allowing for {tests}"

    def table(self) -> pd.DataFrame:
        """R² as text, with a star where p is under 0.05, and how each label was read.

        Returns
        -------
        DataFrame
            A line per label.
        """
        text = self.r_squared.map("{:.2f}".format).where(self.r_squared.notna(), "")
        starred = text.mask(self.p_values < 0.05, text.map("{}*".format))
        return starred.assign(**{"read as": self.kinds})


def associate(
    scores: ArrayLike,
    labels: ArrayLike,
    *,
    categories: Iterable[Hashable] | None = None,
    sample_weight: ArrayLike | None = None,
    random_state: int | None = 0,
) -> Association:
    """How much of each component each label explains, with adjusted p-values.

    The rows must be independent, and the labels must have had no part in choosing or
    preparing the columns.

    Parameters
    ----------
    scores : DataFrame or array
        A row per case and a column per component.
    labels : DataFrame, Series or array
        What else is known of the rows, matched by row label where both have them.
        Numbers and dates are fitted by a line, and anything else by its groups' means.
        A gap leaves that row out of that label's tests.
    categories : list of names, optional
        Labels whose numbers are only codes, such as batches 4, 6 and 7.
    sample_weight : Series or array, optional
        The row weights of a weighted PCA.
    random_state : int, default 0
        The seed of the shuffles.

    Returns
    -------
    Association
        R² and p for every pair of a label and a component.

    Notes
    -----
    Each p-value is that of the F test, with Holm's adjustment. The F test assumes
    normal scores, and one stray case in a small group can fool it. So p is raised, if
    need be, to the share of shuffled labels whose best test does strictly better
    (Westfall and Young's minP). Past 2,000 rows, the F test of normal scores (van der
    Waerden's test) takes the place of the shuffles.

    A split that no shuffle can beat keeps the F test's p, however few the cases. So if
    eight cases fall into two clear fours for another reason, beware: one unrelated
    label of four against four in 35 will match them.

    Examples
    --------
    >>> import pca_helpers as ph
    >>> iris = ph.datasets.load_iris()
    >>> found = ph.associate(ph.PCA(2).fit_transform(iris.data), iris.labels)
    >>> found.r_squared.round(2)
              PC1   PC2
    species  0.93  0.14
    """
    values = as_pandas(scores)
    table = as_table(
        pd.DataFrame(values) if np.ndim(values) == 1 else values, min_rows=3
    )
    aligned = align_rows(labels, scores, "labels")
    if isinstance(aligned, pd.Series):
        aligned = aligned.to_frame("label" if aligned.name is None else aligned.name)
    weights = row_weights(sample_weight, scores)
    weights = np.ones(len(aligned)) if weights is None else weights
    is_category = category_columns(aligned, categories)
    tests = [
        _Test.of(label, grouped, weights)
        for (_, label), grouped in zip(aligned.items(), is_category, strict=True)
    ]
    explained = np.full((len(tests), len(table.columns)), np.nan)
    p_values = explained.copy()
    if possible := {i: test for i, test in enumerate(tests) if test}:
        found = _run([*possible.values()], table.values, random_state)
        explained[[*possible]], p_values[[*possible]] = found
    names = table.columns.tolist()
    names = component_names(len(names)) if is_numbering(table.columns) else names
    return Association(
        pd.DataFrame(explained, aligned.columns, names),
        pd.DataFrame(p_values, aligned.columns, names),
        pd.Series(np.where(is_category, "category", "number"), aligned.columns),
    )


def holm(p_values: Vector) -> Vector:
    """Multiply the smallest of m p-values by m, the next by m - 1, and so on."""
    order = np.argsort(p_values)
    multiplied = p_values[order] * np.arange(len(order), 0, -1)
    return np.minimum(np.maximum.accumulate(multiplied), 1)[np.argsort(order)]


@dataclass(frozen=True)
class _Test:
    """One label, on the rows where it is known. Scores have a row per component."""

    label: NDArray[np.number]  # group codes from 0, or floats
    groups: int  # 0 for a number
    weights: Vector
    known: NDArray[np.bool_] | slice

    @staticmethod
    def of(label: pd.Series, is_category: bool, weights: Vector) -> _Test | None:
        label = label if weights.all() else label.where(weights > 0)
        if label.dtype.kind in "mM" and not is_category:
            label = (label - label.min()) / pd.Timedelta(days=1)
        if is_category:
            values, levels = pd.factorize(label)
            known, groups = values >= 0, len(levels)
        else:
            values = as_table(label.to_frame(), allow_missing=True).values[:, 0]
            known, groups = ~np.isnan(values), 0
        rows = slice(None) if known.all() else known
        values, weights = values[rows], weights[rows]
        if len(values) < max(3, groups + 1) or values.min() == values.max():
            return None
        return _Test(values, groups, weights / weights.sum(), rows)

    @cached_property
    def _roots(self) -> Vector:
        return np.sqrt(self.weights)

    def r_squared(self, scores: Matrix, labels: NDArray[np.number]) -> Matrix:
        """R² of each component, for each row of `labels`: an order of the label."""
        w, count, scores = self.weights, len(labels), scores[:, self.known]
        weighted = scores - scores[:, :1]  # exact zeros for a constant column
        weighted -= (weighted @ w)[:, None]
        weighted *= self._roots
        weighted /= divisors(column_norms(weighted.T), True)[:, None]
        weighted *= self._roots
        if not self.groups:
            x = labels - (labels @ w)[:, None]
            x = x / np.abs(x).max()
            return np.minimum((x @ weighted.T) ** 2 / (x**2 @ w)[:, None], 1)
        cells = (labels + self.groups * np.arange(count)[:, None]).ravel()
        sizes, *sums = (
            np.bincount(cells, np.tile(line, count)).reshape(count, -1)
            for line in (w, *weighted)
        )
        return np.minimum(np.sum(np.square(sums) / sizes, axis=2).T, 1)

    def p_values(self, r_squared: Matrix) -> Matrix:
        """The F test. Unequal weights count as fewer rows (Kish's effective size)."""
        fitted = max(self.groups - 1, 1)
        left = max(1 / float(self.weights @ self.weights) - 1 - fitted, 1e-9)
        return special.betainc(left / 2, fitted / 2, 1 - r_squared)

    def best_of_shuffles(self, scores: Matrix, rng: np.random.Generator) -> Vector:
        shuffled = rng.permuted(np.tile(self.label, (SHUFFLES, 1)), axis=1)
        return self.p_values(self.r_squared(scores, shuffled).max(axis=1))


def _run(
    tests: list[_Test], scores: Matrix, random_state: int | None
) -> tuple[Matrix, Matrix]:
    """R² and adjusted p, a line per test."""

    def f_tests(lines: Matrix) -> Matrix:
        explained = [test.r_squared(lines, test.label[None])[0] for test in tests]
        return np.array(
            [explained, [*map(_Test.p_values, tests, explained, strict=True)]]
        )

    def with_normal_scores(line: Vector) -> Matrix:
        explained, p = f_tests(np.array([line, _normal_scores(line)]))
        return np.array([explained[:, 0], p.max(axis=1)])

    lines = np.ascontiguousarray(scores.T)
    if len(scores) <= MOST_SHUFFLED_ROWS:
        explained, p = f_tests(lines)
        rng = np.random.default_rng(random_state)
        best = np.min([test.best_of_shuffles(lines, rng) for test in tests], axis=0)
        floor = np.searchsorted(np.sort(best), p * (1 - 1e-6)) / SHUFFLES
    else:
        explained, p = np.dstack(threaded_map(with_normal_scores, lines))
        floor = np.zeros_like(p)
    return explained, np.maximum(holm(p.ravel()).reshape(p.shape), floor)


def _normal_scores(values: Vector) -> Vector:
    """The normal quantile of each value's rank. Ties share their mean rank."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return special.ndtri((counts.cumsum() - counts / 2) / len(values))[which]
