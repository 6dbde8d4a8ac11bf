"""A long table is read in runs, without a copy, and gets a short table's answers."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits

import pca_helpers as ph
from pca_helpers.analyses.bootstrap.resampling import RUN, random_groups
from pca_helpers.analyses.folds import MOST_DEALT, Folds, deal
from pca_helpers.solvers import centered_table, column_stats
from pca_helpers.tables.inputs import SharedTable

quick = settings(derandomize=True, max_examples=25, deadline=None)


def planted(n, p=12):
    """Three factors and noise, stored by column as pandas stores a table."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 3)) @ rng.normal(size=(3, p)) + rng.normal(size=(n, p))
    return np.asfortranarray(X + 100)


@quick
@given(st.integers(2, 3 * MOST_DEALT), st.integers(2, 30))
def test_each_row_is_dealt_to_one_fold_of_about_equal_size(n, n_folds):
    folds = deal(n, n_folds, np.random.default_rng(0))
    assert_array_equal(np.sort(np.concatenate(folds)), np.arange(n))
    sizes = [*map(len, folds)]
    assert max(sizes) - min(sizes) <= max(1, 0.1 * min(sizes))


def test_the_folds_of_a_sorted_table_are_alike():
    n = 10 * MOST_DEALT
    means = [rows.mean() for rows in deal(n, 10, np.random.default_rng(0))]
    of_a_random_tenth = np.arange(n).std() / np.sqrt(n / 10)
    assert np.std(means) < of_a_random_tenth


@quick
@given(st.integers(1, 50), st.integers(1, 5000))
def test_each_row_is_in_one_group(hands, more):
    n = RUN * hands + more
    groups = random_groups(n, RUN * hands, np.random.default_rng(0))
    assert len(groups) == RUN * hands
    assert_array_equal(np.sort(np.concatenate(groups)), np.arange(n))


@pytest.mark.parametrize("period", [2, RUN, 10**6], ids=["pairs", "runs", "sorted"])
def test_groups_vary_as_random_samples_do_whatever_the_order(period):
    values = np.arange(200_000) % period
    groups = random_groups(len(values), 4000, np.random.default_rng(0))
    spread = np.std([values[rows].mean() for rows in groups])
    assert spread == pytest.approx(values.std() / np.sqrt(50), rel=0.1)


def test_folds_of_rows_that_are_never_stored_add_up_to_scikit_learns_fit():
    X = planted(2 * MOST_DEALT)
    whole = Folds(centered_table(X, False)[1].rows, 10, 0).whole()
    expected = PCA(svd_solver="full").fit(X).singular_values_
    assert_allclose(np.linalg.svdvals(whole), expected, rtol=1e-10)


ANALYSES = {
    "parallel": lambda X: ph.parallel_analysis(X, noise="normal").n_components == 3,
    "validation": lambda X: ph.cross_validate_components(X).n_components == 3,
    "bootstrap": lambda X: not ph.bootstrap(X, 3, n_resamples=20).near_ties,
    "detector": lambda X: not len(ph.OutlierDetector(3).fit(X).set_aside_),
}


@pytest.mark.parametrize("name", ANALYSES)
def test_no_analysis_copies_a_long_table(name):
    X = planted(400_000, 30)
    ANALYSES[name](X[:100])  # imports take memory too
    tracemalloc.start()
    with threadpool_limits(1):
        assert ANALYSES[name](X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.8 * X.nbytes


@pytest.mark.parametrize("gaps", [0, 0.05])
def test_gross_outliers_are_found_anywhere_in_long_ratings_on_any_threads(gaps):
    X, wrong = planted(30_000).round(), [7, 15_000, 29_999]
    X[np.random.default_rng(1).random(X.shape) < gaps] = np.nan
    X[wrong, 0] = 1000
    found = []
    for threads in (1, 2):
        with threadpool_limits(threads):
            found.append(ph.OutlierDetector(3, allow_gaps=True).fit(X))
    assert_array_equal(aside := found[0].set_aside_, found[1].set_aside_)
    # In about one table in four, a few of the furthest ordinary rows go with them.
    assert np.isin(wrong, aside).all() and len(aside) < len(X) / 1000


def test_a_shared_table_is_read_once_and_gives_the_same_fits(monkeypatch):
    plain, passes = pd.DataFrame(planted(500)), []
    settings = [(3, True), (1, False)]
    expected = [ph.PCA(k, scale=scale).fit(plain).components_ for k, scale in settings]
    shared, start = SharedTable(plain), column_stats._rough_mean
    monkeypatch.setattr(
        column_stats, "_rough_mean", lambda source: passes.append(1) or start(source)
    )
    for (k, scale), W in zip(settings, expected, strict=True):
        assert_array_equal(ph.PCA(k, scale=scale).fit(shared).components_, W)
    assert len(passes) == 1
    assert type(shared[:10]) is type(shared.copy()) is pd.DataFrame


@pytest.mark.parametrize("scale", [False, True])
def test_parallel_analysis_of_a_long_table_has_scikit_learns_variances(scale):
    X = planted(2 * MOST_DEALT) * np.geomspace(1e-2, 1e2, 12)
    truth = PCA(svd_solver="full").fit(X / X.std(axis=0, ddof=1) if scale else X)
    found = ph.parallel_analysis(X, scale, noise="normal").variances
    assert_allclose(found, truth.explained_variance_, rtol=1e-6)
