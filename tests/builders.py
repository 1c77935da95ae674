"""Test data in one line."""

from oracy.core.analysis import FRAME_SECONDS, Analysis, Kind, Sound, Word
from oracy.core.task import Task
from oracy.language.lexicon.tokens import as_filler, split_words
from oracy.measures.sample import Sample


def word(text, start=0.0, end=0.0, **fields):
    return Word(text, Kind.FILLER if as_filler(text) else Kind.WORD, start, end, **fields)


def heard(words, **fields):
    """An analysis of these words, over a flat and clean signal."""
    duration = fields.pop("duration", words[-1].end + 0.5 if words else 5.0)
    frames = round(duration / FRAME_SECONDS)
    voiced = sum(each.duration for each in words)
    fields.setdefault("sound", Sound((-20.0,) * frames, (120.0,) * frames, speech_seconds=voiced))
    fields.setdefault("recognized", " ".join(each.text for each in words))
    return Analysis(fields.pop("id", "response"), duration, tuple(words), **fields)


def timeline(spec, **fields):
    """`timeline("I 0.0-0.2 | think 0.2-0.6")`"""
    entries = (entry.split() for entry in spec.split("|") if entry.strip())
    return heard([word(t.lower(), *map(float, times.split("-"))) for t, times in entries], **fields)


def speech(writing, seconds_per_word=0.4, **fields):
    """An analysis of these words said evenly."""
    words = [
        word(text, round(i * seconds_per_word, 3), round((i + 1) * seconds_per_word, 3))
        for i, text in enumerate(split_words(writing))
    ]
    return heard(words, **fields)


def sample(analysis, **task):
    return Sample(analysis, Task(text=analysis.text, **task))
