import tracemalloc
from functools import partial
from itertools import permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import pca_helpers as ph
from benchmarks.simulations.coverage import (
    coverage,
    prepared_coverage,
    small_group_tie_rate,
    tie_rate,
)
from benchmarks.simulations.populations import Population, indicators
from pca_helpers import progress
from pca_helpers.analyses.bootstrap import resampling
from pca_helpers.analyses.bootstrap.result import align
from tests.analyses.tables import real, signed_like, two_factors


@pytest.mark.parametrize("scale", [False, True])
def test_95_percent_intervals_cover_the_truth(scale):
    for covered in coverage(500, scale=scale, tables=200, n_resamples=99):
        assert 0.92 <= covered <= 0.97


def test_near_ties_are_reported_and_clear_gaps_are_not():
    rate = partial(tie_rate, 500, tables=15)
    assert rate((12, 3, 3, 1)) >= 0.9
    assert rate((12, 6, 3, 1)) == 0


@pytest.mark.parametrize("per_group", [3, 4])
def test_ties_are_calibrated_for_small_groups(per_group):
    rate = partial(small_group_tie_rate, per_group, tables=10, p=200)
    assert rate([5]) == 0
    assert rate([0]) == rate([5, 5]) == 1


@pytest.mark.parametrize("per_group", [3, 4])
def test_standardising_does_not_tie_a_clean_split_to_noise(per_group):
    tables = np.random.default_rng(0).normal(size=(20, 2 * per_group, 300))
    tables[:, :per_group, :60] += 3
    found = [ph.bootstrap(X, 2, True, n_resamples=19).stable["PC1"] for X in tables]
    assert np.mean(found) >= 0.8


def test_ties_are_not_chained():
    raw = np.random.default_rng(0).normal(size=(400, 5))
    X = np.linalg.qr(raw - raw.mean(axis=0)).Q * np.sqrt([9, 1.44, 1.2, 1, 0.1])
    result = ph.bootstrap(X, 5, n_resamples=19)
    assert result.near_ties == ((2, 3), (3, 4))
    assert result.stable.tolist() == [True, False, False, False, True]
    assert_allclose(result.effective_columns, 1)


@pytest.mark.parametrize("preparation", ["row weights", "top half", "categories"])
def test_intervals_allow_for_each_preparation(preparation):
    assert prepared_coverage(preparation, tables=15) >= 0.85


def test_rotated_loadings_are_sure_where_tied_components_are_not():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 2)).repeat(3, axis=1) + 0.6 * rng.normal(size=(300, 6))
    result = ph.bootstrap(X, 2, True, n_resamples=99)
    loadings, low, high = result.loading_intervals(lambda L: ph.varimax(L).loadings)
    assert_allclose(loadings.abs().max(axis=1), 0.9, atol=0.04)
    _, plain_low, plain_high = result.loading_intervals()
    assert (high - low).max(axis=None) < 0.2 < (plain_high - plain_low).max(axis=None)


@pytest.mark.parametrize("n", [60, 14])
def test_a_resample_repeats_the_scaling_of_categories(n, monkeypatch):
    X = indicators(two_factors(n, 5))
    counts = 1 + resampling.draw_counts(n, 1, np.random.default_rng(3))
    monkeypatch.setattr(resampling, "draw_counts", lambda n, m, _: counts.repeat(m, 0))
    result = ph.bootstrap(X, 1, variables=np.arange(5).repeat(3), n_resamples=19)
    ones = (X > 0).repeat(counts[0], axis=0)
    shares = PCA().fit(ones / np.sqrt(ones.mean(axis=0))).explained_variance_ratio_
    assert_allclose(result.resampled_shares, shares[0])


def test_tied_components_wander_inside_a_stable_plane():
    rng = np.random.default_rng(0)
    X = Population.with_variances((20, 4, 4, 0.5, 0.2), rng).draw(500, rng)
    result = ph.bootstrap(X, 3, n_resamples=200)
    assert result.near_ties == ((2, 3),)
    assert result.subspace_angle([2, 3]) < 6 < 20 < result.angles["PC2"]
    assert ph.bootstrap(X, 2, n_resamples=200).near_ties == ((2, 3),)


@pytest.mark.parametrize("shape", [(40, 5), (12, 40), (12, 12)])
@pytest.mark.parametrize("scale", [False, True])
def test_every_route_gives_scikit_learns_fit_of_the_resample(shape, scale, monkeypatch):
    X = two_factors(*shape)
    counts = resampling.draw_counts(len(X), 1, np.random.default_rng(3))
    monkeypatch.setattr(resampling, "draw_counts", lambda n, m, _: counts.repeat(m, 0))
    result = ph.bootstrap(X, 2, scale, n_resamples=20)
    rows = StandardScaler(with_std=scale).fit_transform(X.repeat(counts[0], axis=0))
    expected = PCA(svd_solver="full").fit(rows)
    found = result.resampled_weights[-1]
    match = np.abs(expected.components_ @ found).argmax(axis=0)
    W = expected.components_[match].T
    assert_allclose(signed_like(found, W), W, atol=1e-9)
    assert_allclose(
        result.resampled_shares[-1], expected.explained_variance_ratio_[match]
    )


def test_intervals_hold_the_stated_part_of_the_resamples():
    result = ph.bootstrap(real("iris"), 2, True, n_resamples=399, confidence=0.9)
    distances = np.abs(result.resampled_weights - result.weights.to_numpy())
    margin = np.sort(distances, axis=0)[359]
    assert_allclose(result.weights_low, result.weights - margin)
    assert result.weights_high.index.equals(real("iris").columns)


def test_resampling_groups_of_rows_matches_andersons_formula():
    n, variances = 12_000, np.array([4.0, 2.0, 1.0])
    X = np.random.default_rng(0).normal(size=(n, 3)) * np.sqrt(variances)
    result = ph.bootstrap(X, 1)
    assert result.rows_per_draw > 1
    errors = np.sqrt(4 * variances[1:] / n) / (4 - variances[1:])
    margins = (result.weights_high - result.weights)["PC1"][1:]
    assert_allclose(margins, 1.96 * errors, rtol=0.12)


def test_align_undoes_swaps_and_flips():
    W = np.linalg.qr(two_factors(6, 3))[0]
    aligned, order = align((W[:, [2, 0, 1]] * [1, -1, -1])[None], W)
    assert_allclose(aligned[0], W)
    assert order.tolist() == [[1, 2, 0]]


def test_a_seed_gives_one_answer_on_any_number_of_threads():
    def lows(threads, seed):
        with threadpool_limits(threads):
            return ph.bootstrap(two_factors(), 2, random_state=seed).weights_low

    assert_allclose(lows(1, 0), lows(2, 0))
    assert not np.allclose(lows(1, 0), lows(1, 1))


def test_memory_does_not_hold_every_resample(monkeypatch):
    monkeypatch.setattr(
        "pca_helpers.analyses.bootstrap.intervals.MOST_KEPT_WEIGHTS", 1000
    )
    X = two_factors(8, 1000)
    tracemalloc.start()
    with threadpool_limits(1):
        ph.bootstrap(X, 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.5 * 1000 * 2 * X[0].nbytes


@pytest.mark.parametrize(
    ("title", "analyze"),
    [
        ("Bootstrap", partial(ph.bootstrap, n_components=1, n_resamples=50)),
        ("Parallel analysis", ph.parallel_analysis),
        ("Cross-validation", ph.cross_validate_components),
    ],
)
def test_only_a_long_run_shows_progress(title, analyze, monkeypatch, capsys):
    monkeypatch.setattr(progress, "tqdm", partial(progress.tqdm, disable=False))
    for quiet_seconds in (1e6, 0):
        monkeypatch.setattr(progress, "QUIET_SECONDS", quiet_seconds)
        analyze(two_factors(20, 4))
        assert (title in capsys.readouterr().err) == (quiet_seconds == 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_components": 7}, "maximum is 6"),
        ({"n_components": 3}, "rank 2"),
        ({"n_components": 1, "n_resamples": 10}, "at least 19"),
        ({"n_components": 1, "confidence": 95}, "confidence"),
    ],
)
def test_refusals_give_the_cause(options, message):
    with pytest.raises(ValueError, match=message):
        ph.bootstrap(two_factors(noise=0), **options)


def test_align_finds_the_best_of_all_orders_when_two_want_one_partner():
    resampled = np.linalg.qr(np.random.default_rng(0).normal(size=(200, 4, 4))).Q
    aligned = align(resampled, np.eye(4))[0]
    fits = [
        (resampled[:, range(4), order] ** 2).sum(1) for order in permutations(range(4))
    ]
    assert_allclose(np.einsum("bii,bii->b", aligned, aligned), np.max(fits, axis=0))
    assert (np.einsum("bii->bi", aligned) >= 0).all()
