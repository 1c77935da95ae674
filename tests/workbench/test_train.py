import numpy as np
import pandas as pd
import pytest
from score_tables import rated_table, saved

from oracy.core.errors import UsageError
from oracy.fitting.rated import Rated
from oracy.scoring.model import Model
from oracy.workbench.filtering import train_filter
from oracy.workbench.prediction import predict
from oracy.workbench.training import train

FEATURES = ["a", "b", "cost", "junk"]


def fit(table, method="nnls", **options):
    return train(table, "human", method, **{"features": FEATURES} | options)


def points(model):
    return {term.feature: model.judge.slope * term.weight for term in model.judge.terms}


@pytest.mark.parametrize(
    ("method", "options", "least"),
    [
        ("fixed", ["--weights", "a=6,b=3,cost=-2"], 0.89),
        ("fixed", ["--features", "a,b,cost", "--weights", "6,3,-2"], 0.89),
        ("equal", ["--features", "a,b,cost"], 0.8),
        ("ols", ["--features", "a,b,cost,junk"], 0.89),
        ("nnls", ["--features", "a,b,cost,junk"], 0.89),
        ("tree", ["--features", "a,b,cost,junk", "--criterion", "entropy"], 0.75),
        ("ensemble", ["--features", "a,b,cost,junk"], 0.88),
    ],
)
def test_each_method_scores_new_speakers(cli, tmp_path, method, options, least):
    model, out = tmp_path / "model.json", tmp_path / "out.csv"
    path = saved(rated_table(per_speaker=1), tmp_path)
    result = cli("train", path, "--human", "human", "--method", method, *options, "-o", model)
    assert result.exit_code == 0, result.stderr
    new = saved(rated_table(1000, seed=1), tmp_path, "new.csv")
    assert cli("predict", new, "--model", model, "-o", out).exit_code == 0
    table = pd.read_csv(out, dtype={"id": str})
    assert table["id"][7] == "0007"
    assert table["predicted"].corr(table["human"]) > least
    assert table["predicted"].mean() == pytest.approx(table["human"].mean(), abs=0.12)
    assert table["human"].between(table["predicted_low"], table["predicted_high"]).mean() > 0.87


def test_as_given_is_plain_least_squares_on_standardised_features():
    table = rated_table().eval("twin = a + junk / 10")
    names = ["a", "twin", "cost"]
    model = fit(table, "ols", features=names, as_given=True).model
    z = (table[names] - table[names].mean()) / table[names].std()
    expected = np.linalg.lstsq(z, table["human"] - table["human"].mean())[0]
    assert list(points(model).values()) == pytest.approx(expected)
    assert predict(table, model)["predicted"].tolist() == pytest.approx(
        (table["human"].mean() + z @ expected).tolist()
    )


def test_preparation_transforms_and_drops_and_says_so():
    table = rated_table().eval("skewed = exp(2 * a)").eval("twin = b + junk / 5").assign(flat=2)
    training = fit(table, features=["skewed", "b", "twin", "flat"])
    terms = training.model.judge.terms
    assert terms[0].transform == "log" and len(terms) == 2
    assert "Dropped flat: it is 2 in every row." in training.notes
    assert any("it correlates 0.98" in note for note in training.notes)
    beyond = predict(table.head(2).assign(skewed=[0, 1e-300], b=0, twin=0), training.model)
    assert beyond["predicted"].tolist() == [1, 1]


@pytest.mark.parametrize("method", ["ols", "nnls"])
def test_a_weight_of_the_wrong_sign_is_refused(method):
    # `mixed` rises with the ratings, but regression would subtract it to cancel the noise.
    table = rated_table().eval("noisy = a + junk").eval("mixed = a / 3 + junk * 1.5")
    assert list(points(fit(table, method, features=["noisy", "mixed"]).model)) == ["noisy"]


def test_the_catalogue_gives_the_default_features_and_their_signs():
    table = rated_table().eval("wpsec = a").eval("amscore = b").eval("powmean = truth")
    assert train(table, "human").model.features == ("wpsec",)
    with pytest.raises(UsageError, match="amscore has the wrong sign: less of it is better"):
        train(table, "human", "fixed", weights={"amscore": 4})


def test_fixed_weights_keep_their_proportions():
    found = points(train(rated_table(), "human", "fixed", weights={"a": 4, "cost": -1}).model)
    assert found["a"] / found["cost"] == pytest.approx(-4)


def test_rescaling_gives_the_raters_mean_and_spread():
    table = rated_table(noise=1)
    scores = predict(table, fit(table, rescale=True, scale=(-9, 19)).model)["predicted"]
    assert (scores.mean(), scores.std()) == pytest.approx((table.human.mean(), table.human.std()))


def test_a_tree_is_pruned_to_the_rule_behind_the_ratings():
    table = rated_table()
    flipped = np.arange(400) % 10 == 0
    table["human"] = np.where((table["a"] > 0) != flipped, 4, 2)
    tree = fit(table, "tree").model.judge
    assert len(tree.nodes) == 3 and tree.importances == {"a": 1}
    assert tree.nodes[0].split.threshold == pytest.approx(0, abs=0.1)


def test_equal_priors_favour_a_rare_level():
    table = rated_table(800)
    table["human"] = (table["a"] + table["junk"] > 1.6).astype(int)
    shares = [
        predict(table, fit(table, "tree", features=["a"], priors=priors).model)["predicted"].mean()
        for priors in ("data", "equal", (1, 1))
    ]
    assert 1.5 * shares[0] < shares[1] == shares[2]


def test_folds_keep_a_speaker_together():
    people = np.arange(100) % 17
    folds = list(Rated({}, np.arange(100.0), people).folds(5))
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(100))
    assert not any(set(people[training]) & set(people[test]) for training, test in folds)


def test_knowing_the_speaker_earns_nothing_on_held_out_data():
    voice, rating = np.random.default_rng(0).normal(size=(2, 40)).repeat(10, axis=1)
    table = pd.DataFrame({"voice": voice, "human": np.rint(rating), "who": np.arange(400) // 10})
    assert fit(table, "tree", features=["voice"]).metrics["pearson"] > 0.9
    table["a"] = rating + np.random.default_rng(1).normal(0, 2, 400)
    assert fit(table, "tree", features=["voice", "a"], speaker="who").metrics["pearson"] < 0.5


def test_scopes_are_compared_and_an_unseen_prompt_gets_the_generic_model():
    table = rated_table(600).assign(prompt=np.tile(["Easy", "Hard", "Odd"], 200))
    table["human"] += (table["prompt"] == "Easy") + 2 * table["junk"] * (table["prompt"] == "Odd")
    training = fit(table, scope="prompt")
    scopes = training.scopes.set_index("scope")
    assert scopes["pearson"].is_monotonic_increasing and (scopes["p"][1:] < 0.01).all()
    new = table.iloc[[0, 0, 0]].assign(prompt=["easy", "Hard", "Unseen"])
    easy, hard, unseen = predict(new, training.model)["predicted"]
    assert easy - hard == pytest.approx(1, abs=0.3)
    assert unseen == predict(new, fit(table).model)["predicted"].iloc[2]

    table["kind"] = np.where(table["prompt"] == "Odd", "odd", "usual")
    assert set(fit(table, scope="prompt", prompt_group="kind").model.specific) == {"odd", "usual"}


def test_thin_data_and_rows_left_out_are_said_plainly():
    table = rated_table(60).assign(status="scored")
    table.loc[0, "human"], table.loc[1, "status"] = np.nan, "anomalous"
    notes = " ".join(fit(table, scale=(1, 6)).notes)
    for said in ("58 rated responses are few", "at the top of the scale", "status is anomalous"):
        assert said in notes


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (rated_table(8), {}, "8 rated responses are too few"),
        (rated_table().assign(human=3), {}, "every rating in column human is 3"),
        (rated_table().assign(speaker="ana"), {}, "three speakers"),
        (rated_table().assign(b=1), {"as_given": True}, "column b .* 1 in every row"),
        (rated_table(), {"features": []}, "none of its columns is one of oracy's features"),
        (rated_table(), {"features": ["a", "Human"]}, "both a feature and what it predicts"),
        (rated_table(), {"scale": (1, 4)}, "outside the scale"),
        (rated_table(), {"method": "svm"}, "--method is one of"),
        (rated_table(), {"method": "fixed"}, "needs weights"),
        (rated_table(), {"scope": "prompt"}, "--prompt"),
    ],
)
def test_what_cannot_be_fitted_is_refused(table, options, message):
    with pytest.raises(UsageError, match=message):
        fit(table, **options)


def test_a_row_without_a_needed_feature_gets_a_note_and_no_score():
    table = rated_table(100)
    model = fit(table).model
    table.loc[3, "a"] = np.nan
    with pytest.warns(UserWarning, match="1 of 100 rows have no score"):
        result = predict(table, model)
    assert result["predicted"].isna().sum() == 1 and result["predicted_note"][3] == "no a"


def test_predict_overwrites_nothing_and_types_parquet(tmp_path):
    path = saved(rated_table(100), tmp_path)
    model = fit(path).model
    with pytest.raises(UsageError, match="is an input"):
        predict(path, model, output=path)
    predict(path, model, output=tmp_path / "out.parquet")
    back = pd.read_parquet(tmp_path / "out.parquet")
    assert back["id"][1] == "0001" and back["a"].dtype == float
    with pytest.raises(UsageError, match="already has a column predicted"):
        predict(back, model)


def test_a_users_filter_is_reported_and_applied(tmp_path):
    table = rated_table(600)
    base = fit(table).model
    table["bad"] = np.where(table["junk"] + table["b"] / 4 > 1.3, "Yes", "no")
    result = train_filter(table, "bad", model=base, features=["junk"], output=tmp_path / "own.json")
    assert result.metrics["false_positive_rate"] < 2 and 40 < result.metrics["recall"] < 95
    assert result.metrics["precision"] > 80
    model = Model.load(tmp_path / "own.json")
    assert model.rejects({"junk": 3}) and not model.rejects({"junk": 0})
    with pytest.warns(UserWarning):
        scores = predict(table.head(2).assign(junk=[3, 0]), model)["predicted"]
    assert scores.isna().tolist() == [True, False]
