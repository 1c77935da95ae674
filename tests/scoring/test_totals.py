from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oracy.core.errors import UsageError
from oracy.core.files import MODELS
from oracy.core.results import ResponseScore, Status, TotalStatus
from oracy.core.task import Task
from oracy.scoring.choice import shipped_model
from oracy.scoring.forms import Form
from oracy.scoring.model import Model, OwnFilter
from oracy.scoring.totals import check_total, total

RELEASED = Path(__file__).parents[1] / "released" / "0.1.0" / "shipped"
SIX = Form.load("six-task")
MIXED = Form.load("repeat-and-interview")
UNREADABLE = ResponseScore("r", Status.UNREADABLE, "the file is empty")


def scored(*scores, model="practice"):
    return [ResponseScore("r", Status.SCORED, score=score, model=model) for score in scores]


def anomalous(reason):
    return ResponseScore("r", Status.ANOMALOUS, reason)


def test_raw_totals_scale_as_the_table_says():
    scaled = [total("t", scored(*[raw / 6] * 6), SIX).scaled for raw in range(24, 5, -1)]
    assert scaled == [30, 29, 28, 27, 26, 24, 23, 22, 20, 19, 18, 17, 15, 14, 13, 11, 10, 9, 8]


def test_a_half_rounds_up():
    assert total("t", scored(2.1, 2.1, 2.1, 2.1, 2.1, 2.0), SIX).scaled == 17
    assert total("t", scored(2.1, 2.1, 2.1, 2.1, 2.1, 1.99), SIX).scaled == 15


@pytest.mark.parametrize(
    ("raw", "level"),
    [(7, "A1"), (8, "A2"), (12, "A2"), (13, "B1"), (16, "B2"), (20, "C1"), (22, "C2")],
)
def test_cefr_level(raw, level):
    assert total("t", scored(*[raw / 6] * 6)).cefr == level


@pytest.mark.parametrize("model", ["practice", "speechrater"])
def test_the_reports_example_raw_14_gives_10_to_18(model):
    result = total("t", scored(*[14 / 6] * 6, model=model))
    assert (result.raw, result.scaled, result.low, result.high) == (14, 18, 13, 23)


def test_another_length_is_scaled_by_its_mean_and_is_less_sure_when_shorter():
    results = [total("t", scored(*[2.5] * count)) for count in (1, 3, 6, 12)]
    assert [(r.raw, r.scaled) for r in results] == [(2.5, 19), (7.5, 19), (15, 19), (30, 19)]
    one, three, six, twelve = (result.high - result.low for result in results)
    assert one > three > six == twelve


@pytest.mark.parametrize(("tasks", "rmse"), [(1, 0.60), (6, 2.48 / 6)])
def test_intervals_cover_about_nine_simulated_tests_in_ten(tasks, rmse):
    random = np.random.default_rng(7)
    machine = random.normal(2.5, 0.5, 20_000).clip(1, 4)
    human = (machine + random.normal(0, rmse, len(machine))).clip(1, 4)
    low, high = shipped_model("practice").bounds(machine, tasks)
    assert 0.87 <= np.mean((low <= human) & (human <= high)) <= 0.93


@pytest.mark.parametrize("lost", [None, *map(anomalous, ["silence", "not-english", "off-topic"])])
def test_a_response_that_is_missing_or_no_attempt_counts_zero(lost):
    result = total("t", [*scored(3, 3, 3, 3, 3), lost], SIX)
    assert (result.status, result.raw, result.scaled) == (TotalStatus.INCOMPLETE, 15, 19)


@pytest.mark.parametrize("lost", [UNREADABLE, anomalous("too-noisy"), anomalous("distorted")])
def test_a_response_lost_to_a_fault_is_estimated(lost):
    result = total("t", [lost, *scored(3, 3, 3, 2, 4)], SIX)
    assert (result.status, result.raw, result.scaled) == (TotalStatus.INCOMPLETE, 18, 23)


@pytest.mark.parametrize("responses", [[*scored(3, 3, 3, 3), None, UNREADABLE], [UNREADABLE]])
def test_two_lost_responses_or_the_only_one_mean_a_retake(responses):
    result = total("t", responses)
    assert (result.status, result.raw, result.scaled) == (TotalStatus.RETAKE, None, None)


@settings(max_examples=40)
@given(
    st.lists(st.floats(0, 10), min_size=7, max_size=7),
    st.lists(st.floats(1, 4), min_size=4, max_size=4),
    st.integers(0, 10),
)
def test_skipping_a_task_never_raises_a_total(sentences, answers, skipped):
    responses = scored(*sentences, model="read-aloud") + scored(*answers)
    whole = total("t", responses, MIXED)
    responses[skipped] = None
    short = total("t", responses, MIXED)
    assert short.raw < whole.raw and short.scaled <= whole.scaled
    assert whole.low <= whole.scaled <= whole.high and short.low <= short.scaled <= short.high


def test_sentences_are_mapped_and_make_half_of_a_band():
    # 6 of 10 is worth 2, so the mean is 2.5: 19 of 30, which is band 3.5.
    result = total("t", scored(*[6] * 7, model="read-aloud") + scored(3, 3, 3, 3), MIXED)
    assert (result.raw, result.scaled, result.cefr, result.scale) == (27.5, 3.5, "B1", (1, 6))
    assert not result.held


@pytest.mark.parametrize(("answers", "band", "level"), [(1, 1.5, "A1"), (1.7, 2.5, "A2")])
def test_perfect_repeats_cannot_lift_a_test_far_above_its_answers(answers, band, level):
    result = total("t", scored(*[10] * 7, model="read-aloud") + scored(*[answers] * 4), MIXED)
    assert (result.scaled, result.cefr, result.held) == (band, level, True)
    assert result.low <= band <= result.high < 4


def test_four_tasks_have_a_step_for_each_raw_point():
    form = Form.load("four-task")
    scaled = [total("t", scored(*[raw / 4] * 4), form).scaled for raw in range(16, 3, -1)]
    assert scaled == [30, 28, 26, 24, 23, 21, 19, 17, 15, 13, 11, 9, 8]


def test_the_long_turn_gives_half_bands_at_the_levels_of_six_tasks():
    form, bands = Form.load("long-turn"), set()
    for score in np.linspace(1, 4, 61):
        result, usual = total("t", scored(*[score] * 8), form), total("t", scored(*[score] * 6))
        assert result.cefr == usual.cefr or (result.scaled, usual.cefr) == (8, "C2")
        assert result.scale == (1, 9) and result.low <= result.scaled <= result.high
        bands.add(result.scaled)
    assert sorted(bands) == list(np.arange(2, 9.5, 0.5))


def test_sentences_with_no_form_keep_their_scale_and_get_no_level():
    result = total("t", scored(6, 7, 8, 9, model="read-aloud"))
    assert (result.raw, result.scaled, result.cefr, result.scale) == (30, 7.5, "", (0, 10))
    assert (result.low, result.high) == shipped_model("read-aloud").interval(7.5, 4)


def test_a_users_own_scale_of_1_to_4_is_not_taken_for_ours():
    own = shipped_model("practice").model_copy(update={"name": "school", "intervals": None})
    result = total("t", scored(2, 3, model="school"), model=own)
    assert (result.scaled, result.cefr, result.low) == (2.5, "", None)


@pytest.mark.parametrize("name", ["practice", "speechrater"])
@pytest.mark.parametrize("folder", [MODELS, RELEASED])
def test_a_copy_of_ours_from_any_release_keeps_0_to_30_whatever_its_filter(name, folder):
    own = OwnFilter(judge=shipped_model("speechrater").judge, cutoff=0)
    copy = Model.load(folder / f"{name}.json").model_copy(update={"name": "ours", "filter": own})
    result = total("t", scored(3, 3, model="ours"), model=copy)
    assert (result.scaled, result.cefr) == (23, "B2")


def test_two_scales_are_not_totalled_by_guesswork():
    with pytest.raises(UsageError, match="Test ana has both scripted and spontaneous"):
        check_total("ana", [Task(), Task(text="Hello.")], None)
