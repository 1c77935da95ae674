"""What `practice` gives each kind of answer, said with a native delivery unless stated."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from speakers import FLUENT, says

from oracy.core.results import ResponseScore, Status
from oracy.core.task import Task
from oracy.measures.catalogue import measure
from oracy.measures.sample import Sample
from oracy.scoring.choice import shipped_model
from oracy.scoring.forms import Form
from oracy.scoring.scorer import held_because, score_response
from oracy.scoring.totals import total
from oracy.workbench.calibration import calibrate
from scripts.language import written

NATIVE = FLUENT | {"gap": 0.07}
ACCENTED = {"gap": 0.12, "rating": 6.5, "cost": 1.4}


def answers(kind, *levels, count=8):
    return [
        each
        for each in written.answers()
        if (each.part, each.kind, each.key_points) == ("dev", kind, ())
        and (not levels or each.level in levels)
    ][:count]


def result(answer, speaker=NATIVE, words=None, model=None, **task):
    analysis = says(" ".join(answer.words[:words]), speaker)
    return score_response(analysis, replace(answer.task, **task), model)


def scores(group, *how, **task):
    return np.array([result(each, *how, **task).score or 0 for each in group])


def test_a_beginners_words_stay_under_b2_however_long_and_well_they_are_said():
    for answer in answers("direct", "A2"):
        found = result(answer, speaking_seconds=15)
        assert found.score < 2.5 and found.traits["delivery_score"] > 3.5
        assert held_because(found).startswith(f"Held at {found.score:.1f} by")


def test_a_gate_that_costs_little_accuses_no_one():
    model = shipped_model("practice")
    best = {term.feature: term.anchors[-1][0] for term in model.judge.terms}
    assert model.explain(best | {"sense": 0.77}).held_by == ""
    assert model.explain(best | {"sense": 0.52}).held_by == "sense"


def test_one_sentence_is_under_2():
    assert scores(answers("direct", "C1"), NATIVE, 14).max() < 2


def test_ten_seconds_of_45_are_under_2_and_a_half_and_told_why():
    for answer in answers("direct", "C1", count=4):
        found = result(answer, words=29, speaking_seconds=45)
        assert found.score < 2.5 and found.held_by == "time_used"
        assert "of the 45 seconds" in held_because(found)
        assert found.traits["topic_development_score"] < 2.5


def test_an_untimed_answer_is_told_of_no_limit_and_a_long_aim_costs_nothing():
    (answer,) = answers("direct", "C1", count=1)
    short = result(answer, words=29, speaking_seconds=120, untimed=True)
    assert "45 are usual" in held_because(short)
    aimed = result(answer, speaking_seconds=120, untimed=True)
    assert aimed.score == result(answer).score > result(answer, speaking_seconds=120).score


def test_a_short_answer_that_fills_a_short_task_is_b2_or_more():
    assert np.median(scores(answers("direct", "C1"), NATIVE, 40, speaking_seconds=15)) > 2.6


@pytest.mark.parametrize(
    ("kind", "gate"), [("template", "originality"), ("nonsense", "sense"), ("drift", "on_topic")]
)
def test_most_empty_words_are_under_2_and_a_half(kind, gate):
    found = [result(each) for each in answers(kind)]
    assert sum((each.score or 0) < 2.5 for each in found) >= 7
    assert sum(each.held_by == gate for each in found) >= 7


def test_an_excellent_story_is_c1():
    assert np.median(scores(answers("story"))) >= 3.3


def test_a_plain_b1_answer_is_b1_or_b2():
    assert 2.1 <= np.median(scores(answers("direct", "B1"))) <= 3


@pytest.mark.parametrize(
    "frame",
    [
        "{} Admittedly, had circumstances been otherwise, I might well have reached a rather "
        "different conclusion, though I very much doubt it.",
        "Well, that is an interesting question, and there is a lot to say. First of all, {} All "
        "things considered, that is my point of view, and I hope that it is clear.",
    ],
)
def test_words_learnt_by_heart_add_little_to_a_b1_answer_and_make_it_no_template(frame):
    plain = answers("direct", "B1")
    found = [result(replace(each, text=frame.format(each.text))) for each in plain]
    assert not any("template" in each.advisories for each in found)
    assert np.mean([each.score for each in found] - scores(plain)) < 0.3


@pytest.mark.parametrize(("kind", "least"), [("direct", 7), ("story", 6)])
def test_most_answers_to_another_question_are_under_2_and_a_half(kind, least):
    own = [each for each in written.answers() if (each.part, each.kind) == ("test", kind)]
    own = [each for each in own if each.level == "C1" and not each.key_points][:8]
    moved = [replace(each, prompt=own[at - 1].prompt) for at, each in enumerate(own)]
    assert (scores(moved) < 2.5).sum() >= least


def test_a_strong_accent_costs_a_c1_speaker_a_level_at_most():
    assert np.median(scores(answers("direct", "C1"), ACCENTED)) > 2.6


def test_good_repeats_and_no_real_answers_are_a2_at_most():
    form = Form.load("repeat-and-interview")
    repeat = ResponseScore("r", Status.SCORED, score=9.8, model="read-aloud")
    answer = says("I like fly car. Fly car is good. I like car very much.", NATIVE)
    free = [score_response(answer, replace(task.task, prompt=None)) for task in form.tasks[7:]]
    test = total("t", [repeat] * 7 + free, form)
    assert test.cefr in ("A1", "A2") and test.held


@pytest.fixture(scope="module")
def honest():
    """Features of honest answers, which leave every gate open."""
    random = np.random.default_rng(0)
    skill = random.uniform(0, 1, 120)
    table = pd.DataFrame(dict.fromkeys(shipped_model("practice").features, 1.0), index=range(120))
    for term in shipped_model("practice").judge.terms:
        (low, _), (high, _) = term.anchors[0], term.anchors[-1]
        table[term.feature] = low + (high - low) * (0.6 + skill / 3 + random.normal(0, 0.1, 120))
    return table.assign(numwds=90, time_used=1.0, key_points=np.nan, speaker=np.arange(120))


def noisy(ratings):
    return (ratings + np.random.default_rng(1).normal(0, 0.5, len(ratings))).round().clip(0, 30)


@pytest.mark.parametrize(("rows", "method"), [(30, "rescaled"), (120, "reweighted")])
def test_a_model_calibrated_on_kind_raters_of_accent_is_protected_too(honest, rows, method):
    table = honest.assign(human=noisy(4 * honest["pronunciation"] - 12))[:rows]
    model = calibrate(table, scale=(0, 30)).model
    assert model.method == method
    (strong,) = answers("direct", "C1", count=1)
    best = measure(Sample(says(strong.text, NATIVE), strong.task), model.features)
    assert model.explain(best).score > 20
    for gate in shipped_model("practice").gates:
        held = model.explain(best | {gate.feature: 0.2})
        assert held.score < 10 and held.held_by == (gate.cause or gate.feature)


def test_raters_who_reward_short_answers_ease_that_gate(honest):
    table = honest.assign(human=noisy(3 * honest["proficiency"]), time_used=0.2)[:40]
    training = calibrate(table, scale=(0, 30))
    (gate,) = (each for each in training.model.gates if each.feature == "time_used")
    assert gate.ceilings[:2] == ((0, 0), (0.2, table["human"].max()))
    assert any("gate on time_used was eased" in note for note in training.notes)
    assert training.metrics["pearson"] > 0.7


def test_raters_who_are_kind_to_beginners_raise_the_language_gate_and_never_drop_it(honest):
    level = np.linspace(1.5, 9, 40)
    table = honest[:40].assign(proficiency=level, human=(3 + level / 3).round())
    model = calibrate(table, scale=(1, 6)).model
    (gate,) = (each for each in model.gates if each.feature == "proficiency")
    ceilings = gate.ceiling({"proficiency": np.array([1.0, 3.0])})
    assert list(ceilings) == [1, 4]


def test_a_summary_with_its_points_reversed_is_held_down_and_told_why():
    points = ("Prices rose.", "The shop closed early.", "Customers were happy.")
    frame = (
        "The speaker describes a small bakery beside the harbour during a difficult winter. She "
        "explains that prices {} because of the harvest, and that the shop closed {} on weekdays, "
        "which surprised the neighbours. According to her survey the customers were {} with this."
    )
    task = Task("Summarise the talk about the bakery.", key_points=points, speaking_seconds=20)
    right, wrong = (
        score_response(says(frame.format(*words), NATIVE), task)
        for words in (("rose", "early", "happy"), ("fell", "late", "unhappy"))
    )
    assert right.score > 2.6 and right.features["faithfulness"] == 1
    assert wrong.score < 2 and "wrong way round" in held_because(wrong)
