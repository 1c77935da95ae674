"""The mistakes that learners make, as rules that turn correct words into what they might say.

The rates are about those of the tagged interviews. Speakers of other first languages make
mistakes that those lack, such as `depend of` and `I am agree`, and these are added.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from oracy.language.lexicon.word_classes import SUBJECTS, word_set
from oracy.language.syntax.edits import indefinite_article
from oracy.language.syntax.inflection import inflect, made_up
from scripts.language.encoder.inflections import UNCOUNTABLE

# How likely it is, how many words it takes the place of, and what is said in their place.
Mistake = tuple[float, int, str | None]


class Place(NamedTuple):
    before: str
    before_tag: str
    word: str
    tag: str
    after: Sequence[str]
    after_tags: Sequence[str]


def _table(rows: str) -> dict[str, list[tuple[str, float]]]:
    """`in: on 3, - 2` is `on` for three in 100 of `in`, and nothing for two."""
    table = {}
    for row in rows.split(";"):
        right, wrong = row.split(":")
        pairs = (each.strip().rsplit(" ", 1) for each in wrong.split(","))
        table[right.strip()] = [(said.strip("-"), float(rate) / 100) for said, rate in pairs]
    return table


_CONFUSED = _table(
    """a: - 22, the 4, an 0.4; an: - 22, the 4, a 10; the: - 11, a 1.5;
    in: - 4, at 2, on 2.5, to 1.2, of 0.6, for 0.4; on: - 5, in 8, at 2, of 1, to 0.6;
    at: - 7, in 7, on 2, to 2; for: - 4, to 2.5, in 1, of 1, during 0.3, about 0.4, at 0.3;
    with: - 4, to 1.5, by 1.2, of 0.6, for 0.5, in 0.5; of: - 1.6, for 0.5, in 0.4, about 0.3,
    from 0.3, to 0.2; from: - 3, of 2.5, in 1, to 0.6, at 0.5; about: - 4, of 1, for 1, on 0.5;
    by: - 2, with 3, from 2, in 1, on 0.5; as: - 2, like 1; into: in 2; since: from 6, for 2;
    than: that 5, as 2, of 1.5, from 1.5; during: while 1; until: by 1;
    is: - 3, are 2.5, be 0.4, was 0.4; are: - 4, is 9, be 0.4, were 0.4; am: - 5, is 1;
    was: - 3, is 6, were 2.5; were: - 3, was 10, are 6; be: - 4, is 1.5, are 0.5, being 0.4;
    been: - 3, be 2, being 1; being: be 8; has: have 16, is 0.8, - 1; have: has 3, - 1, had 0.6;
    had: have 7, has 2; does: do 16, is 2; do: does 2; did: do 6; doesn't: don't 25, isn't 2;
    don't: doesn't 3, not 1; didn't: don't 8, doesn't 2, wasn't 1; isn't: aren't 2, doesn't 1;
    aren't: isn't 10; wasn't: isn't 5, weren't 3; weren't: wasn't 12; hasn't: haven't 18;
    haven't: hasn't 3; couldn't: can't 6; could: can 2; would: will 1.5;
    these: this 12; those: that 6; this: these 1; many: much 8; much: many 6; few: little 2;
    other: another 4; another: other 8; who: which 4, what 0.6, - 2; which: who 2, what 2, - 1;
    them: it 2, they 2; they: it 1, - 0.6; him: he 3; me: i 1, - 1; us: we 2; their: they 1.5,
    its 0.6; his: he 1; my: me 0.6, - 0.6; it: - 3; i: - 0.4; we: - 0.5; he: - 0.5; she: - 0.5;
    it's: is 4; there's: is 2; i'm: i 4; he's: he 4; she's: she 4; they're: they 4;
    we're: we 4; you're: you 3; sometimes: sometime 5; well: good 2"""
)
# By the word before: a verb stands for all of its forms.
_AFTER = _table(
    """depend on: of 25, from 10, - 6, in 5; listen to: - 35; interested in: on 8, for 8, about 8,
    to 6; married to: with 35; good at: in 20, on 5; bad at: in 20; arrive at: to 25, - 12;
    arrive in: to 25, - 8; afraid of: from 15, about 5; wait for: - 25; responsible for: of 25;
    go to: - 8, in 3, at 2; come to: - 5, in 3; look at: - 15, to 8; look for: - 6;
    think about: in 4, on 3; worry about: for 12, of 5; agree with: - 8; belong to: - 12, in 4;
    consist of: in 10, from 10, on 6; proud of: about 10, for 10; famous for: of 10, by 8, with 6;
    full of: with 10; similar to: with 15, as 8; different from: of 12, with 10; focus on: in 15,
    to 10; concentrate on: in 15, to 10; pay for: - 8; talk to: - 8; talk about: - 6;
    explain to: - 25; graduate from: - 25; participate in: to 20, - 10; suffer from: of 20;
    same as: than 10, with 12, like 8; laugh at: of 10, on 6; dream of: with 8; live in: - 6, at 3;
    born in: on 8, at 6; care about: of 6; rely on: in 10, to 8; apply for: - 8; lot of: - 4;
    angry with: on 10, to 10; tired of: from 5; aware of: about 12; reason for: of 15"""
)
# Verbs that take no preposition, and those that learners give them.
_NEEDLESS = _table(
    """discuss: about 30; enter: to 15, in 12; visit: to 12, in 3; ask: to 7; tell: to 7;
    call: to 5; help: to 4; marry: with 25; answer: to 8; attend: to 10, in 4; reach: to 12;
    join: to 8; contact: with 12, to 8; mention: about 12; affect: on 14, to 8; phone: to 12;
    influence: on 8; approach: to 10; meet: to 2; leave: from 3; watch: at 2; teach: to 3;
    thank: to 2; consider: about 8; despite: of 30; near: from 6, of 6"""
)
_PLACES = word_set("home there here abroad shopping downtown outside somewhere fishing swimming")
_MOVING = word_set("go come get return drive walk travel move")
_TIMES = word_set(
    "second minute hour day week month year time century decade morning night summer weekend"
)
_NEEDING_MAKE = word_set(
    "mistake mistakes decision decisions progress friends effort noise difference money choice"
)
_NEEDING_DO = word_set("homework housework research exercise exercises sport sports business job")
_NEEDING_TAKE = word_set("photo photos picture pictures photograph photographs")
_OBJECTS = word_set("me him her us them you")
_DEGREES = word_set("how too so as very not that")
_PAST = word_set("did didn't")


def mistakes(place: Place) -> Iterator[Mistake]:
    for said, rate in _CONFUSED.get(place.word, ()):
        yield rate, 1, said
    if rule := _BY_TAG.get(place.tag[:2]):
        yield from rule(place)
    yield from _phrases(place)


def _nouns(place: Place) -> Iterator[Mistake]:
    word = place.word
    if place.tag == "NNS":
        counted = place.before_tag == "CD" or place.before in ("many", "several", "few")
        yield 0.18 if counted else 0.11, 1, inflect(word, "NN")
        yield from ((0.06, 1, form) for form in made_up(word, "NNS") if word != inflect(word, "NN"))
    elif place.tag == "NN" and word in UNCOUNTABLE:
        yield from ((0.12, 1, form) for form in made_up(word, "NNS"))
    elif place.tag == "NN":
        single = place.before in ("a", "an", "every", "each", "one", "another")
        yield 0.025 if single else 0.006, 1, inflect(word, "NNS")


def _verbs(place: Place) -> Iterator[Mistake]:
    word, before, tag = place.word, place.before, place.tag
    base = inflect(word, "VB")
    if base is None or (word in _CONFUSED and tag != "VB"):
        return
    rates = {
        "VBZ": {"VB": 0.2, "VBG": 0.01, "VBD": 0.006},
        "VBP": {"VBZ": 0.04, "VBG": 0.012, "VBD": 0.008},
        "VBD": {"VB": 0.13, "VBZ": 0.015, "VBG": 0.006, "VBN": 0.01},
        "VBN": {"VB": 0.09, "VBD": 0.08, "VBG": 0.015},
        "VBG": {"VB": 0.08, "VBD": 0.006},
        "VB": {
            "VBG": 0.015,
            "VBD": 0.2 if before in _PAST else 0.015,
            "VBZ": 0.15 if before in ("does", "doesn't") else 0.015,
        },
    }.get(tag, {})
    yield from ((rate, 1, inflect(word, form)) for form, rate in rates.items())
    if tag in ("VBD", "VBN"):
        yield from ((0.07, 1, form) for form in made_up(word, tag))
    if tag in ("VBP", "VBZ", "VBD") and before in SUBJECTS:
        be = "am" if before == "i" else "is" if before in ("he", "she", "it") else "are"
        rate = 0.3 if base in ("agree", "disagree") else 0.006
        yield rate, 1, f"{'was' if tag == 'VBD' else be} {word}"
    if tag == "VB" and place.before_tag == "MD":
        yield 0.03, 1, f"to {word}"
    if tag == "VBG" and inflect(before, "VB") in _GERUND_VERBS:
        yield 0.3, 1, f"to {base}"
    yield from _choices(place, base)


_GERUND_VERBS = word_set("enjoy finish avoid suggest keep mind consider practice miss quit imagine")


def _choices(place: Place, base: str) -> Iterator[Mistake]:
    """The wrong verb, or a preposition too many after it."""
    soon = set(place.after)
    for right, wrong, wanted in (
        ("make", "do", soon & _NEEDING_MAKE),
        ("do", "make", soon & _NEEDING_DO),
        ("take", "make", soon & _NEEDING_TAKE),
        ("tell", "say", place.after[0] in _OBJECTS),
    ):
        if base == right and wanted and place.tag != "VBZ":
            yield 0.2, 1, inflect(wrong, place.tag)
    if base in _MOVING and place.after[0] in _PLACES:
        yield 0.2, 1, f"{place.word} to"
    if place.after_tags[0][:2] in ("DT", "PR", "NN", "JJ"):
        yield from ((rate, 1, f"{place.word} {said}") for said, rate in _NEEDLESS.get(base, ()))
        yield 0.003, 1, f"{place.word} to"


def _adjectives(place: Place) -> Iterator[Mistake]:
    word = place.word
    if inflect(word, "JJR") == word and place.before != "more":
        yield 0.1, 1, f"more {word}"
        yield 0.05, 1, f"more {inflect(word, 'JJ')}"
        yield 0.03 * (place.after[0] == "than"), 1, inflect(word, "JJ")
    elif inflect(word, "JJS") == word:
        yield 0.06, 1, f"most {word}"
        yield 0.03, 1, inflect(word, "JJR")
    elif place.tag == "RB" and word.endswith("ly"):
        yield 0.05, 1, inflect(word, "JJ")
    elif place.tag == "JJ" and word.endswith("ed"):
        yield 0.06, 1, inflect(word, "VBG")
        yield 0.04, 1, inflect(word, "VB")
    elif place.tag == "JJ":
        yield 0.003, 1, inflect(word, "RB")


def _to(place: Place) -> Iterator[Mistake]:
    if place.after_tags[0] == "VB":
        yield 0.05, 1, ""
        yield 0.012, 1, "for"
        if ing := inflect(place.after[0], "VBG"):
            yield 0.012, 2, ing
            yield 0.008, 2, f"for {ing}"
    else:
        yield from ((0.05, 1, ""), (0.015, 1, "for"), (0.012, 1, "in"), (0.008, 1, "at"))


def _phrases(place: Place) -> Iterator[Mistake]:
    before, word, after = place.before, place.word, place.after
    head = inflect(before, "VB") if place.before_tag.startswith("VB") else before
    for said, rate in _AFTER.get(f"{before} {word}") or _AFTER.get(f"{head} {word}", ()):
        yield rate, 1, said
    if word in ("despite", "near"):
        yield from ((rate, 1, f"{word} {said}") for said, rate in _NEEDLESS[word])
    if word == "for" and any(inflect(each, "NN") in _TIMES for each in after[1:]):
        yield from ((0.2, 1, "since"), (0.08, 1, "during"))
    if word in ("last", "next", "every") and after[0] in _TIMES and place.before_tag != "IN":
        yield 0.05 * (before != "the"), 1, f"in {word}"
    mass = after[2] if (word, *after[:2]) == ("a", "lot", "of") else after[0]
    if mass in UNCOUNTABLE and (plural := made_up(mass, "NNS")):
        if word == "a" and after[0] == "lot":
            yield 0.3, 4, f"many {plural[0]}"
            yield 0.1, 3, "many"
        elif word == "much" and before in _DEGREES:
            yield 0.25, 2, f"many {plural[0]}"
    # An article where a noun phrase starts with none.
    if place.before_tag[:2] in ("VB", "IN", "TO") and place.tag in ("NN", "NNS", "NNP", "JJ"):
        yield 0.03 if place.tag != "JJ" else 0.012, 1, f"the {word}"
        uncountable = word in UNCOUNTABLE or (place.tag == "JJ" and after[0] in UNCOUNTABLE)
        yield 0.12 if uncountable else 0.012, 1, f"{indefinite_article(word)} {word}"


_BY_TAG = {"NN": _nouns, "VB": _verbs, "JJ": _adjectives, "RB": _adjectives, "TO": _to}
