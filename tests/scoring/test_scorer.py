from dataclasses import replace

import pytest
from answers import TASKS
from speakers import FLUENT, HALTING, says

from oracy.core.analysis import Outcome, Word
from oracy.core.results import Status
from oracy.core.task import Task
from oracy.scoring.choice import shipped_model
from oracy.scoring.scorer import advice_for, score_response

PROMPT, STRONG, WEAK = (TASKS[0][key] for key in ("prompt", "strong", "weak"))


def score(analysis, model=None, **task):
    return score_response(analysis, Task(**task), model and shipped_model(model))


def test_speechrater_is_the_reports_model():
    terms = [
        (t.feature, t.transform, t.weight, t.limits)
        for t in shipped_model("speechrater").judge.terms
    ]
    assert terms == [
        ("amscore", "inverse", 4, None),
        ("wpsec", "none", 2, None),
        ("tpsecutt", "none", 2, None),
        ("wdpchk", "log1p", 1, None),
        ("lmscore", "inverse", 1, None),
    ]


def test_better_sounds_and_likelier_words_each_raise_speechrater():
    def points(analysis, feature):
        parts = score(analysis, "speechrater").contributions
        return next(each.points for each in parts if each.feature == feature)

    right, wrong = (
        "I would like to go there with my family",
        "I would like go to there with my family",
    )
    assert points(says(right), "amscore") > points(says(right, FLUENT | {"cost": 1.2}), "amscore")
    assert points(says(right), "lmscore") > points(says(wrong), "lmscore")


@pytest.mark.parametrize("task", TASKS[::6], ids=lambda task: task["prompt"][:30])
def test_a_fluent_full_answer_is_at_the_top_and_a_halting_simple_one_under_2(task):
    assert score(says(task["strong"]), prompt=task["prompt"]).score >= 3.5
    assert score(says(task["weak"], HALTING), prompt=task["prompt"]).score < 2


def test_a_score_is_its_baseline_plus_its_contributions_and_has_three_traits():
    result = score(says(STRONG, HALTING), prompt=PROMPT)
    assert result.score == pytest.approx(
        result.baseline + sum(c.points for c in result.contributions)
    )
    assert result.low < result.score < result.high
    assert list(result.traits) == [
        "delivery_score",
        "language_use_score",
        "topic_development_score",
    ]
    assert result.traits["delivery_score"] < result.traits["language_use_score"]


def test_with_no_prompt_relevance_is_absent_and_costs_nothing():
    unprompted, prompted = score(says(STRONG, HALTING)), score(says(STRONG, HALTING), prompt=PROMPT)
    assert unprompted.features["relevance"] is None
    assert unprompted.score == pytest.approx(prompted.score, abs=0.05)


def test_a_text_picks_read_aloud_which_charges_for_omitted_words():
    whole = says("we call it", text="We call it", text_match=0.99)
    omitted = tuple(Word(text, outcome=Outcome.OMITTED) for text in ("a", "brown", "bear"))
    half = replace(whole, words=whole.words + omitted, text="We call it a brown bear")
    assert (score(whole).model, score(whole).scale) == ("read-aloud", (0, 10))
    assert score(whole).score - score(half).score == pytest.approx(4)


def test_an_anomalous_response_has_advice_and_no_score_but_keeps_an_alert():
    result = score(says("I will kill myself"))
    assert (result.status, result.score, result.advisories) == (Status.ANOMALOUS, None, ("alert",))
    assert "too few words" in advice_for(result.reason)


def test_words_without_a_recording_get_no_score_and_are_told_why():
    result = score(replace(says(STRONG), sound=None, ratings=None))
    assert result.status == Status.UNREADABLE and "has no recording" in result.reason


def test_another_recogniser_than_the_models_is_warned_of():
    with pytest.warns(UserWarning, match="not vosk:small"):
        assert score(replace(says(WEAK), recognizer="vosk:small")).status == Status.SCORED
