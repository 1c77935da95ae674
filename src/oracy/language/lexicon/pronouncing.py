"""Phones for any word: from the dictionary, from its digits, or guessed from its spelling."""

import base64
import os
import re
import sqlite3
import threading
import unicodedata
from collections.abc import Iterable
from contextlib import closing
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path

from oracy.core.hub import cached
from oracy.language.lexicon import gruut
from oracy.language.lexicon.abbreviations import expansions
from oracy.language.lexicon.numbers import cardinal, ordinal, readings, roman_value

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


class InContext(str):
    """A word whose place in a text may settle how it sounds: "the US", "has read"."""

    ways: tuple[Pronunciation, ...] = ()

    def __eq__(self, other: object) -> bool:
        """Or a cache would answer for "will read" with what it kept for "has read"."""
        return str.__eq__(self, other) is True and self.ways == getattr(other, "ways", self.ways)

    __hash__ = str.__hash__


def pronunciations(word: str) -> tuple[Pronunciation, ...]:
    """Every accepted way to say a token of `split_words`; never none."""
    return (word.ways if isinstance(word, InContext) else ()) or _anywhere(str(word))


def by_part_of_speech(word: str, *tags: str) -> list[Pronunciation]:
    return [way for tag in tags for way in _tagged().get((word, f"gruut:{tag}"), ())]


def in_turn(words: Iterable[str]) -> Pronunciation:
    return tuple(chain(*(_as_spelt(word)[0] for word in words)))


def letter_names(word: str) -> list[Pronunciation]:
    """A word said letter by letter, with the American z and then the British."""
    # The last entry, since `a` is first the article and then the letter.
    names = [(letter, ways[-1]) for letter in word if (ways := _look_up(letter))]
    zed = tuple(chain(*(("Z", "EH1", "D") if letter == "z" else way for letter, way in names)))
    return list(dict.fromkeys([tuple(chain(*(way for _, way in names))), zed]))


def with_s(stem: Pronunciation) -> Pronunciation:
    if stem[-1] in {"S", "Z", "SH", "ZH", "CH", "JH"}:
        return (*stem, "IH0", "Z")
    return (*stem, "S" if stem[-1] in {"P", "T", "K", "F", "TH"} else "Z")


def is_listed(word: str) -> bool:
    return bool(_look_up(word))


@lru_cache(maxsize=20_000)
def _anywhere(word: str) -> tuple[Pronunciation, ...]:
    """A recogniser, too, writes "km" or "VIII" for the words that it heard."""
    found = [in_turn(way) for way in readings(word)]
    if not found:
        found = [in_turn(way.split()) for way in expansions(word)] + _as_spelt(word)
    if not is_listed(word) and re.fullmatch("[ivx]+", word) and (value := roman_value(word)):
        number = cardinal(value)
        found = [in_turn(way.split()) for way in (number, f"the {ordinal(number)}")] + found
    return tuple(dict.fromkeys(each for each in found if each))[:_MOST_VARIANTS] or (("AH0",),)


@lru_cache(maxsize=1_000)
def _as_spelt(word: str) -> list[Pronunciation]:
    if "." in word or word == "z":
        return letter_names(word)
    plain = unicodedata.normalize("NFKD", word).encode("ascii", "ignore").decode()
    american = re.sub(r"tre(?=s?$)", "ter", plain)
    return _look_up(plain) or _look_up(american) or _unlisted(plain)


def _unlisted(word: str) -> list[Pronunciation]:
    if word.endswith("'s") and (stems := _look_up(word[:-2])):
        return [with_s(stem) for stem in stems]
    may_be_initials = len(word) <= 4
    return [_guessed(word), *letter_names(word) * may_be_initials]


def _look_up(word: str) -> list[Pronunciation]:
    with _lock:
        query = "SELECT phonemes FROM words WHERE word = ? ORDER BY pron_order"
        rows = _dictionary().execute(query, (word,)).fetchall()
    return [_phones(ipa) for (ipa,) in rows]


def _phones(ipa: str) -> Pronunciation:
    return tuple(_ARPABET[symbol] for symbol in ipa.split())


@cache
def _tagged() -> dict[tuple[str, str], list[Pronunciation]]:
    found: dict[tuple[str, str], list[Pronunciation]] = {}
    with closing(_open(gruut.DATA / "lexicon.db")) as published:
        query = "SELECT word, role, phonemes FROM word_phonemes WHERE role != ''"
        for word, role, ipa in published.execute(query):
            found.setdefault((word, role), []).append(_phones(ipa))
    return found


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
    return _open(cached("lexicon-1.db", _write_indexed))


def _open(path: Path) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?immutable=1"
    return sqlite3.connect(uri, uri=True, check_same_thread=False)


def _write_indexed(path: Path) -> None:
    with closing(sqlite3.connect(path)) as copy:
        copy.execute("ATTACH ? AS published", (os.fsencode(gruut.DATA / "lexicon.db"),))
        copy.executescript(
            "CREATE TABLE words AS SELECT word, pron_order, phonemes FROM published.word_phonemes;"
            "CREATE INDEX by_word ON words (word);"
        )
