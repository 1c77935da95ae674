"""Real readings with their texts changed, so that what was really said at each word is known."""

from functools import cache
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Levenshtein

from oracy.language.lexicon.pronouncing import is_listed
from oracy.speech.align.miscues import near_words
from oracy.speech.align.near_words import CONFUSIONS, one_phone_away, ways_of
from scripts.hearing.near_words import common_words

# A `confusion` is one phone away too, and as learners get it wrong: "ship" is read for "sheep".
SUBSTITUTIONS = {"phone": 0.28, "confusion": 0.26, "ending": 0.23, "part": 0.11, "unrelated": 0.12}
_ENDINGS = ("s", "es", "d", "ed", "ing", "ly", "er", "est")


class TextWord(NamedTuple):
    text: str
    change: str
    """One of `SUBSTITUTIONS`, `added` if it was never read, or empty."""
    index: int | None
    """Among the words that were read."""


_vocabulary = cache(common_words)


@cache
def _by_part():
    """For each word, the longer ones that begin or end with it, and those that it does with."""
    related = {}
    for word in _vocabulary():
        for size in range(3, len(word) - 2):
            for part, rest in ((word[:size], word[size:]), (word[-size:], "")):
                if part in _vocabulary() and rest not in _ENDINGS and _holds(word, part):
                    related.setdefault(part, []).append(word)
                    related.setdefault(word, []).append(part)
    return related


def _holds(whole, part):
    return any(inner in outer for inner in ways_of(part) for outer in ways_of(whole))


def _confusable(said):
    """The pronunciations that one of the usual mistakes would turn into this one."""
    return {
        said[:at] + bytes([wanted]) + said[at + 1 :]
        for wanted, made in CONFUSIONS
        for at, phone in enumerate(said)
        if phone == made
    }


@cache
def _choices(word, change):
    if change in ("phone", "confusion"):
        around = one_phone_away if change == "phone" else _confusable
        near = (near_words().get(each) for way in ways_of(word) for each in around(way))
        found = {entry.word for entry in near if entry} - set(_choices(word, "ending")[0])
    elif change == "ending":
        found = {word + each for each in _ENDINGS if word.endswith("e") or each != "d"}
        found |= {word.removesuffix(each) for each in _ENDINGS}
        found = {w for w in found & _vocabulary().keys() if _holds(w, word) or _holds(word, w)}
        found = {each for each in found if min(len(each), len(word)) > 2}
    else:
        found = set(_by_part().get(word, ()))
    return _weighted(sorted(each for each in found if ways_of(each).isdisjoint(ways_of(word))))


def _weighted(words):
    """Common words are likelier, though less so than in running text."""
    return words, np.cumsum([10 ** (0.6 * _vocabulary()[word]) for word in words])


def _drawn(words, totals, rng):
    return words[totals.searchsorted(rng.uniform(0, totals[-1]))] if words else None


@cache
def _every_word():
    return _weighted(list(_vocabulary()))


def replacement(word, change, rng):
    """A word to write where `word` was read, or None if there is none of this kind."""
    if not is_listed(word):
        return None
    if change != "unrelated":
        return _drawn(*_choices(word, change), rng)
    while True:
        other = _drawn(*_every_word(), rng)
        pairs = [(a, b) for a in ways_of(word) for b in ways_of(other)]
        if all(Levenshtein.distance(a, b) > max(1, 0.6 * max(len(a), len(b))) for a, b in pairs):
            return other


def unaltered(words):
    return [TextWord(word, "", index) for index, word in enumerate(words)]


def with_one_change(words, change, eligible, rng):
    """None if no `eligible` word allows it."""
    text = unaltered(words)
    for index in rng.permutation(np.flatnonzero(eligible)).tolist():
        if other := replacement(words[index], change, rng):
            text[index] = TextWord(other, change, index)
            return text
    return None


def with_addition(words, added, at):
    text = unaltered(words)
    return [*text[:at], *(TextWord(word, "added", None) for word in added), *text[at:]]


def with_many_changes(words, eligible, others, rng):
    """Changes of every kind, and words that the text lacks. `others` are running text."""
    rate, text = rng.uniform(0.1, 0.45), []
    for index in range(len(words) + 1):
        if rng.random() < (0.08 if index in (0, len(words)) else 0.04):
            first, count = rng.integers(len(others)), rng.choice([1, 1, 1, 1, 1, 1, 2, 3, 6, 12])
            beside = words[max(index - 1, 0) : index + 1]
            added = others[first : first + count]
            text += [TextWord(word, "added", None) for word in added if word not in beside]
        if index == len(words) or (eligible[index] and rng.random() < 0.025):
            continue
        change = rng.choice(list(SUBSTITUTIONS), p=list(SUBSTITUTIONS.values()))
        other = eligible[index] and rng.random() < rate and replacement(words[index], change, rng)
        text.append(TextWord(other, change, index) if other else TextWord(words[index], "", index))
    return text or unaltered(words)
