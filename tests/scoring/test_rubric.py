import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from oracy.scoring.model import MissingFeatureError, Model
from oracy.scoring.rubric import Criterion, Gate, Rubric

SAME = ((1, 1), (4, 4))
RUBRIC = Rubric(
    terms=(
        Criterion(feature="sounds", trait="delivery", weight=3, anchors=SAME),
        Criterion(feature="pace", trait="delivery", weight=1, anchors=SAME, optional=True),
        Criterion(feature="words", trait="language", weight=1, anchors=((3, 1), (5, 2), (6, 4))),
        Criterion(feature="ideas", trait="topic", weight=1, anchors=SAME),
    ),
    shares=(0.6, 0.4, 0),
    baseline=2.5,
)
GATES = (
    Gate(feature="on_topic", ceilings=((0, 1), (1, 4)), trait="topic"),
    Gate(feature="time", ceilings=((0, 1), (1, 4)), trait="topic"),
)
MODEL = Model(name="m", fitted_on="nothing", scale=(1, 4), judge=RUBRIC, gates=GATES)
BEST = {"sounds": 4, "pace": 4, "words": 6, "ideas": 4, "on_topic": 1, "time": 1}
ANY = st.fixed_dictionaries({name: st.floats(0, most + 1) for name, most in BEST.items()})


def test_the_two_weakest_traits_make_the_score():
    prediction = MODEL.explain(BEST | {"sounds": 3, "words": 4})
    assert prediction.traits == {"delivery": 3.25, "language": 1.5, "topic": 4}
    assert prediction.score == pytest.approx(0.6 * 1.5 + 0.4 * 3.25)
    assert prediction.held_by == "language"


def test_even_traits_are_held_by_nothing():
    assert MODEL.explain(BEST | {"sounds": 2, "pace": 2, "words": 5, "ideas": 2.2}).held_by == ""


def test_the_lowest_gate_holds_the_score_and_its_trait_and_is_charged_for_it():
    prediction = MODEL.explain(BEST | {"on_topic": 0.6, "time": 0.2})
    assert (prediction.score, prediction.traits["topic"]) == pytest.approx((1.6, 1.6))
    points = {each.feature: each.points for each in prediction.contributions}
    assert (points["time"], points["on_topic"]) == pytest.approx((-2.4, 0))
    assert prediction.held_by == "time"


def test_a_gate_far_above_the_score_is_not_blamed():
    assert MODEL.explain(BEST | {"words": 3, "on_topic": 0.6}).held_by == "language"


def test_an_absent_gate_is_open_and_an_absent_optional_feature_gives_up_its_weight():
    assert MODEL.explain({"sounds": 3, "words": 6, "ideas": 4}).score == pytest.approx(3.4)
    with pytest.raises(MissingFeatureError, match="lacks: pace, words"):
        MODEL.explain({"sounds": 3, "ideas": 4})


@settings(max_examples=150)
@given(ANY, st.sampled_from(list(BEST)), st.floats(0, 0.1))
def test_any_score_is_explained_reached_by_two_traits_and_rises_smoothly(features, name, step):
    prediction = MODEL.explain(features)
    points = sum(each.points for each in prediction.contributions)
    assert prediction.score == pytest.approx(prediction.baseline + points)
    assert MODEL.predict({k: np.array([v]) for k, v in features.items()}) == pytest.approx(
        prediction.score
    )
    weakest, middle, _ = sorted(prediction.traits.values())
    assert weakest - 1e-9 <= prediction.score <= middle + 1e-9
    assert prediction.score < 3.5 or weakest > 3
    rise = MODEL.explain(features | {name: features[name] + step}).score - prediction.score
    assert -1e-9 <= rise <= 3 * step + 1e-9


def test_it_is_stored_whole(tmp_path):
    MODEL.save(tmp_path / "model.json")
    assert Model.load(tmp_path / "model.json") == MODEL


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"shares": (0.6, 0.4)}, "a share for each trait"),
        ({"shares": (0.6, 0.6, 0)}, "add up to 1"),
        ({"terms": [{"feature": "a", "trait": "t", "weight": 1, "anchors": SAME[::-1]}]}, "rise"),
    ],
)
def test_a_rubric_that_could_not_score_is_refused(change, message):
    with pytest.raises(ValidationError, match=message):
        Rubric.model_validate(RUBRIC.model_dump() | change)
