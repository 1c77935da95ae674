from dataclasses import replace

import pytest
from builders import heard, speech, word

from oracy.core.analysis import Outcome, Phone
from oracy.core.task import Task
from oracy.feedback.spelling import spell
from oracy.language.reading.forms import written_words


def shown(analysis, **how):
    parts = (each.before + each.text + each.after for each in spell(analysis, **how))
    return "".join(parts).strip()


def reading(text):
    return heard([word(each, outcome=Outcome.SAID) for each in written_words(text)], text=text)


@pytest.mark.parametrize(
    "text",
    [
        "The UN helps children aged 6-8.",
        "“It’s $2.5 million,” said Dr. O’Neil — or 1½ times that (in the U.S.).",
        "Salt & pepper, and/or 20º C; a well-known ﬁsh café at 10:30 p.m.!",
        "THE CAT SAT ON 3 MAY",
    ],
)
def test_a_text_is_shown_as_it_was_written(text):
    assert shown(reading(text)) == text


def test_what_a_reader_added_or_broke_off_stands_among_the_texts_words():
    said = reading("The UN has 22 maps.")
    the, un, has, _, maps = said.words
    parts = [word(each, outcome=Outcome.SAID) for each in ("twenty", "two")]
    words = (the, word("the", outcome=Outcome.INSERTED), un, has, *parts, maps)
    assert shown(replace(said, words=words)) == "The the UN has twenty two maps."


def test_free_speech_gets_sentences_and_capitals():
    said = speech("i study english on mondays my teacher comes from a small town")
    assert shown(said) == "I study English on Mondays. my teacher comes from a small town."
    assert [at for at, each in enumerate(spell(said)) if each.opens] == [0, 5]


def test_a_word_that_was_said_in_letters_has_capitals():
    def us(phones):
        return shown(heard([word("us", phones=tuple(Phone(p, 0, 0) for p in phones.split()))]))

    assert (us("Y UW EH S"), us("AH S")) == ("US.", "us.")


def test_an_offensive_word_is_withheld_unless_it_is_more_than_our_guess():
    said = speech("sex education")
    assert shown(said) == "(a word) education."
    asked = replace(said, task=Task("Should schools teach sex education?"))
    given = replace(said, recognizer="transcript")
    assert shown(asked) == shown(given) == shown(said, candid=True) == "sex education."


def test_a_question_gets_its_mark():
    assert shown(speech("where do you live")) == "where do you live?"
