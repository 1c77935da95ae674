import json
import math

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from oracy.core.errors import UsageError
from oracy.fitting.description import rules
from oracy.scoring.intervals import CumulativeLogit, Intervals
from oracy.scoring.model import MissingFeatureError, Model, PromptRule
from oracy.scoring.predictors import Ensemble, Linear, Node, Split, Term, Tree

RATE = Term(feature="rate", mean=2, deviation=0.5, weight=3, trait="delivery")
COST = Term(
    feature="cost", transform="inverse", mean=0.5, deviation=0.25, weight=1, trait="language",
    optional=True,
)  # fmt: skip
LINEAR = Linear(terms=(RATE, COST), intercept=2.5, slope=0.1)
TREE = Tree(
    nodes=(
        Node(value=2.5, responses=40, split=Split(feature="rate", threshold=2, below=1, above=2)),
        Node(value=1, responses=10),
        Node(value=3, responses=30, split=Split(feature="rate", threshold=3, below=3, above=4)),
        Node(value=2, responses=15),
        Node(value=4, responses=15),
    )
)
LOGIT = CumulativeLogit(cuts=(1, 4), thresholds=(10, 40), slope=10, pairs=10**9)
reusing_tmp_path = settings(max_examples=80, suppress_health_check=list(HealthCheck))


def model(predictor=LINEAR, **fields):
    return Model(name="m", fitted_on="nothing", scale=(1, 4), judge=predictor, **fields)


WHOLE = model(
    Ensemble(judges=(LINEAR, TREE), weights=(3, 1)),
    prompts={"p": PromptRule(judge="g", shift=0.1)},
    specific={"g": TREE},
    intervals=Intervals(by_tasks={1: LOGIT}),
)


def test_each_point_is_traced_to_a_feature():
    prediction = model().explain({"rate": 2.5, "cost": 4})
    assert [each.points for each in prediction.contributions] == pytest.approx([0.3, -0.1])
    assert (prediction.baseline, prediction.score) == pytest.approx((2.5, 2.7))
    assert prediction.traits == pytest.approx({"delivery": 2.9, "language": 2.1})


def test_an_outlier_counts_as_four_deviations_and_the_score_stays_on_the_scale():
    prediction = model().explain({"rate": 100, "cost": 0})
    assert [each.points for each in prediction.contributions] == pytest.approx([1.2, 0.4])
    assert prediction.score == 4


def test_an_absent_optional_feature_is_average_or_gives_up_its_weight():
    assert model().explain({"rate": 2.5}).score == pytest.approx(2.8)
    reweighing = model(LINEAR.model_copy(update={"absent": "reweigh"})).explain({"rate": 2.5})
    assert reweighing.score == pytest.approx(2.9)
    assert list(reweighing.traits) == ["delivery"]


def test_there_is_no_score_without_a_required_feature():
    with pytest.raises(MissingFeatureError, match="rate"):
        model().explain({"rate": None, "cost": 2})


def test_a_prompt_is_known_in_any_case_and_an_unseen_one_gets_the_generic_model():
    shifted = model(prompts={"describe a place": PromptRule(shift=0.5)})
    features = {"rate": 2, "cost": 2}
    assert shifted.explain(features, " Describe  a PLACE").score == 3
    assert shifted.explain(features, "Another").score == shifted.explain(features).score == 2.5


def test_a_tree_scores_as_its_rules_read():
    assert model(TREE).predict({"rate": np.array([2, 2.1, 3.1])}).tolist() == [1, 2, 4]
    assert rules(TREE) == [
        "1 if rate <= 2 (10 responses)",
        "2 if 2 < rate <= 3 (15 responses)",
        "4 if rate > 3 (15 responses)",
    ]


def test_an_ensemble_is_the_weighted_mean_of_its_judges():
    assert WHOLE.explain({"rate": 2.5, "cost": 4}).score == pytest.approx((3 * 2.7 + 2) / 4)


def test_an_interval_is_the_logits_5th_to_95th_percentile():
    reach = math.log(19) / 10
    assert WHOLE.interval(2.5) == pytest.approx((2.5 - reach, 2.5 + reach))
    assert WHOLE.interval(3.9)[1] == 4
    of_four = model(intervals=Intervals(by_tasks={4: LOGIT}))
    assert of_four.interval(2.5, 1) == pytest.approx((2.5 - 2 * reach, 2.5 + 2 * reach))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format": "oracy-model", "version": 99, "new": 1}', "newer version.*Upgrade oracy"),
        ('{"format": "oracy-model"}', "version"),
        ('{"format": "oracy-model", "vers', "not JSON, or cut off"),
        ("[]", "not an oracy-model file"),
        (model().model_dump_json().replace("0.25", "0"), "damaged at .*deviation"),
        (model().model_dump_json().replace("2.5", "NaN"), "damaged at .*intercept"),
        (model(TREE).model_dump_json().replace('"below":3', '"below":0'), "do not make a tree"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(tmp_path, content, message):
    (tmp_path / "model.json").write_text(content)
    with pytest.raises(UsageError, match=rf"model\.json: .*{message}"):
        Model.load(tmp_path / "model.json")


def test_a_wrong_name_lists_the_shipped_models():
    with pytest.raises(UsageError, match=r"no such model.*practice"):
        Model.load("practise")


sizes = st.floats(-1e6, 1e6)
terms = st.builds(
    Term,
    feature=st.sampled_from(["rate", "cost", "é"]),
    transform=st.sampled_from(["none", "inverse", "log", "log1p", "sqrt"]),
    mean=sizes,
    deviation=st.floats(1e-6, 1e6),
    weight=st.floats(0.01, 10),
    limits=st.none(),
    trait=st.none(),
)


@reusing_tmp_path
@given(st.lists(terms, min_size=1, unique_by=lambda term: term.feature), sizes, sizes)
def test_a_saved_model_scores_the_same_one_by_one_and_in_bulk(tmp_path, terms, intercept, value):
    original = model(Linear(terms=terms, intercept=intercept))
    original.save(tmp_path / "model.json")
    loaded = Model.load(tmp_path / "model.json")
    assert loaded == original
    prediction = loaded.explain(dict.fromkeys(loaded.features, value))
    assert prediction.score == loaded.predict(dict.fromkeys(loaded.features, np.array([value])))[0]
    total = prediction.baseline + sum(each.points for each in prediction.contributions)
    assert prediction.score == pytest.approx(np.clip(total, 1, 4))


def places(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


@settings(reusing_tmp_path, max_examples=300)
@given(st.integers(0, 10_000), st.sampled_from([None, -1, 0, 99, 0.5, "x", [], {}, [1], True]))
def test_a_model_with_any_one_value_changed_is_refused_or_still_scores(tmp_path, place, value):
    content = json.loads(WHOLE.model_dump_json())
    found = list(places(content))
    holder, key = found[place % len(found)]
    holder[key] = value
    (tmp_path / "model.json").write_text(json.dumps(content))
    try:
        changed = Model.load(tmp_path / "model.json")
    except UsageError as error:
        assert "model.json" in str(error)
    else:
        for prompt in ("p", None):
            score = changed.explain(dict.fromkeys(changed.features, 2.5), prompt).score
            low, high = changed.interval(score) or changed.scale
            assert low <= score <= high
