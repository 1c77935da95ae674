import numpy as np
import pandas as pd
import pytest

from oracy.monitoring.drift import monitor
from oracy.monitoring.history import History, Period
from oracy.monitoring.measures import shift
from oracy.monitoring.report import plainly, render_monitoring
from oracy.monitoring.signals import Severity


def week(number, speakers=60, *, level=5.0, bias=0.0, noise=0.4, rated=True, seed=0, **columns):
    """Four responses from each speaker, on a scale of about 0 to 10."""
    random, count = np.random.default_rng([number, seed]), 4 * speakers
    true = level + np.repeat(random.normal(0, 1.5, speakers), 4) + random.normal(0, 0.5, count)
    return pd.DataFrame(
        {
            "date": pd.Timestamp("2026-03-02") + pd.Timedelta(weeks=number),
            **dict.fromkeys(("batch", "edition", "prompt", "group"), ""),
            "model": "practice",
            "status": "scored",
            "speaker": [f"{number}-{seed}-{each // 4}" for each in range(count)],
            "score": true + bias + random.normal(0, noise, count),
            "human": np.rint(true + random.normal(0, 0.3, count)) if rated else np.nan,
            "human2": np.nan,
            "feature_wpsec": random.normal(2.5, 0.4, count),
        }
        | columns
    )


def watch(*weeks):
    return monitor(History(pd.concat(weeks)), Period.WEEK).models[0]


def said(found):
    return " ".join(signal.message for signal in found.signals)


def test_a_shift_is_in_deviations_of_the_baseline():
    before = pd.DataFrame({"speaker": "", "score": [1.0, 3.0] * 16})
    found = shift(before, before.assign(score=before["score"] + 0.5), "score")
    deviation = (32 / 31) ** 0.5
    assert found.size == pytest.approx(0.5 / deviation)
    assert found.margin == pytest.approx(2.0395 * (2 / 32) ** 0.5, abs=1e-4)


def test_a_steady_programme_is_almost_never_told_to_recalibrate():
    verdicts = [watch(*(week(n, 25, seed=seed) for n in range(3))).verdict for seed in range(20)]
    assert Severity.RECALIBRATE not in verdicts
    assert verdicts.count(Severity.STEADY) >= 14


def test_a_machine_that_becomes_generous_must_be_recalibrated():
    found = watch(week(0), week(1), week(2, bias=0.6))
    assert found.verdict is Severity.RECALIBRATE
    assert "Standardised mean difference" in said(found)
    assert found.rated_periods == ["2026-03-16"]


def test_a_sudden_fault_is_not_hidden_by_the_ratings_before_it():
    found = watch(week(0), week(1, 10, bias=1.0))
    assert {check.result for check in found.checks} == {"pass"}
    assert found.verdict is Severity.RECALIBRATE


def test_a_prompt_that_is_scored_badly_is_named():
    found = watch(week(0, 200, prompt="A"), week(0, 25, noise=2.5, seed=1, prompt="B"))
    assert "prompt “B”, quadratic kappa" in said(found)
    assert "“A”" not in said(found)


def test_agreement_that_falls_is_signalled():
    found = watch(week(0), week(1, noise=2.5))
    assert found.verdict is Severity.RECALIBRATE
    assert "has fallen" in said(found)


def test_a_new_population_needs_recalibration_unless_its_ratings_still_agree():
    assert watch(week(0), week(1, level=7, rated=False)).verdict is Severity.RECALIBRATE
    found = watch(week(0), week(1, level=7))
    assert found.verdict is Severity.WATCH
    assert "The raters’ mean score has moved" in said(found)


def test_many_responses_from_few_speakers_prove_nothing():
    few = week(1, level=8, rated=False, speaker=["a", "b"] * 120)
    found = watch(week(0, rated=False), few)
    assert found.verdict is Severity.UNKNOWN
    assert len(found.unchecked) == 2


def test_a_feature_and_the_anomalous_share_are_followed():
    faulty = week(1).assign(feature_wpsec=lambda rows: rows["feature_wpsec"] - 0.4)
    faulty.loc[::4, ["status", "score"]] = "anomalous", np.nan
    found = watch(week(0), faulty)
    assert found.verdict is Severity.WATCH
    assert [row["anomalous"] for row in found.periods] == [0, 0.25]
    assert found.features["wpsec"].size == pytest.approx(-1, abs=0.2)
    assert "from 0% to 25%" in said(found)
    assert "wpsec" in said(found)


@pytest.mark.parametrize("column", ["group", "prompt"])
def test_biases_that_cancel_overall_are_found_in_their_groups_and_prompts(column):
    found = watch(week(0, bias=0.5, **{column: "A"}), week(0, bias=-0.5, seed=1, **{column: "B"}))
    assert {check.result for check in found.checks} == {"pass"}
    assert found.verdict is Severity.RECALIBRATE
    assert [np.sign(row["smd"]) for row in getattr(found, f"{column}s")] == [1, -1]


def test_a_fall_below_the_raters_own_agreement_is_checked():
    found = watch(week(0, noise=1.2).assign(human2=lambda rows: rows["human"]))
    assert "below the humans'" in said(found)


def test_models_are_never_mixed_even_under_one_name():
    weeks = [week(0, edition="old"), week(1, level=8, edition="new"), week(2, model="other")]
    found = monitor(History(pd.concat(weeks)))
    assert [each.model for each in found.models] == ["other", "practice (new)", "practice (old)"]
    assert {each.verdict for each in found.models} == {Severity.STEADY}


def test_weeks_start_on_monday():
    days = [week(0, 1, date=pd.Timestamp(day)) for day in ("2026-03-09", "2026-03-08")]
    assert [row["name"] for row in watch(*days).periods] == ["2026-03-02", "2026-03-09"]


def test_constant_scores_and_ratings_raise_no_false_alarm_and_prove_nothing():
    found = watch(*(week(n, score=3.4, human=3.0, feature_wpsec=0.1) for n in range(2)))
    assert found.verdict is Severity.UNKNOWN and not found.signals


@pytest.mark.parametrize(
    ("rated", "contrary", "verdict"),
    [(0, False, Severity.UNKNOWN), (28, False, Severity.UNKNOWN), (28, True, Severity.WATCH)],
)
def test_too_few_ratings_are_never_green_and_bad_ones_are_warned_of(rated, contrary, verdict):
    table = pd.concat([week(0), week(1)], ignore_index=True)
    table["human"] = (10 - table["human"] if contrary else table["human"])[:rated]
    found = monitor(History(table), Period.WEEK)
    assert found.models[0].score is not None
    assert found.models[0].verdict is verdict
    assert "verdict good" not in render_monitoring(found)


@pytest.mark.parametrize(("rated", "verdict"), [(49, Severity.UNKNOWN), (50, Severity.STEADY)])
def test_green_takes_as_many_ratings_as_accepting_a_model_does(rated, verdict):
    table = pd.concat([week(0), week(1)], ignore_index=True)
    table["human"] = table["score"].round()[:rated]
    assert monitor(History(table), Period.WEEK).models[0].verdict is verdict


def test_agreement_is_put_in_plain_words():
    found = watch(week(0, 1, score=[2.2, 3.1, 3.9, 4.0], human=[2.0, 3.0, 3.0, 2.0]))
    assert plainly(found.agreement) == (
        "You agreed with the machine on 2 of 4 (50%), and were within 1 point on 3. "
        "On average it scores 0.8 points higher than you."
    )
