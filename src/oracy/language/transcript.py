"""An analysis from words alone, for a row that has no recording."""

from oracy.core.analysis import Analysis, Kind, Word
from oracy.language.lexicon.tokens import as_filler, split_words
from oracy.language.syntax.disfluency import mark_disfluencies


def analyze_transcript(id: str, transcript: str, text: str | None = None) -> Analysis:
    words = [
        Word(filler, Kind.FILLER) if (filler := as_filler(word)) else Word(word)
        for word in split_words(transcript)
    ]
    said = " ".join(word.text for word in words)
    marked = mark_disfluencies(words)
    return Analysis(id, 0.0, marked, text=text, recognized=said, recognizer="transcript")
