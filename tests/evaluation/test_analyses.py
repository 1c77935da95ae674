import math

import numpy as np
import pytest
from scipy import stats

from oracy.evaluation import fairness, validity
from oracy.evaluation.acceptance.thresholds import check_thresholds
from oracy.evaluation.assessment import assess
from oracy.evaluation.correlations import partial, williams
from oracy.evaluation.recognition import WordErrors, word_errors
from oracy.evaluation.reliability import crossed, nested, reliability
from oracy.evaluation.scores import Scores
from oracy.evaluation.uncertainty import bootstrap
from oracy.evaluation.uses import simulate_uses


def scores(machine, *ratings, **more):
    return Scores(np.array(machine, dtype=float), np.array(ratings, dtype=float).T, **more)


def labels(*values):
    return np.array(values, dtype=object)


def two_groups(size, bias, seed=0):
    random = np.random.default_rng(seed)
    group = labels(*["a"] * 2000, *["b"] * size)
    truth = random.normal(3.5, 1, len(group))
    human = np.rint(truth + random.normal(0, 0.3, len(group)))
    machine = truth + random.normal(0, 0.3, len(group)) + bias * (group == "b")
    features = {"fair": truth, "accent": random.normal(size=len(group)) + (group == "b")}
    return scores(machine, human, groups={"L1": group}, features=features), group


AT_THE_LIMITS = {
    "qwk_rounded": 0.70, "pearson": 0.70, "smd": -0.15, "sd_ratio": 2 / 3, "group_smd": 0.10,
    "adjacent": 100, "human_human": {"n": 30},
    "degradation": {"qwk_rounded": 0.7 - 0.8, "pearson": -0.1, "exact": -5.125},
}  # fmt: skip


@pytest.mark.parametrize(
    ("change", "failed"),
    [
        ({}, []),
        ({"qwk_rounded": 0.699}, ["qwk_rounded"]),
        ({"pearson": 0.699}, ["pearson"]),
        ({"smd": 0.151}, ["smd"]),
        ({"sd_ratio": 1.501}, ["sd_ratio"]),
        ({"group_smd": -0.101}, ["group_smd"]),
        ({"degradation": {"exact": -5.13, "pearson": 0.3}}, ["exact_loss"]),
        ({"degradation": {"qwk_rounded": -0.101}}, ["qwk_rounded_loss"]),
        ({"degradation": {"qwk_rounded": -0.3}, "human_human": {"n": 3}}, []),
    ],
)
def test_a_threshold_passes_at_its_limit_and_fails_past_it(change, failed):
    checks = check_thresholds(AT_THE_LIMITS | change)
    assert [check.key for check in checks if check.decisive and check.result == "fail"] == failed


def test_a_biased_group_is_found_by_each_analysis_and_fails_the_model():
    biased, group = two_groups(300, bias=0.4)
    evaluation = assess(biased)
    assert evaluation.tables["groups"]["flagged"].tolist() == [False, True]
    assert evaluation.tables["groups"]["smd"][1] == pytest.approx(0.4 / 1.08, abs=0.06)
    assert (evaluation.tables["fairness"]["p"] < 0.001).all()
    assert evaluation.verdict.outcome == "not accepted"
    found = fairness.feature_functioning(biased, group)
    assert set(found.loc[found["flagged"], "feature"]) == {"accent"}
    assert assess(two_groups(300, bias=0)[0]).verdict.outcome == "accepted"


def test_a_small_group_is_marked_and_fails_the_model_only_beyond_doubt():
    doubtful = assess(two_groups(8, bias=0.3, seed=1)[0])
    assert doubtful.tables["groups"].loc[1, ["small", "flagged"]].all()
    assert doubtful.verdict.outcome == "accepted"
    assert any("too small to be sure" in caution for caution in doubtful.verdict.cautions)
    assert assess(two_groups(8, bias=1.5)[0]).verdict.outcome == "not accepted"


def test_the_difference_regression_is_an_analysis_of_variance():
    found, group = two_groups(100, bias=0.05)
    error = found.machine - found.human
    expected = stats.f_oneway(error[group == "a"], error[group == "b"]).pvalue
    assert fairness.regressions(found, group)["p"][1] == pytest.approx(expected)
    paired = stats.ttest_rel(found.machine, found.human).pvalue
    assert assess(found).metrics["means_p"] == pytest.approx(paired)


def test_bootstrap_intervals_have_the_width_of_theory_and_count_speakers_not_rows():
    machine, human = (
        np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], 500).T
    )
    low, high = bootstrap(scores(machine, human))["pearson"]
    assert high - low == pytest.approx(2 * 1.96 * 0.64 / math.sqrt(500), rel=0.2)
    speakers = np.tile(labels(*map(str, range(500))), 9)
    copies = scores(np.tile(machine, 9), np.tile(human, 9), speakers=speakers)
    assert bootstrap(copies)["pearson"] == pytest.approx((low, high))


def test_g_and_phi_match_shrout_and_fleiss():
    grid = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
    grid = np.array(grid, dtype=float)
    found = crossed(grid)
    figures = [found.g(1), found.g(4), found.phi(1), found.phi(4)]
    assert figures == pytest.approx([0.71, 0.91, 0.29, 0.62], abs=0.006)
    people, tasks = np.repeat(labels(*"abcdef"), 4), np.tile(labels(*"1234"), 6)
    assert nested(grid.ravel(), people).g(4) == pytest.approx(0.44, abs=0.006)
    table = reliability(scores(grid.ravel(), grid.ravel(), tests=people, tasks=tasks))
    assert table.set_index("tasks").loc[4, "machine_phi"] == found.phi(4)


def test_totals_leave_out_a_test_with_a_lost_response():
    tests = labels(*"abcabcd")
    totals = assess(scores([1, 2, 3, 2, 2, 4, 1], [1, 2, 4, 1, 2, 4, 4], tests=tests)).metrics[
        "totals"
    ]
    assert (totals["n"], totals["responses"], totals["left_out"]) == (3, 2, 1)
    assert totals["rmse"] == pytest.approx(math.sqrt(2 / 3))


def test_decisions_and_coverage_by_hand():
    bounds = (np.array([1.0, 3, 2, 1]), np.array([3.0, 4, 3, 3]))
    found = scores([2.4, 2.6, 2.6, 2.4], [2, 2, 3, 4], bounds=bounds)
    row = validity.decisions(found, [3]).iloc[0]
    assert row[["accuracy", "false_pass", "false_fail"]].tolist() == [50, 25, 25]
    assert validity.coverage(found) == {
        "n": 4,
        "covered": 50,
        "below": 25,
        "above": 25,
        "width": 1.5,
    }


def test_ways_of_use_by_hand():
    table = simulate_uses(scores([3.2, 3.8, 4.2, 3.0], [3, 3, 3, 3], [3, 4, 5, 2]))
    rows = table.fillna({"threshold": 0}).set_index(["use", "threshold", "bias"])
    assert [rows.loc["check", t, 0]["second_ratings"] for t in (0.5, 1, 1.5)] == [50, 25, 0]
    # Two raters give 3, 3.5, 4 and 2.5.
    assert rows.loc["check", 1, 0]["mean_difference"] == pytest.approx((13 - 13) / 4)
    assert rows.loc["contributing", 1, 0]["mean_difference"] == pytest.approx((13.5 - 13) / 4)
    assert rows.loc["alone", 0, -0.5]["shift"] == pytest.approx(-0.5)
    assert rows.loc["contributing", 1.5, -0.5]["shift"] == pytest.approx(-0.25)
    assert rows.loc["check", 1.5, -0.5]["shift"] == 0


def test_williams_test_rejects_a_true_null_one_time_in_twenty():
    random = np.random.default_rng(0)
    covariance = [[1, 0.6, 0.6], [0.6, 1, 0.8], [0.6, 0.8, 1]]
    matrices = (
        np.corrcoef(x.T) for x in random.multivariate_normal([0] * 3, covariance, (3000, 50))
    )
    p = np.array([williams(r[0, 1], r[0, 2], r[1, 2], 50)[1] for r in matrices])
    assert (p < 0.05).mean() == pytest.approx(0.05, abs=0.012)
    assert williams(0.7, 0.6, 0.8, 500)[1] < 0.001


def test_a_feature_that_only_measures_length_has_no_partial_correlation():
    length, one, other = np.random.default_rng(0).normal(size=(3, 5000))
    assert partial(length + one, length + other, length) == pytest.approx(0, abs=0.04)
    assert partial(length + one, length + one + other, length) == pytest.approx(0.707, abs=0.03)


def test_word_error_rate_and_word_accuracy_by_hand():
    errors = word_errors("one two three four", "one too three four five six")
    assert errors == WordErrors(correct=3, substitutions=1, deletions=0, insertions=2)
    assert (errors.wer, errors.word_accuracy) == (75, 62.5)


def test_spelling_conventions_are_no_word_errors():
    said, heard = "UM IT'S ZERO THREE FIVE IN NINETEEN NINETY", "It’s 035, in 1990."
    assert word_errors(said, heard).wer == 0
    assert word_errors(said, heard, fillers=True).deletions == 1
    assert word_errors("two words", "").word_accuracy == 0
