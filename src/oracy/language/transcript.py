"""An analysis from words alone, for a row that has no recording."""

from oracy.core.analysis import Analysis, Kind, Word
from oracy.core.task import Task
from oracy.language.lexicon.tokens import as_filler, split_words
from oracy.language.syntax.disfluency import mark_disfluencies

_STAND_IN = "I would like to tell you about a small town near the sea where we spent every summer."


def stand_in(task: Task) -> Analysis:
    """An answer to rehearse on, so that what scoring needs is loaded before anyone waits for it."""
    return analyze_transcript("", _STAND_IN, task.text).answering(task)


def analyze_transcript(id: str, transcript: str, text: str | None = None) -> Analysis:
    words = [
        Word(filler, Kind.FILLER) if (filler := as_filler(word)) else Word(word)
        for word in split_words(transcript)
    ]
    said = " ".join(word.text for word in words)
    marked = mark_disfluencies(words)
    return Analysis(id, 0.0, marked, text=text, recognized=said, recognizer="transcript")
