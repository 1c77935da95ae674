"""A text or a transcript that comes with a recording, and the limits on it."""

import re
from dataclasses import replace
from pathlib import Path

from oracy.core.analysis import Outcome, Word
from oracy.core.errors import UnreadableError
from oracy.language.lexicon.tokens import split_words
from oracy.language.reading.forms import written_words

MAX_CHARACTERS = 100_000
MAX_WORDS = 10_000
MAX_LETTERS = 100
MAX_WORDS_PER_SECOND, _SPARE_WORDS = 10, 50


def check_words(source: Path | str, text: str | None, transcript: str | None) -> None:
    for name, writing in (("text", text or ""), ("transcript", transcript or "")):
        if limit := _limit_passed(writing):
            raise UnreadableError(f"{source}: its {name} is past the limit of {limit}.")
    if text is not None and not re.search("[a-z0-9]", " ".join(split_words(text))):
        raise UnreadableError(f'{source}: its text, "{text[:40]}", has no words of English.')


def check_pace(source: Path | str, transcript: str | None, seconds: float) -> None:
    """A text may be left unfinished, but a transcript says that all of its words were spoken."""
    count = len(split_words(transcript or ""))
    if count > _SPARE_WORDS + MAX_WORDS_PER_SECOND * seconds:
        raise UnreadableError(
            f"{source}: its transcript has {count:,} words, which cannot be said in "
            f"{seconds:.1f} s. Check that it is this recording's."
        )


def unsaid(text: str | None) -> tuple[Word, ...]:
    """The words of an analysis in which nothing was said."""
    omitted = Word("", confidence=0.0, score=0.0, outcome=Outcome.OMITTED)
    return tuple(replace(omitted, text=word) for word in written_words(text or ""))


def _limit_passed(writing: str) -> str | None:
    if len(writing) > MAX_CHARACTERS:
        return f"{MAX_CHARACTERS:,} characters"
    words = split_words(writing)
    if len(words) > MAX_WORDS:
        return f"{MAX_WORDS:,} words"
    if len(longest := max(words, key=len, default="")) > MAX_LETTERS:
        return f'{MAX_LETTERS} letters in a word, at "{longest[:20]}..."'
    return None
