"""Clauses, found from parts of speech alone, since speech has no punctuation."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from oracy.language.lexicon.word_classes import (
    CONNECTIVES,
    SUBJECTS,
    SUBORDINATORS,
    WH_WORDS,
    word_set,
)
from oracy.language.syntax.tagger import TaggedWord
from oracy.language.syntax.text import Text

_FINITE = word_set("VBZ VBD VBP MD")
_HEADS = word_set("NN NNS NNP NNPS CD")
_MODIFIERS = _HEADS | word_set("JJ JJR JJS POS")
_ARTICLES = word_set("DT PRP$")
_DO = word_set("do does did")
_SUBORDINATING = SUBORDINATORS | WH_WORDS
_OPENING = _SUBORDINATING | CONNECTIVES | word_set("even maybe")
REPORTING = word_set(
    """think thinks thought guess believe believes suppose assume imagine hope hoped wish know knew
    say says said feel felt realize realized realise realised noticed heard seems means"""
)


class Clause(NamedTuple):
    start: int
    """The position of its first word."""
    subordinate: bool


def find_clauses(text: Text) -> list[Clause]:
    """One for each finite verb, starting at its subject or at the conjunctions before that."""
    tokens = text.tokens
    verbs = [i for i in range(len(tokens)) if _is_finite(tokens, i)]
    clauses: list[Clause] = []
    for previous, verb in pairwise([-1, *verbs]):
        start = subject = _subject(tokens, verb, previous + 1)
        while start > previous + 1 and tokens[start - 1].text in _OPENING:
            start -= 1
        subordinate = any(token.text in _SUBORDINATING for token in tokens[start:subject]) or (
            0 < start == subject and tokens[start - 1].text in REPORTING
        )
        if not clauses:
            clauses.append(Clause(0, subordinate))
        elif tokens[start].word > clauses[-1].start:
            clauses.append(Clause(tokens[start].word, subordinate))
    return clauses


def _is_finite(tokens: Sequence[TaggedWord], i: int) -> bool:
    before = next((t for t in reversed(tokens[max(0, i - 3) : i]) if t.tag != "RB"), None)
    if before is None:
        return tokens[i].tag in _FINITE
    # Without full stops the tagger takes some finite verbs for other forms, and the reverse.
    if before.text in {"i", "he", "she", "we", "they"} and tokens[i].tag in {"VB", "VBN"}:
        return True
    governed = before.tag in {"MD", "TO"} or before.text in _DO
    return tokens[i].tag in _FINITE and not governed


def _subject(tokens: Sequence[TaggedWord], verb: int, floor: int) -> int:
    """Where the verb's subject starts, no earlier than `floor`."""
    i = verb
    while i > floor and tokens[i - 1].tag == "RB" and tokens[i - 1].text not in SUBJECTS | _OPENING:
        i -= 1
    if i > floor and tokens[i - 1].text in SUBJECTS:
        return i - 1
    if i > floor and tokens[i - 1].tag in _HEADS:
        while i > floor and tokens[i - 1].tag in _MODIFIERS:
            i -= 1
    if i > floor and tokens[i - 1].tag in _ARTICLES:
        i -= 1
    if floor < i < verb and tokens[i - 1].text == "of":
        return _subject(tokens, i - 1, floor)
    return i
