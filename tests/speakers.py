"""Analyses of any words, with the delivery of a fluent or of a halting speaker."""

from builders import heard, word

from oracy.core.analysis import FRAME_SECONDS, Outcome, Phone, Ratings, Sound
from oracy.language.lexicon.tokens import split_words

FLUENT = {"gap": 0.02, "rating": 9.0, "cost": 0.6}
HALTING = {"gap": 0.8, "rating": 6.5, "cost": 1.4}


def says(writing, speaker=FLUENT, confidence=0.85, text=None, text_match=None, **sound):
    """A syllable lasts 0.2 s, and a word has one for every three or four letters."""
    words, power, clock = [], [], 0.0
    for spelling in split_words(writing):
        starts = [clock + 0.2 * at for at in range(max(1, round(len(spelling) / 3.3)))]
        phones = tuple(Phone("AA", at, at + 0.2, 1, speaker["cost"], -0.3) for at in starts)
        fields = {"phones": phones, "confidence": confidence, "outcome": text and Outcome.SAID}
        words.append(word(spelling, clock, phones[-1].end, **fields))
        clock = phones[-1].end + speaker["gap"]
    level = sound.setdefault("level", -20.0)
    frames = round(clock / FRAME_SECONDS) or 100
    power = tuple(level - 16 * (at % 2) for at in range(frames))
    sound.setdefault("speech_seconds", sum(each.duration for each in words))
    return heard(
        words,
        sound=Sound(power, (120.0,) * frames, **sound),
        ratings=Ratings(*[speaker["rating"]] * 4) if words else None,
        text=text,
        text_match=text_match,
    )
