"""A text, cut into its written forms, each with the ways in which it may be read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product, starmap

from oracy.language.lexicon.abbreviations import UNITS
from oracy.language.lexicon.numbers import MOST_READINGS
from oracy.language.lexicon.pronouncing import Pronunciation, in_turn
from oracy.language.lexicon.tokens import WORD, normalized, split_words
from oracy.language.reading import dates, letters, quantities
from oracy.language.reading.heteronyms import heteronym
from oracy.language.reading.rules import DASH, Place

Reading = tuple[tuple[str, ...], ...]
"""For each written word, the words that are said."""

_RULES = (*dates.RULES, *quantities.RULES, *letters.RULES)
# Normalising would turn 1½ into 11⁄2.
_ORDINARY = re.compile(f"[^{quantities.VULGAR}²³]+")
_START = re.compile(r"\S")
_FIGURE = re.compile(rf"[\d{quantities.VULGAR}]")
_MINUS = re.compile(r"[\s(][-−–]$")
_CLAUSE_END = re.compile(r"[.,;:!?()\"“”—\n]")
_LOOK_AHEAD = 20


@dataclass(frozen=True)
class Form:
    written: tuple[str, ...]
    """One word, or two that are read together, as "$2 million" is. In lower case."""
    links: tuple[str, ...]
    """What may be said before it, the most usual first."""
    phrases: tuple[str, ...]
    """What may be said for it, likewise. `|` marks the next written word."""
    ways: tuple[Pronunciation, ...] = ()
    """The sounds of a single word, where its place settles them."""

    @property
    def usual(self) -> Reading:
        return _reading(self.links[0], self.phrases[0])

    # Late, since there may be hundreds, and most of a long text is never reached.
    @cached_property
    def readings(self) -> tuple[Reading, ...]:
        return tuple(dict.fromkeys(starmap(_reading, product(self.links, self.phrases))))


@lru_cache(maxsize=8)
def forms(text: str) -> tuple[Form, ...]:
    text = _ORDINARY.sub(lambda run: normalized(run[0]), text.replace("º", "°"))
    cased = text != text.upper()
    clauses: list[list[Form]] = [[]]
    for writing, place, ways in _scan(text):
        if _CLAUSE_END.search(place.gap):
            clauses.append([])
        if ways:
            clauses[-1].append(_form(writing, ways, _links(writing, place)))
            continue
        sounds = letters.initialism(writing, place.before, cased=cased)
        for word in split_words(writing):
            clauses[-1].append(replace(_form(word, [word], _links(writing, place)), ways=sounds))
    return tuple(form for clause in clauses for form in _with_heteronyms(clause))


def written_words(text: str) -> list[str]:
    return [word for form in forms(text) for word in form.written]


def _scan(text: str) -> Iterator[tuple[str, Place, list[str]]]:
    """Each form as it is written, with its readings unless it is a plain word."""
    before, done, at = "", 0, 0
    while start := _START.search(text, at):
        at = start.start()
        matches = [(match, each.read) for each in _RULES if (match := each.pattern.match(text, at))]
        if word := WORD.match(text, at):
            matches.append((word, lambda match, place: []))
        for match, read in matches:
            after = text[match.end() : match.end() + _LOOK_AHEAD]
            place = Place(before, text[max(done, at - _LOOK_AHEAD) : at], after)
            if (ways := read(match, place)) or match is word:
                yield match[0], place, ways
                before, done, at = match[0], match.end(), match.end()
                break
        else:
            at += 1


def _links(writing: str, place: Place) -> list[str]:
    """What may be said for a dash or a slash that stands before a form."""
    figure, after_figure = (bool(_FIGURE.search(each)) for each in (writing, place.before))
    after_unit = after_figure or place.before.lower() in UNITS
    if figure and _MINUS.search(place.gap if place.before else f" {place.gap}"):
        return ["minus", "negative", "", "to"]
    if re.fullmatch(rf"\.? ?{DASH} ?", place.gap):
        in_calendar = {writing.lower(), place.before.lower()} <= dates.NAMES
        if in_calendar or (figure and after_unit):
            return ["to", "", "through", "and", "until", "minus"]
    if place.gap == "/":
        return ["", "per", "a", "an", "slash"] if after_unit else ["", "or", "slash"]
    return [""]


def _form(writing: str, ways: list[str], links: list[str]) -> Form:
    parts = writing.lower().rsplit(maxsplit=int(all("|" in way for way in ways)))
    written = tuple("".join(part.split()) for part in parts)
    ways = list(dict.fromkeys(ways))[:MOST_READINGS]
    sounds: tuple[Pronunciation, ...] = ()
    if len(written) == 1:
        ways = [way.replace("|", " ") for way in ways]
    if written[0].isalpha() and len(written) == 1 and ways != [written[0]]:
        # A recogniser that writes "World War I" does not say how it was read. The sound must.
        sounds = tuple(dict.fromkeys(in_turn(way.split()) for way in ways))
        ways.append(written[0])
    return Form(written, tuple(links), tuple(ways), sounds)


def _reading(link: str, phrase: str) -> Reading:
    return tuple(tuple(part.split()) for part in f"{link} {phrase}".split("|"))


def _with_heteronyms(clause: list[Form]) -> Iterator[Form]:
    words = [form.written[-1] for form in clause]
    for at, form in enumerate(clause):
        ways = heteronym(words, at)
        yield replace(form, ways=ways) if ways else form
