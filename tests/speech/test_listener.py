"""Real sound through the real networks."""

import csv
from dataclasses import astuple, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein
from threadpoolctl import threadpool_limits

from oracy.core.analysis import Disfluency, Outcome, Word
from oracy.core.audio import RATE, read_audio
from oracy.core.errors import UnreadableError
from oracy.core.task import Task
from oracy.language.lexicon.tokens import split_words
from oracy.language.reading.spoken import as_read, as_written
from oracy.scoring.scorer import score_response
from oracy.speech.assembly import describe
from oracy.speech.listener import Listener

SENTENCE = "The place I enjoy most is a small park beside the river"


@pytest.fixture(scope="module")
def listener(engine):
    return engine.load()


@pytest.fixture(scope="module")
def answers(samples):
    with (samples / "manifest.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["test"] == "fluent"]
    return [(read_audio(samples / row["audio"]), split_words(row["said"])) for row in rows[:2]]


@pytest.fixture(scope="module")
def sentence(listener, answers):
    sound = answers[0][0][: 8 * RATE]
    river = next(word for word in listener.analyze(sound, id="").words if word.text == "river")
    return sound[: round(river.end * RATE) + 400]


@pytest.fixture(scope="module")
def described(listener, sentence):
    recording = listener.hear(sentence)
    return lambda text=None, transcript=None: describe(
        recording, listener.heads, "", text, transcript
    )


def texts(analysis):
    return [word.text for word in analysis.words]


def spliced(sound, seconds, extra):
    at = round(seconds * RATE)
    return np.concatenate([sound[:at], extra, sound[at:]], dtype=np.float32)


def test_a_sentence_gets_its_words_and_their_phones(described):
    analysis = described()
    assert texts(analysis) == split_words(SENTENCE)
    assert [phone.phone for phone in analysis.words[1].phones] == ["P", "L", "EY", "S"]
    phones = [phone for word in analysis.words for phone in word.phones]
    assert all(a.start < a.end <= b.start for a, b in pairwise(phones))
    assert analysis.ratings.delivery > 8.3


def test_long_speech_loses_and_doubles_no_word(listener, answers):
    sound = np.concatenate([each for each, _ in answers])
    said = [word for _, words in answers for word in words]
    analysis = listener.analyze(sound, id="")
    assert len(sound) > 60 * RATE
    assert Levenshtein.distance(said, texts(analysis)) < 0.06 * len(said)
    assert abs(len(analysis.words) - len(said)) <= 4
    assert all(a.text != b.text and a.end <= b.start for a, b in pairwise(analysis.words))
    assert Listener(threads=1).analyze(sound, id="") == analysis


@pytest.mark.parametrize("seconds", [0.3, 1.0, 7.0])
def test_a_pause_is_measured_on_the_sound(listener, sentence, described, seconds):
    # Between two long words: a cut after "a" leaves too little of it to hear.
    at = described().words[8].start
    analysis = listener.analyze(spliced(sentence, at, np.zeros(int(seconds * RATE))), id="")
    assert texts(analysis) == split_words(SENTENCE)
    assert analysis.words[8].start - analysis.words[7].end == pytest.approx(seconds, abs=0.081)


def test_the_threads_of_numpy_change_nothing(listener, samples):
    unclear = read_audio(samples / "anomalous" / "not-english.opus")[: 10 * RATE]
    with threadpool_limits(1):
        alone = listener.analyze(unclear, id="")
    with threadpool_limits(2):
        assert listener.analyze(unclear, id="") == alone


def test_words_said_twice_are_a_repetition(listener, sentence, described):
    small, park = described().words[7:9]
    again = np.r_[sentence[round(small.start * RATE) : round(park.end * RATE)], np.zeros(4000)]
    words = listener.analyze(spliced(sentence, small.start, again), id="").words
    assert [w.text for w in words if w.disfluency is Disfluency.REPETITION] == ["small", "park"]


def test_pauses_between_all_words_lower_the_ratings(listener, sentence, described):
    for word in described().words[:0:-1]:
        sentence = spliced(sentence, word.start, np.zeros(RATE * 3 // 4))
    broken, whole = listener.analyze(sentence, id="").ratings, described().ratings
    assert broken.fluency < whole.fluency - 2
    assert broken.delivery < whole.delivery - 0.7


def test_a_flat_voice_lowers_prosody_alone(listener, sentence, described):
    recording = listener.hear(sentence)
    pitch = recording.heard.posteriors.features.pitch
    pitch[pitch > 0] = np.median(pitch[pitch > 0])
    flat, lively = describe(recording, listener.heads, "", None).ratings, described().ratings
    assert flat.prosody < lively.prosody - 1
    assert flat.pronunciation > lively.pronunciation - 0.5


@pytest.mark.parametrize(
    ("change", "shift"),
    [
        (lambda x: x / 10, 0),
        (lambda x: x + 0.05, 0),
        (lambda x: -x, 0),
        (lambda x: np.pad(x, 5 * RATE), 5),
    ],
    ids=["quieter", "offset", "inverted", "padded"],
)
def test_gain_offset_and_silence_change_nothing(listener, sentence, described, change, shift):
    before, after = described(), listener.analyze(change(sentence), id="")
    assert texts(after) == texts(before)
    starts = [word.start + shift for word in before.words]
    assert [word.start for word in after.words] == pytest.approx(starts, abs=0.041)
    assert after.ratings.delivery == pytest.approx(before.ratings.delivery, abs=0.1)


@pytest.mark.parametrize("kind", ["zeros", "hiss", "hum", "clicks", "one sample"])
def test_silence_and_noise_give_no_words(listener, kind):
    time = np.arange(6 * RATE) / RATE
    sound = {
        "zeros": time * 0,
        "hiss": np.random.default_rng(0).normal(0, 0.1, len(time)),
        "hum": 0.2 * np.sign(np.sin(2 * np.pi * 50 * time)),
        "clicks": 1.0 * (time % 0.5 < 0.002),
        "one sample": np.ones(1),
    }[kind].astype(np.float32)
    assert listener.analyze(sound, id="").words == ()
    assert listener.analyze(sound, id="", text="Good morning.").spoken == ()


def test_each_word_of_a_text_gets_its_outcome(described):
    analysis = described("The place I enjoy most is a park beside the beautiful river.")
    unusual = {w.text: w.outcome for w in analysis.words if w.outcome is not Outcome.SAID}
    assert unusual == {"small": Outcome.INSERTED, "beautiful": Outcome.OMITTED}
    assert analysis.text_match > 0.9


def test_a_word_said_as_another_scores_lowest(described):
    analysis = described(SENTENCE.replace("park", "peach"))
    worst = min(analysis.words, key=lambda word: word.score)
    assert (worst.text, worst.outcome) == ("peach", Outcome.MISPRONOUNCED)
    assert analysis.ratings.pronunciation < described(SENTENCE).ratings.pronunciation


@pytest.mark.parametrize(
    ("said", "written"),
    [("park", "bark"), ("most", "must"), ("river", "rivers"), ("enjoy", "joy"), ("small", "green")],
)
def test_a_misread_word_says_what_was_heard_and_costs_points(described, said, written):
    analysis = described(SENTENCE.replace(said, written))
    unusual = [(w.text, w.outcome, w.heard) for w in analysis.words if w.outcome != Outcome.SAID]
    assert unusual == [(written, Outcome.MISPRONOUNCED, said)]
    result = score_response(analysis, Task())
    assert result.features["fidelity"] == pytest.approx(1 - 1 / len(analysis.words))
    assert result.score < score_response(described(SENTENCE), Task()).score - 0.15


@pytest.mark.parametrize(
    ("said", "written"), [("leave", "live"), ("desk", "dusk"), ("bags", "bags")]
)
def test_a_word_with_a_neighbouring_vowel_is_misread(listener, said, written):
    sound = read_audio(Path(__file__).parents[1] / "voices" / "audio" / "repeated.opus")
    text = "Please leave your bags at the desk".replace(said, written)
    words = listener.analyze(sound, id="", text=text).words
    assert [(w.text, w.heard) for w in words if w.heard] == [(written, said)] * (said != written)


def test_a_misread_part_of_a_written_form_names_the_whole_of_what_was_said():
    parts = zip(as_read("25", []), (None, "nine"), strict=True)
    (number,) = as_written(Word(part, outcome=Outcome.SAID, heard=heard) for part, heard in parts)
    assert (number.text, number.heard) == ("25", "twenty nine")


def test_a_homophone_is_no_misreading(described):
    words = described(SENTENCE.replace(" I ", " eye ")).words
    assert "eye" in [word.text for word in words]
    assert {(word.outcome, word.heard) for word in words} == {(Outcome.SAID, None)}


@pytest.mark.parametrize(
    "text",
    [
        f"{SENTENCE} And there are two reasons why it is the one that I like.",
        f"Let me tell you about my town. {SENTENCE}",
        SENTENCE.replace("river", "beautiful river"),
    ],
)
def test_an_omission_leaves_the_ratings_of_what_was_said(described, text):
    analysis = described(text)
    assert [word.text for word in analysis.spoken] == split_words(SENTENCE)
    assert astuple(analysis.ratings) == pytest.approx(
        astuple(described(SENTENCE).ratings), abs=0.02
    )


def test_another_sentence_is_no_attempt_at_the_text(described):
    assert described("My brother bought three tickets for the concert on Friday.").text_match < 0.1


def test_a_transcript_takes_the_place_of_recognition(described):
    corrected = described(transcript=SENTENCE.replace("river", "Rivah"))
    assert texts(corrected)[-1] == "rivah"
    assert corrected.words[-1].start == pytest.approx(described().words[-1].start, abs=0.041)
    assert corrected.recognizer == "transcript"


def test_an_unchanged_transcript_changes_no_time_or_rating(described):
    same, heard = described(transcript=SENTENCE), described()
    assert same.ratings == heard.ratings
    assert [replace(w, score=0, phones=()) for w in same.words] == [
        replace(w, score=0, phones=()) for w in heard.words
    ]


def test_a_text_or_its_transcript_takes_nothing_from_a_good_reading(described):
    read = astuple(described(SENTENCE).ratings)
    assert astuple(described(SENTENCE, SENTENCE).ratings) == pytest.approx(read, abs=0.01)
    assert read == pytest.approx(astuple(described().ratings), abs=0.1)


def test_a_transcript_overrules_the_sound_on_what_was_read(described):
    words = described(SENTENCE, SENTENCE.replace("small", "tall")).words
    assert {w.text for w in words if w.outcome is not Outcome.SAID} == {"small"}
    assert [word.heard for word in words if word.heard] == ["tall"]


def test_the_unread_half_of_a_text_is_omitted(described):
    rest = "and there are two reasons why it is the one that I like"
    analysis = described(f"{SENTENCE} {rest}")
    assert [w.text for w in analysis.words if w.outcome is Outcome.OMITTED] == split_words(rest)
    assert analysis.text_match > 0.5


def test_long_speech_that_holds_a_short_text_is_no_attempt_at_it(described):
    assert described("park").text_match < 0.1


def test_one_word_is_heard(listener, sentence, described):
    park = described().words[8]
    sound = np.pad(sentence[round(park.start * RATE) : round(park.end * RATE)], RATE)
    assert [word.outcome for word in listener.analyze(sound, id="", text="park").spoken] == [
        Outcome.SAID
    ]


@pytest.mark.parametrize("gain", [0.3, 0.01])
def test_a_loud_beep_changes_nothing(listener, sentence, described, gain):
    beep = 0.9 * np.sin(2 * np.pi * 1000 * np.arange(RATE // 2) / RATE)
    analysis = listener.analyze(spliced(sentence * gain, 0, np.pad(beep, RATE // 2)), id="")
    assert texts(analysis) == split_words(SENTENCE)
    assert analysis.sound.clipping < 0.05
    assert analysis.ratings.delivery == pytest.approx(described().ratings.delivery, abs=0.3)


@pytest.mark.parametrize("text", ["...", "我喜欢公园"])
def test_a_text_with_no_english_is_refused(listener, samples, text):
    with pytest.raises(UnreadableError, match="has no words"):
        listener.listen(samples / "fluent" / "fluent-1.opus", id="", text=text)


def test_a_native_sentence_has_no_wrong_sound_or_stress(described):
    for analysis in (described(), described(SENTENCE)):
        phones = [phone for word in analysis.words for phone in word.phones]
        assert [(phone.wrong, phone.misstressed) for phone in phones] == [(None, None)] * len(
            phones
        )


def test_a_near_miss_names_the_sound_that_was_made(described):
    bark = described(SENTENCE.replace("park", "bark")).words[8]
    assert [(phone.phone, phone.made) for phone in bark.phones if phone.made] == [("B", "P")]
