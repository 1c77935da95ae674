import math

import pytest

from oracy.core.errors import SetupError
from oracy.language import stored


def test_a_linear_model_ignores_cues_that_it_has_no_weight_for():
    model = stored.CueWeights(-1.0, {"a": 2.0})
    assert model({"a": 0.5, "b": 9.0}) == 0
    assert model.probability({"a": 0.5}, prior_log_odds=math.log(3)) == pytest.approx(0.75)


@pytest.mark.parametrize(
    ("content", "cause"), [('{"format": 2}', "newer version"), ('{"for', "cannot be read")]
)
def test_a_newer_or_damaged_table_is_refused(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(stored, "MODELS", tmp_path)
    (tmp_path / "language").mkdir()
    stored.path_of("other").write_text(content)
    with pytest.raises(SetupError, match=cause):
        stored.load("other")
