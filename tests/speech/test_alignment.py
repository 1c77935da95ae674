"""Alignment, on phone probabilities written by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from oracy.language.lexicon.pronouncing import pronunciations
from oracy.speech.align.forced import place_text, place_transcript
from oracy.speech.align.miscues import near_words, transcribed_otherwise, with_misreadings
from oracy.speech.align.near_words import ways_of
from oracy.speech.align.recognized import place_recognized
from oracy.speech.align.segments import Placed, Role, Segment, Slot, align, phone_class
from oracy.speech.frames.posteriors import CLASSES
from oracy.speech.recognizer import Token

FRAMES = 4


def sound_of(spoken):
    """Four frames for each phone; `_` is 20 frames of silence and `<um>` 20 of a filler."""
    classes = []
    for word in spoken.split():
        if word in ("_", "<um>"):
            classes += [phone_class("SIL" if word == "_" else word)] * 20
        else:
            classes += [phone_class(p) for p in pronunciations(word)[0] for _ in range(FRAMES)]
    logp = np.full((len(classes), len(CLASSES)), -12.0, np.float32)
    logp[np.arange(len(classes)), classes] = 0
    return logp


def tokens(words):
    return [Token(word, 0.9) for word in words.split()]


def as_placed(segments):
    return {}


def summary(segments):
    marks = {Role.REPEAT: "+", Role.SKIPPED: "-", Role.FRAGMENT: "?"}
    return " ".join(marks.get(each.role, "") + each.slot.text for each in segments)


def test_words_get_their_edges_and_the_pause_between():
    cat, sleeps = place_recognized(sound_of("_ cat _ sleeps"), tokens("cat sleeps"))
    assert (cat.start, cat.stop, sleeps.start, sleeps.stop) == (20, 32, 52, 72)
    assert cat.phones == (("K", 20, 24), ("AE1", 24, 28), ("T", 28, 32))


@pytest.mark.parametrize(
    ("spoken", "recognized", "found"),
    [
        ("cats <um> sleep", "cats sleep", "cats um sleep"),
        ("cats _ cats sleep", "cats sleep", "+cats cats sleep"),
        ("black cats black cats sleep", "black cats sleep", "+black +cats black cats sleep"),
        ("cats _ drive _ sleep", "cats sleep", "cats ? sleep"),
        ("cats sleep _", "cats sleep thank you for watching", "cats sleep"),
        ("cats sleep", "cats um sleep", "cats sleep"),
        ("cats sleep", "cats cats cats cats sleep", "cats sleep"),
        ("_ _", "thank you", ""),
        ("cuts slip", "cats sleep", "cats sleep"),
    ],
)
def test_the_sound_corrects_the_recogniser(spoken, recognized, found):
    assert summary(place_recognized(sound_of(spoken), tokens(recognized))) == found


def test_speech_that_the_recogniser_skipped_is_heard_again():
    logp, asked = sound_of("cats _ drive purple wagons _ sleep"), []

    def rehear(start, stop):
        asked.append((start, stop))
        return tokens("drive purple wagons")

    placed = place_recognized(logp, tokens("cats sleep"), rehear)
    assert summary(placed) == "cats drive purple wagons sleep"
    assert asked == [(placed[1].start, placed[3].stop)]


@pytest.mark.parametrize(
    ("spoken", "text", "found"),
    [
        ("we call it bear", "We call it “bear”!", "we call it bear"),
        ("we call bear", "we call it bear", "we call -it bear"),
        ("we call", "we call it bear", "we call -it -bear"),
        ("we often call it", "we call it", "we often call it"),
        ("in nineteen ninety", "in 1990", "in nineteen ninety"),
        ("three two two", "three two two", "three two two"),
    ],
)
def test_a_text_is_placed_word_by_word(spoken, text, found):
    logp = sound_of(spoken)
    heard = place_recognized(logp, tokens(spoken))
    assert summary(place_text(logp, text, heard, heard, as_placed)) == found


def test_a_wrong_word_stays_where_another_was_heard_and_pushes_no_neighbour_along():
    logp = sound_of("very hungry _ the teacher did")
    heard = place_recognized(logp, tokens("very hungry the teacher did"))
    placed = place_text(
        logp,
        "very thirsty the farmer did",
        heard,
        heard,
        lambda found: {n: False for n, each in enumerate(found) if each.is_of_text},
    )
    for word, said in zip([each for each in placed if each.is_of_text], heard, strict=True):
        assert said.start <= (word.start + word.stop) / 2 <= said.stop


def test_a_reader_may_go_back_before_a_word_that_is_misheard():
    logp = sound_of("black cats _ black cats sleep")
    heard = place_recognized(logp, tokens("black cats black cats slip"))
    placed = place_text(logp, "black cats sleep", heard, heard, as_placed)
    assert summary(placed) == "+black +cats black cats sleep"


def test_a_word_that_was_said_beside_a_skipped_sentence_is_not_lost():
    logp = sound_of("black cats watched _ sleep")
    heard = place_recognized(logp, tokens("black cats watched sleep"))
    placed = place_text(
        logp, "black cats may go by me in my new bow sleep", heard, heard, as_placed
    )
    said = [each.slot.text for each in placed if each.is_word]
    assert said == ["black", "cats", "watched", "sleep"]


def test_a_transcript_is_trusted_over_the_recogniser():
    logp = sound_of("we call it bear")
    heard = place_recognized(logp, tokens("we call bear"))
    said = place_transcript(logp, "we call it bear", heard)
    assert summary(
        place_text(logp, "we call it a bear", said, heard, as_placed, verbatim=True)
    ) == ("we call it -a bear")


def test_a_second_look_can_require_a_skipped_word_or_rule_out_a_placed_one():
    logp = sound_of("we call bear")
    heard = place_recognized(logp, tokens("we call bear"))

    def placed(omitted):
        return summary(place_text(logp, "we call it bear", heard, heard, lambda _: omitted))

    assert placed({2: False}) == "we call it bear"
    # Its sound is then an extra word, and no part of its neighbour.
    assert placed({0: True, 2: True}) == "we -we call -it bear"


@pytest.mark.parametrize(
    ("spoken", "text", "misread"),
    [
        ("the ship sleeps", "the sheep sleeps", {"sheep": "ship"}),
        ("their horse sleeps", "there sheep sleeps", {"sheep": "horse"}),
        ("two black cat sleep", "2 white cats sleep", {"white": "black", "cats": "cat"}),
        ("in nineteen ninety", "in 1990", {}),
        ("in nineteen eighty", "in 1990", {"ninety": "eighty"}),
        ("a bed room", "a bedroom", {}),
        ("grey cats", "gray cats", {}),
    ],
)
def test_a_transcript_names_misread_words_by_their_sound(spoken, text, misread):
    logp = sound_of(spoken)
    said = place_recognized(logp, tokens(spoken))
    placed = place_text(logp, text, said, said, as_placed, verbatim=True)
    marked = with_misreadings(placed, transcribed_otherwise(said, placed))
    assert {each.slot.text: each.slot.heard for each in marked if each.slot.heard} == misread


def test_a_transcripts_word_stands_for_the_texts_wherever_the_sound_puts_it():
    text = Segment(Role.WORD, Slot("thirsty", scripted=True), 0, 10)
    assert transcribed_otherwise([Segment(Role.WORD, Slot("tea"), 12, 20)], [text]) == {0: "tea"}


def test_a_misread_word_takes_all_of_the_word_that_was_said():
    phones = (Placed("B", 20, 24), Placed("EH1", 24, 30))
    berries = Segment(Role.WORD, Slot("berries", scripted=True), 20, 30, phones)
    straw, cough = (Segment(Role.FRAGMENT, Slot(""), *span) for span in ((5, 20), (50, 60)))
    word, rest = with_misreadings([straw, berries, cough], {1: "strawberries"})
    assert (word.start, word.phones[0].start, word.stop, rest) == (5, 5, 30, cough)


@pytest.mark.parametrize(
    ("word", "near", "absent"),
    [
        ("sheet", {"sheep", "she", "sheets", "eat"}, {"sheet", "shit", "ship"}),
        ("strawberries", {"berries", "straw", "strawberry"}, set()),
        ("want", {"wanted", "wants"}, set()),
    ],
)
def test_near_words_are_a_phone_an_ending_or_a_part_away(word, near, absent):
    table = near_words()
    found = {table.get(each).word for way in ways_of(word) for each in table.near(word, way)}
    assert near <= found and not absent & found


def test_a_long_text_is_placed_in_pieces_with_no_word_lost():
    spoken = " ".join(["black cats sleep _ purple wagons drive home"] * 40)
    logp, text = sound_of(spoken), spoken.replace("_ ", "")
    heard = place_recognized(logp, tokens(text))
    placed = place_text(logp, text, heard, heard, as_placed)
    assert len(logp) > 4500
    assert [(s.slot.text, s.start, s.stop) for s in placed] == [
        (s.slot.text, s.start, s.stop) for s in heard
    ]


WORDS = st.lists(st.sampled_from(["a", "cat", "sleep", "purple", "um", "42"]), max_size=6)


@given(WORDS, st.integers(1, 60), st.integers(0, 99))
def test_any_sound_gives_each_slot_once_and_in_order(words, frames, seed):
    logits = np.random.default_rng(seed).normal(0, 5, (frames, len(CLASSES)))
    logp = (logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)).astype(np.float32)
    slots = [Slot(word, confidence=-1 - index) for index, word in enumerate(words)]
    segments = align(logp, slots)
    own = [s.slot for s in segments if s.slot.confidence < 0 and s.role is not Role.REPEAT]
    assert list(dict.fromkeys(own)) == slots
    edges = [edge for segment in segments for edge in (segment.start, segment.stop)]
    assert edges == sorted(edges)
    assert all(0 <= edge <= frames for edge in edges)
