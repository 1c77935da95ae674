"""Phones for any word: from the dictionary, from its digits, or guessed from its spelling."""

import base64
import os
import sqlite3
import threading
import unicodedata
from contextlib import closing
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path

from oracy.core.hub import cached
from oracy.language.lexicon import gruut
from oracy.language.lexicon.numbers import readings

Pronunciation = tuple[str, ...]
"""ARPAbet phones; a vowel ends in its stress digit."""

_VOWELS = {
    "ɑ": "AA", "æ": "AE", "ʌ": "AH", "ə": "AH", "ɔ": "AO", "aʊ": "AW", "aɪ": "AY", "ɛ": "EH",
    "ɚ": "ER", "eɪ": "EY", "ɪ": "IH", "i": "IY", "oʊ": "OW", "ɔɪ": "OY", "ʊ": "UH", "u": "UW",
}  # fmt: skip
_CONSONANTS = {
    "b": "B", "t͡ʃ": "CH", "d": "D", "ð": "DH", "f": "F", "ɡ": "G", "h": "HH", "d͡ʒ": "JH",
    "k": "K", "l": "L", "m": "M", "n": "N", "ŋ": "NG", "p": "P", "ɹ": "R", "s": "S", "ʃ": "SH",
    "t": "T", "θ": "TH", "v": "V", "w": "W", "j": "Y", "z": "Z", "ʒ": "ZH",
}  # fmt: skip
_ARPABET = _CONSONANTS | {
    mark + ipa: phone + digit
    for ipa, phone in _VOWELS.items()
    for mark, digit in (("", "0"), ("ˈ", "1"), ("ˌ", "2"))
}
PHONES = tuple(sorted({*_VOWELS.values(), *_CONSONANTS.values()}))
_MOST_VARIANTS = 8
_CONTEXT_LETTERS = 3
_lock = threading.Lock()


@lru_cache(maxsize=20_000)
def pronunciations(word: str) -> tuple[Pronunciation, ...]:
    """Every accepted way to say a token of `split_words`; never none."""
    if ways := readings(word):
        found = [tuple(chain(*(pronunciations(part)[0] for part in way))) for way in ways]
    elif "." in word:
        found = [_spelled(word)]
    else:
        plain = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode()
        found = _look_up(plain) or _unlisted(plain)
    return tuple(dict.fromkeys(each for each in found if each))[:_MOST_VARIANTS] or (("AH0",),)


def is_listed(word: str) -> bool:
    return bool(_look_up(word))


def _unlisted(word: str) -> list[Pronunciation]:
    if word.endswith("'s") and (stems := _look_up(word[:-2])):
        return [stem + _possessive(stem[-1]) for stem in stems]
    may_be_initials = len(word) <= 4
    return [_guessed(word), *[_spelled(word)] * may_be_initials]


def _possessive(last: str) -> Pronunciation:
    if last in {"S", "Z", "SH", "ZH", "CH", "JH"}:
        return ("IH0", "Z")
    return ("S",) if last in {"P", "T", "K", "F", "TH"} else ("Z",)


def _spelled(word: str) -> Pronunciation:
    # The last entry, since `a` is first the article and then the letter.
    return tuple(chain(*(ways[-1] for letter in word if (ways := _look_up(letter)))))


def _look_up(word: str) -> list[Pronunciation]:
    with _lock:
        query = "SELECT phonemes FROM words WHERE word = ? ORDER BY pron_order"
        rows = _dictionary().execute(query, (word,)).fetchall()
    return [tuple(_ARPABET[symbol] for symbol in ipa.split()) for (ipa,) in rows]


def _guessed(word: str) -> Pronunciation:
    """gruut's letter-to-sound model, whose features and labels are in base 64."""
    letters = [base64.b64encode(letter.encode()).decode() for letter in word]
    contexts = []
    for index, letter in enumerate(letters):
        context = ["bias", f"grapheme:{letter}"]
        context += ["begin"] * (index == 0) + ["end"] * (index == len(letters) - 1)
        context += [
            f"grapheme{step:+}:{letters[index + step]}"
            for step in range(-_CONTEXT_LETTERS, _CONTEXT_LETTERS + 1)
            if step and 0 <= index + step < len(letters)
        ]
        contexts.append(context)
    labels = gruut.field("g2p").tag(contexts)
    symbols = "|".join(base64.b64decode(label).decode() for label in labels).split("|")
    return tuple(_ARPABET[symbol] for symbol in symbols if symbol in _ARPABET)


@cache
def _dictionary() -> sqlite3.Connection:
    # The published file has no index, and reading it whole would slow every start.
    path = cached("lexicon-1.db", _write_indexed)
    uri = f"{path.absolute().as_uri()}?immutable=1"
    return sqlite3.connect(uri, uri=True, check_same_thread=False)


def _write_indexed(path: Path) -> None:
    with closing(sqlite3.connect(path)) as copy:
        copy.execute("ATTACH ? AS published", (os.fsencode(gruut.DATA / "lexicon.db"),))
        copy.executescript(
            "CREATE TABLE words AS SELECT word, pron_order, phonemes FROM published.word_phonemes;"
            "CREATE INDEX by_word ON words (word);"
        )
