from dataclasses import replace

import pytest
from builders import speech

from oracy.core.analysis import Phone
from oracy.feedback.grammar import grammar_findings, rated
from oracy.feedback.mishearing import is_guesswork
from oracy.language.lexicon.pronouncing import pronunciations
from oracy.language.transcript import analyze_transcript

SISTER = "My sister work in a bank, and she likes her job."


def corrected(writing):
    found = grammar_findings(analyze_transcript("a", writing))
    return [(each.type, each.said, each.suggestion) for each in found]


def doubtful(analysis, index):
    """With one word that the recogniser hardly believes, and that does not sound like itself."""
    words = list(analysis.words)
    word = words[index]
    words[index] = replace(
        word, confidence=0.15, phones=(Phone("AH", word.start, word.end, gop=-4),)
    )
    return replace(analysis, words=tuple(words))


def voiced(word, last_gop=0, confidence=0.9):
    """With its phones. The last is drawn out if it matches its sound badly."""
    *names, last = (each.rstrip("012") for each in pronunciations(word.text)[0])
    phones = [Phone(name, word.start, word.start + 0.08, gop=0) for name in names]
    last = Phone(last, word.end - (0.3 if last_gop else 0.08), word.end, gop=last_gop)
    return replace(word, phones=(*phones, last), confidence=confidence)


@pytest.mark.parametrize(
    ("writing", "finding"),
    [
        (SISTER, ("agreement", "work", "works")),
        ("My aunt is architect, and she designs schools.", ("article", "", "an")),
        ("We have three rabbit and a dog.", ("plural", "rabbit", "rabbits")),
        ("Last night I lose my keys, so I called my brother.", ("tense", "lose", "lost")),
        ("He bringed a cake to the party.", ("verb-form", "bringed", "brought")),
        ("I have been here since two weeks.", ("preposition", "since", "for")),
        ("You should to see a dentist.", ("verb-form", "to", "")),
        ("This road is more safer than that one.", ("comparison", "more", "")),
        ("She gave me many advices about it.", ("plural", "many advices", "a lot of advice")),
        ("Where did you went with your new friend?", ("verb-form", "went", "go")),
        ("There was five people in the boat.", ("agreement", "was", "were")),
    ],
)
def test_a_learners_error_is_corrected(writing, finding):
    assert corrected(writing) == [finding]


@pytest.mark.parametrize(
    "writing",
    [
        "",
        "um uh",
        "yeah",
        "My family live in Leeds, and my grandfather is in hospital.",
        "The film was okay but the music was okay too, and I ate a, um, apple.",
        "Had the bridge been inspected, the cracks that made it fall would have been found.",
        "Well, I mean, it's kind of hard to say, you know, 'cause I've never really been there.",
        "The committee recommends that every applicant submit two references.",
    ],
)
def test_correct_english_is_left_alone(writing):
    assert corrected(writing) == []


@pytest.mark.parametrize(
    "writing",
    [
        "My sister work, um, works in a bank.",
        "My sister work, my sister works in a bank.",
        "Last night I lose, I mean, I lost my keys.",
        "We have three rabbit, sorry, three rabbits and a dog.",
        "My aunt is architect, an architect.",
    ],
)
def test_what_the_speaker_repaired_is_not_corrected(writing):
    assert corrected(writing) == []


@pytest.mark.parametrize(
    ("writing", "whole"),
    [
        ("We enjoy to cook together on Sundays.", [["cooking"], []]),
        ("I enjoy to swim in the lake in summer.", [["swimming"]]),
        ("I have a dogs.", [[""], ["dog"], []]),
        ("I have dog and I like it.", [["a"]]),
    ],
)
def test_a_correction_is_whole_and_alone_or_is_not_given(writing, whole):
    assert [suggestion for _, _, suggestion in corrected(writing)] in whole


def test_the_slice_counts_fillers_and_repetitions():
    (found,) = grammar_findings(analyze_transcript("a", f"Um, my, {SISTER}"))
    assert (found.word_start, found.word_end, found.start, found.end) == (4, 5, None, None)
    assert 0.5 < found.confidence < 1


def test_a_correction_has_its_words_times_and_a_missing_word_has_no_length():
    (wrong,) = grammar_findings(speech(SISTER))
    (missing,) = grammar_findings(speech("My aunt is architect, and she designs schools."))
    assert (wrong.start, wrong.end) == (0.8, 1.2)
    assert (missing.word_start, missing.word_end, missing.start, missing.end) == (3, 3, 1.2, 1.2)


@pytest.mark.parametrize(("index", "count"), [(2, 0), (1, 0), (10, 1)])
def test_a_word_that_may_be_misheard_is_not_corrected_nor_are_its_neighbours(index, count):
    assert len(grammar_findings(doubtful(speech(SISTER), index))) == count


def test_a_coined_form_is_corrected_though_the_recogniser_doubts_it():
    analysis = speech("He bringed a cake to the party.")
    words = [replace(w, confidence=0.25) if w.text == "bringed" else w for w in analysis.words]
    (found,) = grammar_findings(replace(analysis, words=tuple(words)))
    assert found.suggestion == "brought"


@pytest.mark.parametrize(
    "writing",
    ["If he needs money he might sold the house.", "I think that be a great idea for us."],
)
def test_a_word_that_a_soft_clitic_would_mend_is_not_corrected(writing):
    (found,) = rated(speech(writing))
    assert is_guesswork(speech(writing), found)
    assert grammar_findings(speech(writing)) == []


def test_an_ending_is_not_asked_for_where_the_sound_may_have_held_it():
    analysis = speech("We have three rabbit and a dog.")
    clear, blurred = (
        replace(
            analysis,
            words=tuple(voiced(w, gop * (w.text == "rabbit"), 0.8) for w in analysis.words),
        )
        for gop in (0, -4)
    )
    assert [each.suggestion for each in grammar_findings(clear)] == ["rabbits"]
    assert grammar_findings(blurred) == []


def test_a_learner_who_is_clearly_heard_gets_every_correction_of_their_transcript():
    writing = "She teached us since three year, and she give me many advices."
    analysis = speech(writing)
    words = [voiced(word) for word in analysis.words]
    found = grammar_findings(replace(analysis, words=tuple(words)))
    assert [(each.type, each.said, each.suggestion) for each in found] == corrected(writing)
    assert len(found) >= 4


def test_a_given_transcript_is_not_misheard():
    assert len(grammar_findings(doubtful(speech(SISTER, recognizer="transcript"), 2))) == 1


def test_a_text_that_was_read_is_not_the_speakers_grammar():
    assert grammar_findings(speech(SISTER, text=SISTER)) == []
