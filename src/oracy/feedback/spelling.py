"""A response's words as a reader should see them: with capitals and stops, and nothing unfit."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from oracy.core.analysis import VOWELS, Analysis, Outcome, Word
from oracy.feedback.sentences import sentence_ends
from oracy.language.lexicon.offensive import is_offensive
from oracy.language.lexicon.pronouncing import letter_names
from oracy.language.lexicon.tokens import normalized, split_words
from oracy.language.lexicon.word_classes import word_set
from oracy.language.reading.forms import written_words
from oracy.speech.align.comparison import compare

WITHHELD = "(a word)"
_PROPER = word_set(
    """monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays
    thursdays fridays saturdays sundays january february april june july august september october
    november december christmas english american british european african asian arabic chinese
    french german italian japanese korean mexican portuguese russian spanish"""
)
_LONGEST_GAP = 80


class Spelt(NamedTuple):
    text: str
    before: str = ""
    after: str = " "
    """Punctuation, and a space unless the next word is joined on, as in `6-8`."""
    opens: bool = False
    """It starts a sentence, where it takes a capital."""


def spell(analysis: Analysis, *, candid: bool = False) -> list[Spelt]:
    """One for each of its `words`. `candid` is for staff, who must see every word."""
    given = analysis.task
    asked = [given.prompt, given.passage, *given.key_points] if given else []
    fit = set(split_words(" ".join(filter(None, asked))))
    candid = candid or analysis.recognizer == "transcript"
    spelt = [Spelt(plain(word, candid=candid or word.text in fit)) for word in analysis.words]
    if analysis.text is not None:
        places = [n for n, word in enumerate(analysis.words) if word.outcome != Outcome.INSERTED]
        for n, found in _in_text([analysis.words[n].text for n in places], analysis.text):
            spelt[places[n]] = found
        return spelt
    start = 0
    for end, stop in sentence_ends(analysis).items():
        spelt[start] = spelt[start]._replace(opens=True)
        spelt[end] = spelt[end]._replace(after=f"{stop} ")
        start = end + 1
    return spelt


def plain(word: Word, *, candid: bool = False) -> str:
    if is_withheld(word) and not candid:
        return WITHHELD
    return word.text.upper() if _is_said_in_letters(word) else capitalized(word.text)


def is_withheld(word: Word) -> bool:
    """An offensive word that no text has may be only the recogniser's guess."""
    return word.outcome in (None, Outcome.INSERTED) and is_offensive(word.text)


def heard_instead(word: Word) -> str:
    """What a misread word was heard as, in quotation marks if it is fit to be shown."""
    heard = word.heard or ""
    return "another word" if is_offensive(heard) else f"“{capitalized(heard)}”"


def capitalized(words: str) -> str:
    """With the capitals that these words have anywhere."""
    return " ".join(
        word.capitalize() if word in _PROPER or word.partition("'")[0] == "i" else word
        for word in words.split()
    )


def _is_said_in_letters(word: Word) -> bool:
    phones = [phone.phone for phone in word.phones]
    if not 1 < len(word.text) <= sum(phone in VOWELS for phone in phones):
        return False
    return any(phones == [each.rstrip("012") for each in way] for way in letter_names(word.text))


def _in_text(words: Sequence[str], text: str) -> Iterator[tuple[int, Spelt]]:
    """The words that stand in the text, by their numbers. One that was broken off does not."""
    text = unicodedata.normalize("NFC", text)
    written = written_words(text)
    spans = dict(_spans(written, text))
    gaps = [
        re.sub(r"\s+", " ", text[end:start])
        for end, start in zip(
            [0, *(end for _, end in spans.values())],
            [*(start for start, _ in spans.values()), len(text)],
            strict=True,
        )
    ]
    found = {}
    for at, (number, (start, end)) in enumerate(spans.items()):
        before = gaps[at].partition(" ")[2] if at else gaps[0].lstrip()
        after = "".join(gaps[at + 1].partition(" ")[:2]) if gaps[at + 2 :] else f"{gaps[-1]} "
        found[number] = Spelt(text[start:end], before, after)
    for block in compare(words, written):
        if block.same:
            pairs = zip(block.given, block.heard, strict=True)
            yield from ((ours, found[theirs]) for ours, theirs in pairs if theirs in found)


def _spans(words: Sequence[str], text: str) -> Iterator[tuple[int, tuple[int, int]]]:
    """Where each word stands in the text."""
    letters = [_folded(letter) for letter in text]
    places = [at for at, each in enumerate(letters) for _ in each]
    folded, done = "".join(letters), 0
    for number, word in enumerate("".join(map(_folded, each)) for each in words):
        start = folded.find(word, done, done + len(word) + _LONGEST_GAP)
        if word and start >= 0:
            done = start + len(word)
            yield number, (places[start], places[done - 1] + 1)


def _folded(letter: str) -> str:
    return "".join(normalized({"&": "and", "º": "°"}.get(letter, letter)).lower().split())
