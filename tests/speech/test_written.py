"""Written forms, placed on a sample and on phone probabilities written by hand."""

import numpy as np

from oracy.core.audio import RATE, read_audio
from oracy.language.lexicon.pronouncing import pronunciations
from oracy.speech.align.forced import place_transcript
from oracy.speech.align.segments import CERTAIN, Slot, align, phone_class
from oracy.speech.align.written import spelt_out
from oracy.speech.assembly import describe
from oracy.speech.frames.posteriors import CLASSES


def hear(said, recognised):
    phones = [phone_class(p) for word in said.split() for p in pronunciations(word)[0]]
    logp = np.where(np.eye(len(CLASSES))[np.repeat(phones, 4)], 0, -12).astype(np.float32)
    return logp, align(logp, [Slot(word, skip_cost=CERTAIN) for word in recognised.split()])


def test_the_sound_chooses_the_reading_where_the_recogniser_fails():
    said = "we left at half past nine today"
    logp, heard = hear(said, "we left at nine dirty bus to day")
    assert spelt_out(logp, "We left at 9:30 today.", heard) == said.split()


def test_a_transcript_and_its_text_may_write_one_reading_differently():
    said = "add three quarters of a kilo"
    logp, heard = hear(said, said)
    transcript = place_transcript(logp, "add 3/4 of a kilo", heard, of_text=True)
    assert [each.slot.text for each in transcript] == said.split()
    assert spelt_out(logp, "Add ¾ kg", transcript) == said.split()


def test_a_written_form_is_rated_as_its_words_and_shown_as_written(engine, samples):
    listener = engine.load()
    recording = listener.hear(read_audio(samples / "fluent" / "fluent-1.opus")[: 8 * RATE])
    text = "The place I enjoy most is a small park beside the river, about {} from my apartment."
    written, spelt = (
        describe(recording, listener.heads, "", text.format(each))
        for each in ("10 mins", "ten minutes")
    )
    assert written.ratings == spelt.ratings
    assert [(word.text, word.outcome) for word in written.words[13:15]] == [
        ("10", "said"),
        ("mins", "said"),
    ]
