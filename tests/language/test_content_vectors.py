import math

import pytest

from oracy.language.meaning.content_vectors import ContentVectors, held_out

RESPONSES = [["cat"], ["cats"], ["dog", "fish"], ["dogs", "fish"]]
SCORES = [1, 1, 4, 4]


def test_a_response_gets_the_score_of_the_level_that_it_is_most_like():
    vectors = ContentVectors.fit(RESPONSES, SCORES)
    # Every stem has the same idf, and the top level is (dog + fish) / sqrt 2.
    assert vectors.measure(["the", "dog"]) == pytest.approx(
        {"content_level": 4, "content_top": math.sqrt(0.5)}, abs=1e-4
    )
    assert vectors.measure(["a", "cat"]) == {"content_level": 1, "content_top": 0}


def test_a_response_like_no_level_gets_the_lowest():
    assert ContentVectors.fit(RESPONSES, SCORES).measure(["zebra"])["content_level"] == 1


def test_vectors_survive_json_and_keep_no_word_that_one_speaker_alone_said():
    vectors = ContentVectors.fit([*RESPONSES, ["dog", "tanaka"]], [*SCORES, 4])
    assert "tanaka" not in vectors.model_dump_json()
    assert ContentVectors.model_validate_json(vectors.model_dump_json()) == vectors


def test_fine_scores_are_grouped_into_six_levels():
    vectors = ContentVectors.fit([["cat"]] * 12, list(range(12)))
    assert [level.score for level in vectors.levels] == [0.5, 2.5, 4.5, 6.5, 8.5, 10.5]


def test_held_out_values_never_see_their_own_speaker():
    # Only speaker b has the top level's words, so without b nothing is like the top.
    values = held_out([*RESPONSES, ["bird"], ["bird"]], [*SCORES, 4, 4], "aabbcc")
    assert [each["content_top"] for each in values[2:4]] == [0, 0]


def test_one_speaker_alone_has_no_held_out_value():
    assert held_out([["cat"]], [1], "a") == [{"content_level": None, "content_top": None}]
