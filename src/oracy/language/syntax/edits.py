"""The edits that the encoder chooses among: a word to put before each word, and a change to it."""

from oracy.core.analysis import VOWELS
from oracy.language.lexicon.pronouncing import pronunciations
from oracy.language.syntax import inflection

KEEP = ""
# Wrong, in a way that no edit here mends.
OTHER = "?"
DELETE = "-"


def _listed(phrases: str) -> list[str]:
    return [phrase.replace("_", " ") for phrase in phrases.split()]


_PREPOSITIONS = _listed("to in at on for with of from about by as into")
_BE = _listed("is are am was were be been")
# The types of error, and the words that mend each. `a` stands for `an` too.
INSERTED = {
    "article": _listed("a the"),
    "preposition": _PREPOSITIONS + _listed("to_the to_a in_the in_a on_the at_the"),
    "missing-verb": _BE + _listed("is_a was_a have has do does did will would"),
    "pronoun": _listed("it i they we he she you them me my his her their there who which that"),
    "word-choice": _listed("and"),
}
REPLACING = {
    "article": _listed("a the"),
    "preposition": _PREPOSITIONS + _listed("than since during until"),
    "verb": _BE
    + _listed(
        """being has have had do does did don't doesn't didn't isn't aren't wasn't weren't hasn't
        haven't can could couldn't will would i_was it_was there_are there_was"""
    ),
    "quantifier": _listed("this these that those much many a_lot_of few little other another"),
    "pronoun": _listed("it they them he she him her me i we us my its their his who which what"),
    "word-choice": _listed("make made making doing tell told take took sometimes"),
}
INSERTIONS = (KEEP, OTHER, *(word for words in INSERTED.values() for word in words))
CHANGES = (
    *(KEEP, OTHER, DELETE, *inflection.TAGS),
    *(word for words in REPLACING.values() for word in words),
)


def changed(word: str, change: str) -> str | None:
    """What the word becomes, or None if the change does not apply to it."""
    if change in inflection.TAGS:
        return inflection.inflect(word, change)
    return {KEEP: word, OTHER: None, DELETE: ""}.get(change, change)


def indefinite_article(before: str) -> str:
    """`a` or `an`, by the first sound of the word that it stands before."""
    first = "".join(pronunciations(before)[0][:1])
    return "an" if first.rstrip("012") in VOWELS else "a"
