import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.utils.estimator_checks import parametrize_with_checks

import pca_helpers as ph
from benchmarks.simulations import false_alarms
from pca_helpers.analyses.outliers import limits
from pca_helpers.analyses.outliers.fingerprints import fingerprints
from pca_helpers.analyses.outliers.limits import calibrated_limit
from tests.analyses.tables import real, two_factors

WANTS_OUTLIERS = "demands outliers in clean data"


@parametrize_with_checks(
    [ph.OutlierDetector()],
    expected_failed_checks=lambda _: dict.fromkeys(
        ["check_outliers_train", "check_outliers_fit_predict"], WANTS_OUTLIERS
    ),
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("p", "k", "spectrum", "scale"),
    [
        (10, 3, "3 factors", False),
        (4, 3, "halving", True),
        (30, 9, "falling as 1/i", True),
    ],
)
def test_one_clean_row_in_a_hundred_is_flagged(p, k, spectrum, scale):
    variances = false_alarms.SPECTRA[spectrum](p)
    rates = false_alarms.alarm_rates(500, variances, k, scale=scale, tables=12)
    assert all(0.005 <= rate <= 0.02 for rate in rates.values()), rates
    assert rates["predict"] == pytest.approx(0.01, abs=0.003)


def test_real_rows_exceed_the_theory_until_the_limits_are_calibrated():
    tumours, plant = false_alarms.breast_cancer_rates(5), false_alarms.plant_rates()
    for by_theory, _, calibrated in (tumours, plant):
        assert by_theory > 0.04
        assert calibrated < 0.02
    assert tumours[1] < 0.02  # skew needs no calibration, but drift does


def test_the_plants_faults_are_detected_at_the_known_rates():
    expected = {1: 1.0, 3: 0.01, 4: 0.95, 5: 0.26, 11: 0.64, 14: 1.0}
    assert false_alarms.detection_rates() == pytest.approx(expected, abs=0.0051)


def test_fault_4_is_traced_to_the_reactors_cooling_water():
    faulty = ph.datasets.load_tennessee_eastman("fault 4").data[160:]
    parts = false_alarms.plant_detector().contributions(faulty)
    assert parts.mean().idxmax() == "control 10"


def test_distances_match_scipy_and_contributions_add_up_to_them():
    X, new = np.split(two_factors(), [80])
    detector, pca = ph.OutlierDetector(2).fit(X), PCA(2, svd_solver="full").fit(X)
    scores, inverse = pca.transform(new), np.linalg.inv(np.cov(pca.transform(X).T))
    expected = {
        "t2": cdist(scores, [[0, 0]], "mahalanobis", VI=inverse)[:, 0] ** 2,
        "q": np.sum((new - pca.inverse_transform(scores)) ** 2, axis=1),
    }
    for name, values in expected.items():
        assert_allclose(getattr(detector.check(new), name), values)
        assert_allclose(detector.contributions(new, name).sum(axis=1), values)


def test_q_finds_a_row_off_the_plane_and_t2_one_far_along_it():
    detector = ph.OutlierDetector(2).fit(X := two_factors())
    directions = np.linalg.svd(X - X.mean(axis=0))[2]
    rows = X.mean(axis=0) + [[3], [30], [0]] * directions[[5, 0, 0]]
    check = detector.check(pd.DataFrame(rows, ["off", "along", "centre"]))
    assert check.table()["over"].to_dict() == {"off": "Q", "along": "T²"}
    assert detector.predict(rows).tolist() == [-1, -1, 1]
    assert (detector.decision_function(rows) < 0).tolist() == [True, True, False]


def test_training_rows_get_their_own_limits_in_any_company():
    X = np.random.default_rng(0).normal(size=(60, 300))
    detector = ph.OutlierDetector(2)
    verdicts = detector.fit_predict(X[:30])
    assert np.mean(verdicts == -1) < 0.05
    assert detector.check(X[:30], training=False).flagged.mean() > 0.3
    copy = pickle.loads(pickle.dumps(detector))
    assert_array_equal(copy.predict(X), [*verdicts, *detector.predict(X[30:])])
    assert copy.check(X).training.tolist() == [True] * 30 + [False] * 30
    assert "for training rows" in copy.check(X).headline()


def test_calibrated_limits_hold_for_every_row():
    X = two_factors(400)
    detector = ph.OutlierDetector(2).fit(X[:200]).calibrate(X[200:])
    assert detector.check(X[:200]).limits == detector.limits_
    assert detector.limits_.q == detector.check(X[200:]).q.max()
    with pytest.raises(ValueError, match="at least 199"):
        detector.calibrate(X[300:])


def test_a_calibrated_limit_leaves_room_for_the_newcomer():
    assert calibrated_limit(np.arange(199.0, 0, -1), 0.95) == 190


def test_rows_of_small_whole_numbers_have_distinct_fingerprints():
    rows = np.indices((3,) * 9).reshape(9, -1).T - 1.0
    assert len(set(fingerprints(rows))) == len(rows)


@pytest.mark.parametrize("scale", [False, True])
def test_an_exact_plane_is_not_flagged_for_its_rounding(scale):
    X, new = np.split(two_factors(200, noise=0) + 1e6, 2)
    detector = ph.OutlierDetector(2, scale=scale).fit(X)
    assert (detector.check(new).q < detector.limits_.q).all()
    assert detector.predict([X.mean(axis=0) + 1e-3 * np.eye(6)[0]]) == -1


def test_columns_are_matched_by_name():
    detector = ph.OutlierDetector(2, scale=True).fit(X := real("usarrests"))
    assert_array_equal(detector.check(X.iloc[:, ::-1]).q, detector.check(X).q)
    with pytest.raises(ValueError, match="Murder"):
        detector.predict(X.rename(columns={"Murder": "Theft"}))


def test_contributions_keep_columns_of_two_levels():
    columns = pd.MultiIndex.from_product([["left", "right"], list("xyz")])
    X = pd.DataFrame(two_factors(), columns=columns)
    assert ph.OutlierDetector(2).fit(X).contributions(X).columns.equals(columns)


def test_refusals_give_the_cause():
    with pytest.raises(ValueError, match="at least 5 rows"):
        ph.OutlierDetector(2).fit(two_factors(4))
    with pytest.raises(ValueError, match="rank 2"):
        ph.OutlierDetector(3).fit(two_factors(noise=0))


@pytest.mark.parametrize("skew", [-2.0, -0.1, 0.0, 1e-7, 0.3, 2.8])
def test_the_limit_on_q_is_a_quantile_of_pearsons_type_three(skew):
    levels = np.array([0.05, 0.5, 0.995])
    expected = stats.pearson3.ppf(levels, skew, loc=1, scale=0.5)
    np.testing.assert_allclose(limits._quantile(levels, 0.25, skew), expected, 0, 1e-5)
