import math
from dataclasses import replace

import pytest
from builders import heard, sample, speech, word
from pytest import approx

from oracy.core.analysis import Disfluency
from oracy.language import stored
from oracy.language.lexicon import trigram
from oracy.measures import vocabulary


def said(writing):
    return sample(speech(writing))


def test_mattr_of_a_short_answer_is_its_type_token_ratio():
    assert vocabulary.mattr(said("the cat saw the dog")) == 4 / 5


def test_mattr_averages_every_run_of_25():
    # The first run has 25 types. The second has lost `0` and gained another `24`.
    assert vocabulary.mattr(said(" ".join(map(str, [*range(25), 24])))) == approx((25 + 24) / 50)


@pytest.mark.parametrize("words", [30, 300])
def test_mattr_does_not_change_with_length(words):
    assert vocabulary.mattr(said(" ".join(str(i % 20) for i in range(words)))) == approx(20 / 25)


def test_fillers_repairs_and_interjections_are_left_out():
    repair = replace(word("elephant"), disfluency=Disfluency.REPAIR)
    analysis = heard([word("oh"), word("um"), repair, word("it's"), word("a"), word("horse")])
    assert vocabulary.word_length(sample(analysis)) == (3 + 1 + 5) / 3


def test_word_frequency_is_over_known_content_words():
    # The trigram model gives `internet` -86892 and `ubiquitous` -130675, in logs of base 1.0001.
    expected = 9 - (86892 + 130675) / 2 * math.log10(1.0001)
    assert vocabulary.word_frequency(said("the ubiquitous zzxq internet")) == approx(expected)


def test_levels_cover_inflected_forms():
    # child is A1, abandon B1 and timid C1.
    answer = said("the timid children are abandoning zzxq")
    assert vocabulary.word_level(answer) == (5 + 1 + 3) / 3
    assert vocabulary.advanced_words(answer) == 2 / 3


def test_collocations_are_pairs_that_english_favours():
    assert vocabulary.collocations(said("we had heavy rain")) == 1 / 4
    assert vocabulary.collocations(said("we had fat rain")) == 0


def test_prepositions_is_the_share_of_probability_among_ten(monkeypatch):
    assert vocabulary.prepositions(said("it depends on the weather")) > 0.9
    assert vocabulary.prepositions(said("it depends of the weather")) < 0.05
    odds = {"on": 6.0}
    monkeypatch.setattr(trigram, "fit", lambda _, i, j, new: math.log(odds.get(new[0], 1.0)))
    assert vocabulary.prepositions(said("sit on it with me")) == approx((6 / 15 + 1 / 15) / 2)


def test_word_use_favours_the_words_of_stronger_speakers_and_ignores_topics():
    ratios = stored.load("word-use")["log_ratios"]
    assert ratios["would"] > 0 > ratios["very"]
    assert vocabulary.word_use(said("would very zoo")) == approx(
        (ratios["would"] + ratios["very"] + 0) / 3
    )


@pytest.mark.parametrize("name", ["word_frequency", "word_level", "advanced_words", "prepositions"])
def test_a_mean_of_nothing_is_absent(name):
    assert getattr(vocabulary, name)(said("it is")) is None
