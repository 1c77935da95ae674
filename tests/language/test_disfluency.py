from dataclasses import replace

import pytest
from builders import speech, word
from hypothesis import given
from hypothesis import strategies as st

from oracy.core.analysis import Disfluency, Outcome
from oracy.language.syntax.disfluency import mark_disfluencies


def marked(writing):
    signs = {Disfluency.REPETITION: "({})", Disfluency.REPAIR: "[{}]", None: "{}"}
    words = mark_disfluencies(speech(writing).words)
    return " ".join(signs[each.disfluency].format(each.text) for each in words)


@pytest.mark.parametrize(
    "expected",
    [
        "(i) (i) i like it",
        "(there) (is) uh there is a dog",
        "she is (si) sitting on the chair",
        "(i) (i) (want) (to) i want to go",
        "yesterday [he] [go] um he went to the station",
        "i bought [a] uh the ticket",
    ],
)
def test_the_abandoned_words_are_marked(expected):
    assert marked(expected) == expected


@pytest.mark.parametrize(
    "fluent",
    [
        "it was very very cold and she had had enough",
        "i like the mountains and i like the sea",
        "the more you practice the more you learn",
        "it is as good as new",
        "we went to town in india",
        "my number is 5 5 2",
    ],
)
def test_what_english_says_twice_on_purpose_is_kept(fluent):
    assert marked(fluent) == fluent


def test_a_word_of_the_text_is_never_a_repetition_but_an_inserted_one_is():
    said = word("row", outcome=Outcome.SAID)
    words = mark_disfluencies([replace(said, outcome=Outcome.INSERTED), said, said])
    assert [each.disfluency for each in words] == [Disfluency.REPETITION, None, None]


def test_a_mark_that_is_already_set_stays():
    words = (word("red", disfluency=Disfluency.REPAIR), word("red"), word("car"))
    assert mark_disfluencies(words) == words


@given(
    st.lists(st.sampled_from(["i", "uh", "a", "si", "sit", "the", "dog", "25", "é"]), max_size=20)
)
def test_only_marks_change_and_the_last_word_is_always_kept(texts):
    words = [word(text) for text in texts]
    result = mark_disfluencies(words)
    assert [replace(each, disfluency=None) for each in result] == words
    assert not any(each.disfluency for each in result if each.text == "uh")
    assert not any(each.disfluency for each in [w for w in result if w.text != "uh"][-1:])
