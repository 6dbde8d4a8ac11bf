"""The report's numbers match an outside answer, and its sentences a known truth."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from importlib.resources import files

import matplotlib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import decomposition

import pca_helpers as ph
from pca_helpers.reading import limits
from pca_helpers.report import analysis
from pca_helpers.report.write import figures, findings
from tests.report.tables import says, simulated

PENGUINS = files("pca_helpers.data") / "penguins" / "penguins.csv"


@pytest.fixture(scope="module")
def penguins():
    return ph.analyze(ph.read_table(PENGUINS))


def test_penguins_as_it_is(penguins):
    assert list(penguins.labels) == ["species", "island", "sex", "year"]
    assert list(penguins.analysis.source.empty_rows) == [5, 273]
    assert penguins.data.shape == (342, 4)
    from_r_prcomp = [2.75375512389317, 0.772516753855884]
    np.testing.assert_allclose(penguins.pca.explained_variance_, from_r_prcomp)
    assert says(penguins, "Unscaled, body_mass_g would dominate, with over 99%")
    assert says(penguins, "separates Gentoo (high) from Adelie (low) in species")


def test_the_component_that_tells_chinstrap_from_adelie_is_kept(penguins):
    assert penguins.n_components == 2
    assert penguins.evidence.evidence["PC2"].startswith("supported by")


def test_the_page_opens_with_the_scores_and_accounts_for_the_rows(penguins):
    page = penguins.html
    parts = ["Findings", "figure-scores", "Explore", "How many", "What was done"]
    places = [page.index(part) for part in parts]
    assert places == sorted(places)
    assert "2 with no measurements (rows 5 and 273)" in page
    assert penguins.summary["lines"] == {
        "total": 345,
        "cases": 342,
        "header": 1,
        "empty": 2,
    }
    assert "species: Chinstrap" in page


def test_pages_drawn_in_threads_are_the_same_and_leave_no_settings():
    report, before = ph.analyze(simulated(20, 3)), dict(matplotlib.rcParams)
    scree = [plot for plot in figures.plan(report) if plot.name == "scree"]
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(figures.draw, [scree] * 3)
    assert others == [first] * 2
    assert dict(matplotlib.rcParams) == before


def test_standardised_loadings_are_correlations_with_the_scores(penguins):
    expected = penguins.data.corrwith(penguins.scores["PC2"])
    np.testing.assert_allclose(penguins.loadings["PC2"], expected)


@settings(derandomize=True, max_examples=8, deadline=None)
@given(st.integers(3, 30), st.integers(2, 7), st.booleans(), st.integers(0, 99))
def test_any_small_table_matches_scikit_learn(n, p, scale, seed):
    table = simulated(n, p, seed=seed) * np.arange(1, p + 1)
    report = ph.analyze(table.assign(id=np.arange(n) * 1000), scale=scale)
    peer = decomposition.PCA(report.pca.n_components_, svd_solver="full")
    scores = peer.fit_transform(table / table.std() if scale else table)
    ours = report.scores[report.summary["components"]]
    np.testing.assert_allclose(np.abs(ours), np.abs(scores), atol=1e-8)
    shares = report.summary["explained_variance_ratio"]
    np.testing.assert_allclose(shares, peer.explained_variance_ratio_)


def test_noise_is_called_noise():
    report = ph.analyze(np.random.default_rng(0).normal(size=(60, 5)))
    assert report.n_components == 0
    assert "no structure beyond noise" in report.findings[0]
    assert set(report.evidence.evidence) == {"not supported by the evidence"}
    assert report.html.count('class="badge"') == 2


def test_simulated_components_are_counted_and_their_tie_is_named():
    report = ph.analyze(simulated(300, 6, k=2, noise=0.1))
    assert report.n_components == 2
    assert says(report, "PC1 and PC2 are nearly tied")


def test_k_overrules_the_rule_but_not_the_evidence():
    report = ph.analyze(simulated(), n_components=3)
    assert (report.n_components, report.summary["rule"]) == (3, "user")
    assert "Parallel analysis supports 1" in report.findings[0]


@pytest.mark.parametrize(("k", "message"), [(0, "1 to 4"), (5, "1 to 4"), (4, "es 3")])
def test_too_many_components(k, message):
    table = simulated(p=3)
    with pytest.raises(ValueError, match=message):
        ph.analyze(table.assign(change=table.v1 - 2 * table.v0), n_components=k)


def test_a_row_off_the_plane_but_near_its_centre_is_flagged_by_q():
    table = simulated(200, 8, k=2, noise=0.1)
    table.loc[17] = [2, -2, 0, 0, 0, 0, 0, 0]
    worst = ph.analyze(table).unusual.iloc[0]
    assert worst["name"] == "row 17"
    assert worst["T² / limit"] < 0.1 < 1 < worst["Q / limit"]
    assert "v0 high" in worst["mainly because of"]
    assert "v1 low" in worst["mainly because of"]


def test_odd_rows_that_mask_each_other_are_named():
    table = simulated(40, 12, noise=0.1)
    table.iloc[-6:, :6] += 9
    report = ph.analyze(table)
    assert sorted(report.unusual.index[:6]) == [*range(34, 40)]
    assert all(f"row {row}" in report.findings[0] for row in range(34, 40))


@pytest.mark.parametrize("seed", range(4))
def test_ordinary_rows_form_no_separate_group(seed):
    assert ph.analyze(simulated(25, 8, seed=seed)).summary["n_apart"] == 0


def test_gaps_are_filled_with_an_honest_error():
    truth = simulated(200)
    hidden = np.random.default_rng(2).random(truth.shape) < 0.1
    report = ph.analyze(truth.mask(hidden))
    errors = ((report.data - truth) / truth.std()).to_numpy()
    assert not errors[~hidden].any()
    actual = np.sqrt(np.mean(errors[hidden] ** 2))
    assert report.summary["imputation_error"] == pytest.approx(actual, rel=0.2)
    assert says(report, f"{hidden.sum()} missing cells")


def test_missing_overrules_the_guess_at_codes():
    table = simulated()
    table.loc[3, "v0"], table.loc[4, "v1"] = -999, 77
    assert abs(ph.analyze(table).data.v0[3]) < 5
    told = ph.analyze(table, missing=[77]).data
    assert told.v0[3] == -999
    assert told.v1[4] != 77


def test_new_rows_are_matched_by_name_and_leave_the_model_alone():
    table = simulated(120)
    fitted, new = table[:100], table[100:].copy()
    new.loc[105, "v2"] += 8
    new.loc[106, "v3"] = np.nan
    report = ph.analyze(fitted, new=new.iloc[:, ::-1].assign(note="x"))
    peer = decomposition.PCA(1).fit(fitted / fitted.std())
    expected = peer.transform(new.drop(106) / fitted.std())[:, 0]
    np.testing.assert_allclose(report.new.table.PC1.drop(106), expected)
    assert report.new.unusual["name"].iloc[0] == "row 105"
    assert "v2 high" in report.findings[-1]
    np.testing.assert_allclose(report.place(new.to_numpy()).Q, report.new.table.Q)
    with pytest.raises(ValueError, match="new rows: There is no column 'v5'"):
        report.place(new.drop(columns="v5"))


def test_a_spectrum_is_told_in_stretches_and_drawn_as_curves():
    rng, nm = np.random.default_rng(0), np.arange(900, 1701, 2)
    band = np.exp(-(((nm - 1200) / 60) ** 2))
    values = rng.normal(size=(20, 1)) * band + 0.001 * rng.normal(size=(20, 401))
    table = pd.DataFrame(values, columns=nm).assign(octane=rng.normal(88, 0.01, 20))
    report = ph.analyze(table, scale=False)
    # The band is at half height 60 √(ln 2) = 49.95 either side of its peak.
    assert says(report, "high where 1152 to 1248 are high")
    assert says(report, "but octane is analysed with them")
    assert "as curves" in report.html
    assert report.html.count("<tr>") < 60


@pytest.mark.parametrize("factor", [1e200, 1e-200])
def test_extreme_sizes_change_nothing_when_scaled(factor):
    assert ph.analyze(simulated() * factor).findings == ph.analyze(simulated()).findings


def test_columns_of_any_type_are_sorted():
    table = simulated(30, 2)
    report = ph.analyze(
        table.assign(
            price=[Decimal(f"{x:.2f}") for x in table.v0],
            tags=[["a"]] * 30,
            wait=pd.to_timedelta(range(30), "s"),
            ts=1_700_000_000 + np.arange(30) ** 2,
            PC1="text",
        )
    )
    assert list(report.data) == ["v0", "v1", "price"]
    assert list(report.scores)[:4] == ["wait", "ts", "PC1 (2)", "PC1"]


def test_one_direction_only_still_gives_a_report():
    column = simulated().v0
    report = ph.analyze(pd.DataFrame({"a": column, "b": 2 * column}))
    assert report.summary["explained_variance_ratio"] == pytest.approx([1])
    assert "no second component" in report.html


def test_sampling_is_declared(monkeypatch):
    monkeypatch.setattr(analysis, "MOST_SHUFFLED_ROWS", 1000)
    monkeypatch.setattr(findings.rows, "MOST_TRIAL_ROWS", 1000)
    monkeypatch.setattr(figures, "MOST_POINTS", 2000)
    table = simulated(4500, 3)
    table.loc[0, "v0"] = np.nan
    page = ph.analyze(table).html
    for phrase in ("normal samples", "random groups", "in a sample of 1,000 rows"):
        assert phrase in page
    assert "a random sample of" in page


@pytest.mark.parametrize("typed", [False, True])
def test_the_code_reproduces_the_scores(typed):
    table = simulated().round(2).assign(year=2020)
    table.loc[3, "v0"], table.loc[4, "v1"] = -999, np.nan
    table.iloc[5, :6] = np.nan
    if typed:
        table["v2"] = table.v2.map("{} kg".format, na_action="ignore")
    report, names = ph.analyze(table), {"table": table}
    exec(report.code.text, names)
    np.testing.assert_allclose(names["scores"], report.scores[["PC1", "PC2"]])


def test_the_code_stays_short_with_many_constant_columns():
    table = simulated(20, 30).join(
        pd.DataFrame(0, range(20), range(50)).add_prefix("z")
    )
    report, names = ph.analyze(table), {"table": table}
    exec(report.code.text, names)
    assert list(names["X"]) == list(report.data)
    assert "z49" not in report.code.text


def test_a_table_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "LONGEST_SHORT_SIDE", 5)
    with pytest.raises(ValueError, match="Chapter 16"):
        ph.analyze(simulated())


def test_a_notebook_stores_none_of_the_markup(penguins):
    markup = penguins._repr_html_().strip()
    assert markup.startswith("<!--pca-widget-->")
    # The explorer's own closing mark, inside the frame, must not end the stripping.
    assert markup.partition("<!--/pca-widget-->")[1:] == ("<!--/pca-widget-->", "")


def test_a_report_with_gaps_survives_pickling():
    table = simulated()
    table.loc[0, "v0"] = np.nan
    report = ph.analyze(table)
    copy = pickle.loads(pickle.dumps(report))
    assert copy.findings == report.findings
    assert copy.imputation.pca(2).summary().equals(report.imputation.pca(2).summary())
