import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist
from sklearn import decomposition
from sklearn.datasets import make_circles
from sklearn.utils.estimator_checks import check_estimator

from pca_helpers import PCA, KernelPCA, datasets, steps
from pca_helpers.analyses import kernel_steps
from pca_helpers.analyses.kernel.features import FourierFeatures

# R 4.2.2, kernlab 0.9.32: kpca(iris, kernel = "rbfdot", kpar = list(sigma = gamma)).
# Each line has gamma, three of eig(), and two rows of rotated().
KERNLAB = [
    (
        0.1,
        [0.301173560213852, 0.0803817819658642, 0.0177931293496955],
        [
            [-9.43672809678751, -1.18828216209001, 0.853242384505475],
            [-9.31475684796858, -0.832537792750558, -1.49968419067225],
        ],
    ),
    (
        1,
        [0.217546749657596, 0.122215126568185, 0.0780596715195662],
        [
            [-9.33539849633066, -0.297264059844159, -1.48157749097932],
            [-8.40169262613748, -0.26015783317016, -1.32459906917502],
        ],
    ),
]
ROUTES = [
    {},
    {"kernel": "poly"},
    {"kernel": "linear"},
    {"approximation": "nystrom", "n_features": 30},
    {"approximation": "nystrom", "n_features": 30, "kernel": "poly"},
    {"approximation": "fourier", "n_features": 31},
]


def table(n=100, p=4, seed=0):
    rng = np.random.default_rng(seed)
    return rng.standard_normal((n, p)) @ rng.standard_normal((p, p))


B = table()


def assert_same_but_for_signs(found, expected, atol=1e-8):
    assert_allclose(found * np.sign((found * expected).sum(0)), expected, 0, atol)


def round_trip(model, X):
    return model.inverse_transform(model.fit_transform(X))


@pytest.mark.parametrize(("gamma", "eigenvalues", "rotated"), KERNLAB)
def test_agrees_with_kernlab(gamma, eigenvalues, rotated):
    model = KernelPCA(3, gamma=gamma)
    scores = model.fit_transform(datasets.load_iris().data)
    assert_allclose(model.eigenvalues_ / 150, eigenvalues, rtol=1e-8)
    assert_same_but_for_signs(scores[:2] * np.sqrt(150), np.array(rotated))


@pytest.mark.parametrize("n", [100, 701, 2201])  # LAPACK, Lanczos, and uneven tiles
@pytest.mark.parametrize(
    "options",
    [
        {"kernel": "rbf", "gamma": 0.2},
        {"kernel": "rbf", "gamma": 1e-4},
        {"kernel": "poly", "gamma": 0.1, "degree": 3},
        {"kernel": "poly", "gamma": 0.1, "degree": 2, "coef0": 0},
    ],
)
def test_agrees_with_scikit_learn(n, options):
    X, new = np.split(table(n + 20), [n])
    ours = KernelPCA(7, **options)
    peer = decomposition.KernelPCA(7, eigen_solver="dense", **options)
    assert_allclose(ours.fit_transform(X), peer.fit_transform(X), 0, 1e-8)
    assert_allclose(ours.eigenvalues_, peer.eigenvalues_, rtol=1e-8)
    assert_allclose(ours.transform(new), peer.transform(new), 0, 1e-8)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(8, 60), st.integers(2, 6), st.floats(0.01, 0.5), st.integers(0, 99))
def test_agrees_with_the_textbook_steps_in_any_row_order(n, p, gamma, seed):
    X = table(n, p, seed) / p
    K = kernel_steps.rbf_kernel(X, X, gamma)
    model = KernelPCA(2, gamma=gamma)
    scores = model.fit_transform(X[::-1])[::-1]
    assert_allclose(scores, kernel_steps.kernel_scores(K, 2), 0, 1e-8)
    assert_allclose(model.explained_variance_, scores.var(axis=0, ddof=1))
    total = kernel_steps.center_kernel(K).trace()
    assert_allclose(model.explained_variance_ratio_, model.eigenvalues_ / total)


def test_centring_the_kernel_centres_the_features():
    centered = steps.center(B + 3)
    K = kernel_steps.center_kernel((B + 3) @ (B + 3).T)
    assert_allclose(K, centered @ centered.T, 0, 1e-11)


def test_the_linear_kernel_is_pca():
    expected = PCA(3).fit_transform(B)
    assert_allclose(KernelPCA(3, kernel="linear").fit_transform(B), expected)
    first_degree = KernelPCA(3, kernel="poly", degree=1, gamma=1)
    assert_same_but_for_signs(first_degree.fit_transform(B), expected)
    assert_allclose(round_trip(first_degree, B), round_trip(PCA(3), B), 0, 1e-4)


def test_the_first_component_separates_two_circles():
    X, inner = make_circles(200, noise=0.04, factor=0.3, random_state=0)
    first = KernelPCA(1, gamma=5).fit_transform(X)[:, 0]
    assert abs(np.corrcoef(first > 0, inner)[0, 1]) > 0.97


@pytest.mark.parametrize("options", ROUTES[:4] + ROUTES[5:])
def test_is_a_scikit_learn_estimator(options):
    check_estimator(KernelPCA(**options), on_skip=None)


@pytest.mark.parametrize("options", ROUTES)
def test_transform_repeats_the_fit_and_matches_columns_by_name(options):
    frame = pd.DataFrame(B.copy(), columns=list("abcd"))
    model = KernelPCA(3, **options)
    scores = model.fit_transform(frame)
    assert_array_equal(frame, B)
    assert_allclose(model.transform(frame[list("dcba")]), scores, 0, 1e-9)
    assert_array_equal(KernelPCA(3, **options).fit_transform(frame), scores)
    assert list(model.get_feature_names_out()) == ["PC1", "PC2", "PC3"]


@pytest.mark.parametrize("size", [1000, 1e200, 1e-200])
@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_the_default_width_follows_the_data(kernel, size):
    model = KernelPCA(3, kernel=kernel)
    assert_allclose(model.fit_transform(B * size), model.fit_transform(B), 0, 1e-9)


def test_the_default_width_is_the_median_distance_between_distinct_rows():
    expected = 0.5 / np.median(pdist(B, "sqeuclidean"))
    assert KernelPCA().fit(B).gamma_ == pytest.approx(expected)
    nearly_all_equal = np.zeros((20_000, 2))
    nearly_all_equal[7] = 3, 4
    model = KernelPCA(1, approximation="fourier", n_features=10).fit(nearly_all_equal)
    assert model.gamma_ == pytest.approx(0.5 / 25)


@pytest.mark.parametrize("approximation", [None, "nystrom", "fourier"])
def test_a_large_offset_changes_nothing(approximation):
    model = KernelPCA(3, approximation=approximation, n_features=50)
    assert_allclose(model.fit(B + 1e8).eigenvalues_, model.fit(B).eigenvalues_, 1e-6)


def test_clusters_far_apart_keep_their_inner_distances():
    X = np.vstack([B, B[:60] + 1e8])
    expected = kernel_steps.kernel_scores(kernel_steps.rbf_kernel(X, X, 0.2), 4)
    assert_allclose(KernelPCA(4, gamma=0.2).fit_transform(X), expected, 0, 1e-8)


@pytest.mark.parametrize("gamma", [30, 1e6])
def test_a_kernel_near_the_identity_has_the_right_eigenvalues(gamma):
    X = table(660, 8)
    K = kernel_steps.center_kernel(kernel_steps.rbf_kernel(X, X, gamma))
    found = KernelPCA(3, gamma=gamma).fit(X).eigenvalues_
    assert_allclose(found, np.linalg.eigvalsh(K)[:-4:-1], rtol=1e-8)


@pytest.mark.parametrize("approximation", [None, "nystrom", "fourier"])
def test_components_past_the_rank_are_zero(approximation):
    X = np.repeat(B[:3], 10, axis=0)
    model = KernelPCA(5, approximation=approximation, n_features=30).fit(X)
    assert_array_equal(model.eigenvalues_ > 0, [True, True, False, False, False])
    assert_array_equal(model.transform(B)[:, 2:], 0)
    assert_allclose(round_trip(model, X), X, 0, 1e-3)


@pytest.mark.parametrize("options", [ROUTES[0], ROUTES[3], ROUTES[5]])
def test_preimages_keep_the_mean(options):
    model = KernelPCA(20, **options)
    assert_allclose(round_trip(model, B + 50) - 50, round_trip(model, B), 0, 1e-3)
    assert np.mean((round_trip(model, B) - B) ** 2) < 0.02 * B.var()


@pytest.mark.parametrize("kernel", ["rbf", "poly"])
def test_preimages_find_new_rows(kernel):
    X, new = np.split(table(220, 3), [200])
    model = KernelPCA(60, kernel=kernel).fit(X)
    assert_allclose(model.inverse_transform(model.transform(new)), new, 0, 0.05)


def test_preimages_denoise_held_out_digits():
    rng = np.random.default_rng(0)
    pixels = rng.permutation(datasets.load_mnist().data.to_numpy())
    train, clean = pixels[:500], pixels[500:550]
    noisy = clean + rng.normal(0, 0.25, clean.shape)
    kernel, linear = (
        np.mean((model.inverse_transform(model.transform(noisy)) - clean) ** 2)
        for model in (KernelPCA(200).fit(train), PCA(200).fit(train))
    )
    assert kernel < linear
    assert kernel < 0.3 * 0.25**2


@pytest.mark.parametrize("gamma", [0.01, 2])  # a badly and a well conditioned map
def test_nystrom_with_every_row_is_exact(gamma):
    exact = KernelPCA(4, gamma=gamma)
    every_row = KernelPCA(4, gamma=gamma, approximation="nystrom")
    assert_allclose(every_row.fit_transform(B), exact.fit_transform(B), 0, 1e-7)
    assert_allclose(
        every_row.explained_variance_ratio_, exact.explained_variance_ratio_
    )


@pytest.mark.parametrize(("name", "bound"), [("nystrom", 1e-3), ("fourier", 0.2)])
def test_approximations_improve_with_size(name, bound):
    X = table(600)
    exact = KernelPCA(3).fit_transform(X)

    def error(size):
        found = KernelPCA(3, approximation=name, n_features=size).fit_transform(X)
        gap = found @ found.T - exact @ exact.T
        return np.linalg.norm(gap) / np.linalg.norm(exact @ exact.T)

    assert error(400) < min(bound, error(10) / 3)


def test_fast_waves_are_the_textbook_features():
    waves = FourierFeatures.draw(4, 5001, np.random.default_rng(0))
    Z = B[:20] / 4
    expected = kernel_steps.fourier_features(Z, waves.frequencies, waves.phases)
    assert_allclose(waves.evaluator()(Z), expected, 0, 1e-7)
    assert_allclose(expected @ expected.T, kernel_steps.rbf_kernel(Z, Z, 1), 0, 0.06)


@pytest.mark.parametrize("name", ["nystrom", "fourier"])
def test_approximations_never_hold_all_the_features(name):
    X = table(60_000, 3)
    tracemalloc.start()
    KernelPCA(gamma=1, approximation=name, n_features=200).fit(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(X) * 200 / 2


def test_an_exact_fit_that_cannot_fit_is_refused():
    with pytest.raises(MemoryError, match=r"2,000,000 rows.*GB.*nystrom.*fourier"):
        KernelPCA().fit(np.arange(2e6)[:, None])


@pytest.mark.parametrize(
    ("options", "X", "message"),
    [
        ({"kernel": "sigmoid"}, B, "kernel must be one of"),
        ({"kernel": "poly", "coef0": -1}, B, "positive semi-definite"),
        ({"kernel": "poly", "degree": 2.5}, B, "degree must be a whole number"),
        ({"kernel": "poly", "degree": 900}, B, "overflows"),
        ({"kernel": "poly"}, B + 1e8, "centre the columns"),
        ({"kernel": "poly", "approximation": "fourier"}, B, "needs the RBF"),
        ({"approximation": "nystroem"}, B, "approximation must be one of"),
        ({"gamma": 0}, B, "gamma must be"),
        ({"gamma": 1e-18}, B, "Raise gamma"),
        ({"gamma": 1e-18, "approximation": "nystrom"}, B, "Raise gamma"),
        ({"gamma": 1e-18, "approximation": "fourier"}, B, "Raise gamma"),
        ({"n_components": 100}, B, "maximum is 99"),
        ({"approximation": "nystrom", "n_features": 1}, B, "maximum is 1"),
        ({}, np.full((9, 2), 0.1), "constant"),
        ({}, pd.DataFrame({"a": [1, None, 2]}), "'a'.*row 1"),
    ],
)
def test_bad_input_is_refused_with_its_cause(options, X, message):
    with pytest.raises(ValueError, match=message):
        KernelPCA(**options).fit(X)


def test_scores_of_the_wrong_width_are_refused():
    with pytest.raises(ValueError, match="Expected 2 column"):
        KernelPCA().fit(B).inverse_transform(B)
