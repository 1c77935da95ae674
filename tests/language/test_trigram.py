"""The shipped trigram model gives PocketSphinx's own values."""

import math

import pytest

from oracy.language.lexicon import trigram


@pytest.mark.parametrize(
    ("words", "by_pocketsphinx"),
    [
        ("the", -31995),
        ("zucchini", -144034),
        ("of the", -16085),
        ("zucchini library", -106290),
        ("one of the", -7041),
        ("one of zucchini", -166592),
        ("zucchini library of", -26265),
        ("i am the", -41144),
        ("zzxq of the", -16085),
        ("one zzxq the", -31995),
    ],
)
def test_every_way_of_backing_off(words, by_pocketsphinx):
    *history, word = words.split()
    expected = max(by_pocketsphinx * math.log(1.0001), trigram.UNKNOWN)
    assert trigram.log_probability(word, history) == expected


def test_an_unknown_word_has_the_floor():
    assert trigram.log_probability("zzxq", ["of", "the"]) == trigram.UNKNOWN
