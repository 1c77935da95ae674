import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from builders import speech
from score_tables import rated_table, saved

from oracy.core.errors import UsageError
from oracy.formats.analysis_json import dumps
from oracy.scoring.model import Model
from oracy.scoring.predictors import Linear, Term
from oracy.workbench.calibration import calibrate
from oracy.workbench.prediction import predict


def base(**weights):
    terms = [
        Term(feature=name, mean=0, deviation=1, weight=weight, optional=name == "relevance")
        for name, weight in weights.items()
    ]
    return Model(name="base", fitted_on="", scale=(1, 4), judge=Linear(terms=terms, intercept=2.5))


def features(rows, seed=0):
    """On a scale of 0 to 100."""
    table = rated_table(rows, seed, per_speaker=2).drop(columns="human2")
    table["human"] = (table["human"] * 14 + table["junk"] * 3).round()
    return table.rename(columns={"a": "fluency", "b": "language_use"}).assign(numwds=80)


def test_thirty_responses_give_a_useful_slope_and_intercept():
    start = base(fluency=2, language_use=1)
    model = calibrate(features(30), model=start, scale=(0, 100)).model
    assert model.method == "rescaled" and model.judge.terms == start.judge.terms
    new = predict(features(2000, seed=1), model)
    assert np.sqrt(((new["predicted"] - new["human"]) ** 2).mean()) < 0.6 * new["human"].std()
    assert new["human"].between(new["predicted_low"], new["predicted_high"]).mean() > 0.8


def test_more_responses_change_the_weights_only_where_that_helps():
    table = features(160)
    assert calibrate(table, model=base(fluency=2, language_use=1)).model.method == "rescaled"
    assert calibrate(table, model=base(fluency=1, language_use=3)).model.method == "reweighted"


def test_the_report_is_of_the_chosen_method_though_a_fold_is_smaller():
    training = calibrate(features(300), model=base(fluency=1))
    assert training.model.method == "catalogue"
    # The one feature of the base reaches about 0.75.
    assert training.metrics["pearson"] > 0.82


def test_an_off_topic_answer_still_costs_though_training_held_none():
    table = features(160).assign(relevance=0.0)
    model = calibrate(table, model=base(fluency=1, language_use=3, relevance=2)).model
    assert model.method == "reweighted"
    on_topic, off_topic = predict(table.iloc[[0, 0]].assign(relevance=[0, -2]), model)["predicted"]
    assert off_topic < on_topic - 5


def test_a_prompts_content_vectors_are_kept_and_used():
    table = features(120).assign(prompt="Describe your town.")
    good = table["junk"] > 0
    table["words"] = np.where(good, "harbour museum history", "house shop school")
    table["human"] += 30 * good
    model = calibrate(table, model=base(fluency=2, language_use=1)).model
    assert model.content_for("describe your town.")
    scores = predict(table.iloc[[0, 0]].assign(words=["the harbour", "a shop"]), model)["predicted"]
    assert scores.iloc[0] > scores.iloc[1] + 15


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.assign(human=-table["human"]), "do not rise with the ratings"),
        (lambda table: table.assign(text=["Read this", ""] * 15), "row 0 has a text and row 1"),
        (lambda table: table.drop(columns="human"), "no column human"),
        (lambda table: table.assign(voice="All"), "its voice cannot be all"),
    ],
)
def test_what_cannot_be_calibrated_is_refused(change, message):
    with pytest.raises(UsageError, match=message):
        calibrate(change(features(30)), model=base(fluency=1))


def test_bad_ratings_are_found_before_anything_is_heard(tmp_path):
    manifest = pd.DataFrame({"audio": [f"{n}.wav" for n in range(12)], "human": [1, 2, 7] * 4})
    with pytest.raises(UsageError, match='row 4: "7" in column human is outside the scale'):
        calibrate(saved(manifest, tmp_path), scale=(1, 5))


ANSWER = (
    "my favourite place is the small library near our station because it is quiet and warm and "
    "I can read many interesting books there while my brother plays football with his friends"
)


def test_a_manifest_gives_a_model_that_score_uses(cli, tmp_path):
    (tmp_path / "lost.json").write_text("{")
    rows = [{"audio": "lost.json", "human": 5}]
    for number, seconds in enumerate(np.linspace(0.3, 0.6, 14)):
        analysis = speech(ANSWER, seconds, recognizer="whisper-base")
        analysis = replace(analysis, sound=replace(analysis.sound, speech_seconds=10))
        (tmp_path / f"{number}.json").write_text(dumps(analysis))
        rows.append({"audio": f"{number}.json", "human": round(3 / seconds + number % 2 - 1)})
    base(wpsec=1).save(tmp_path / "base.json")
    manifest, model = saved(pd.DataFrame(rows), tmp_path), tmp_path / "school.json"
    options = ["--model", tmp_path / "base.json", "--scale", 0, 10, "--jobs", 1]
    result = cli("calibrate", manifest, *options, "-o", model)
    assert result.exit_code == 1 and "lost.json" in result.stderr
    assert "Wrote" in result.stderr
    assert Model.load(model).recognizer == "whisper-base"
    metrics = json.loads((tmp_path / "school-evaluation/metrics.json").read_text())
    assert metrics["left_out"] == {"the status is unreadable": 1} and metrics["pearson"] > 0.8

    cli("score", tmp_path / "0.json", "--model", model, "--no-audio", "-o", tmp_path / "out")
    scored = pd.read_csv(tmp_path / "out/responses.csv").iloc[0]
    assert (scored["model"], scored["scale"]) == ("school", "0 to 10")
    assert scored["low"] <= scored["score"] == pytest.approx(9.3, abs=0.6)


def test_a_scripted_model_learns_nothing_from_the_texts_own_language():
    table = features(320).assign(text="We call it bear.")
    model = calibrate(table, model=base(fluency=1)).model
    assert model.scripted and "language_use" not in model.features
