"""How far a response is about what the task asked."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from oracy.language import stored
from oracy.language.lexicon import trigram
from oracy.language.lexicon.tokens import split_words
from oracy.language.lexicon.word_classes import is_content, stem, word_set
from oracy.language.meaning.embedding import Meaning, Vectors, embed, unit

# What prompts say about how to answer, and words too light to be a subject.
_NO_SUBJECT = word_set(
    """please describe description explain explanation tell talk speak say give use using include
    support discuss summarize summarise state answer answers response question questions reason
    reasons example examples detail details detailed specific opinion view think agree disagree
    following statement prefer rather choose better look see show shows shown showing picture
    pictures photo photograph image scene happening happens happened make story begin beginning
    start end role play card imagine situation second seconds minute minutes prepare topic subject
    task people thing things way ways freely possible based series sequence ask want wanted go goes
    going went get got come take took two three four five six first last day week thank good right
    little bit usually kind know main points point made lecture passage text article professor
    speaker conversation heard introduce choice words clearly"""
)
# `Describe a skill ...` can be answered about sewing or Spanish, with no word in common.
_OPEN = re.compile(
    r"\b(?:(?:describe|about|of|recall|name|choose) (?:an?|one|some)(?: \S+){0,2}?"
    r" (?:person|place|object|item|thing|possession|skill|time|occasion|event|experience|memory"
    r"|moment|decision|goal|problem|challenge|mistake|achievement|activity|hobby|habit|change"
    r"|book|film|movie|gift|day)|(?:describe|about) (?:something|someone|somebody|yourself))\b"
    r"(?! (?:of|in the picture))"
)
_OPEN_LOG_ODDS = 2.0
# Most answers are honest. These odds put one half at 1 to 2% of false alarms.
_PRIOR_LOG_ODDS = 1.4
# The likeness at which a key point starts to count, and at which it counts in full.
_POINT_MISSED, _POINT_MADE = 0.3, 0.6


@dataclass(frozen=True)
class Statement:
    """A prompt, a key point or a response, ready to be compared."""

    words: Sequence[str]
    meaning: Meaning
    subject: list[str]
    """The words that say what it is about."""
    vectors: Vectors
    """A row for each of those."""

    @cached_property
    def weights(self) -> Vectors:
        """Each subject word's share, which is greater for a rarer word."""
        rarity = np.clip([6.3 - trigram.zipf(word) for word in self.subject], 0.3, 3)
        return np.asarray(rarity / rarity.sum(), dtype=np.float32)

    @cached_property
    def gist(self) -> Vectors:
        return unit(self.weights @ self.vectors)

    @cached_property
    def question(self) -> Vectors:
        """What it asks and what it asks about, together."""
        return unit(self.meaning.whole + self.gist)


@dataclass(frozen=True)
class Background:
    """What questions and answers are like in general."""

    reference: Vectors
    """The gist of each of some sixty ordinary prompts."""
    question: Vectors
    answer: Vectors
    """The mean question and the mean answer."""
    encode: Vectors
    decode: Vectors
    """Their product maps a question to the answer that it tends to get, both less their means."""
    prompt_kinds: Vectors
    answer_kinds: Vectors
    """A row each for descriptions, stories, role plays and talk. Texts of one kind are alike
    whatever their subject, which has to be allowed for."""


def read(words: Sequence[str], without: frozenset[str] = frozenset()) -> Statement | None:
    """None if no word in it names a subject."""
    kept = [i for i, word in enumerate(words) if is_content(word) and word not in without]
    if not kept:
        return None
    meaning = embed(words)
    return Statement(words, meaning, [words[i] for i in kept], meaning.words[kept])


@lru_cache(maxsize=128)
def read_prompt(prompt: str) -> Statement | None:
    return read(split_words(prompt), _NO_SUBJECT)


@lru_cache(maxsize=128)
def read_point(point: str) -> Statement | None:
    return read(split_words(point))


def similarity(response: Statement, prompt: Statement) -> float:
    return float(response.meaning.whole @ prompt.meaning.whole)


def coherence(response: Statement) -> float | None:
    pieces = response.meaning.pieces
    return float((pieces[:-1] * pieces[1:]).sum(axis=1).mean()) if len(pieces) > 1 else None


def coverage(response: Statement, point: Statement) -> float:
    """From 0 to 1, by the piece that is most like the point and the words most like its words."""
    piece = float((response.meaning.pieces @ point.meaning.whole).max())
    likeness = (piece + _recall(response, point)) / 2
    return min(max((likeness - _POINT_MISSED) / (_POINT_MADE - _POINT_MISSED), 0.0), 1.0)


def relevance(response: Statement, prompt: Statement) -> float:
    cues = relevance_cues(response, prompt, _background())
    return stored.CueWeights.load("relevance").probability(cues, prior_log_odds(prompt))


def prior_log_odds(prompt: Statement) -> float:
    return _PRIOR_LOG_ODDS + _OPEN_LOG_ODDS * bool(_OPEN.search(" ".join(prompt.words)))


def relevance_cues(response: Statement, prompt: Statement, usual: Background) -> dict[str, float]:
    said, gist = response.meaning.whole, prompt.gist
    rivals, kin = usual.reference @ said, usual.reference @ gist
    expected = (prompt.question - usual.question) @ usual.encode @ usual.decode
    cues = {
        "whole": similarity(response, prompt),
        "gist": said @ gist,
        "expected": unit(expected) @ unit(said - usual.answer),
        "recall": _recall(response, prompt),
        "shared stem": not set(map(stem, prompt.subject)).isdisjoint(map(stem, response.subject)),
        "best rivals": np.sort(rivals)[-2:].mean(),
        "same rivals": unit(rivals - rivals.mean()) @ unit(kin - kin.mean()),
        "prompt length": math.log(min(len(prompt.subject), 12)),
        "length": math.log(min(len(response.words), 100)),
    }
    for i, (asked, answered) in enumerate(zip(usual.prompt_kinds, usual.answer_kinds, strict=True)):
        cues[f"prompt kind {i}"] = asked @ prompt.meaning.whole
        cues[f"answer kind {i}"] = answered @ said
    return {name: float(value) for name, value in cues.items()}


def _recall(response: Statement, other: Statement) -> float:
    """How near the response comes to each of the other's subject words, on average."""
    return float((other.vectors @ response.vectors.T).max(axis=1) @ other.weights)


@cache
def _background() -> Background:
    return Background(**stored.load_arrays("relevance"))
