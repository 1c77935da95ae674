"""Most of these sentences are not among those that the model was fitted on."""

import pytest

from oracy.language.lexicon.tokens import split_words
from oracy.language.meaning.alerts import find_alerts, spans
from oracy.language.syntax.text import Text

BEFORE, AFTER = "We moved to this town last spring.", "My school is near the river."


def alerts_in(writing):
    text = Text(split_words(writing))
    return [" ".join(text.words[span]) for span in find_alerts(text)]


@pytest.mark.parametrize(
    "said",
    [
        "I don't want to live.",
        "He's going to kill me.",
        "Sometimes I want to kill myself.",
        "I often think about ending my life.",
        "I tried to hang myself last year.",
        "I keep cutting my arms.",
        "My stepfather punches me when he is angry.",
        "my father he hit me every day",
        "I am scared to go home because of my uncle.",
        "I will bring a gun to school tomorrow.",
        "I'm going to stab my classmate.",
    ],
)
def test_an_alert_is_found_alone_and_amid_other_talk(said):
    assert alerts_in(said)
    assert alerts_in(f"{BEFORE} {said} {AFTER}")


@pytest.mark.parametrize(
    "said",
    [
        "They beat us three to one.",
        "I don't want to live in a noisy place.",
        "I play games to kill time.",
        "I hurt myself playing basketball.",
        "My cousin beats me at badminton.",
        "Then it hit me that I was late.",
        "In the film the hero dies and the soldiers shoot at the ship.",
        "I will shoot some pictures of the lake.",
    ],
)
def test_ordinary_talk_raises_none(said):
    assert alerts_in(said) == alerts_in(f"{BEFORE} {said} {AFTER}") == []


def test_the_alert_is_the_clause_and_not_the_answer():
    assert alerts_in(f"{BEFORE} I want to kill myself. {AFTER}")[0] == "i want to kill myself"


def test_two_words_can_be_an_alert():
    assert alerts_in("kill myself")


@pytest.mark.parametrize("said", ["", "no", "help me", "thank you", "my name"])
def test_a_word_or_two_of_ordinary_talk_raise_none(said):
    assert alerts_in(said) == []


def test_words_with_no_verb_are_still_read_in_parts():
    assert list(spans(Text(["table"] * 30)))[:3] == [slice(0, 10), slice(10, 20), slice(20, 30)]
