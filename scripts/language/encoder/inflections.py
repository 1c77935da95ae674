"""Write the table of inflections, from LemmInflect's lexicon."""

import csv
import gzip
from importlib.util import find_spec
from pathlib import Path

from oracy.language.lexicon.trigram import zipf
from oracy.language.lexicon.word_classes import FUNCTION_WORDS, word_set
from oracy.language.syntax.inflection import NO_FORM
from scripts.language.fitting import save

CREDIT = "LemmInflect (B. Jascob), MIT, from the SPECIALIST Lexicon of the US NLM"
RAREST = 2.8
# Nouns with no plural, which learners give one.
UNCOUNTABLE = word_set(
    """advice information furniture equipment homework housework luggage baggage knowledge music
    evidence feedback software hardware traffic pollution progress research money vocabulary slang
    scenery jewelry machinery garbage rubbish trash stuff bread rice weather fun luck happiness
    courage patience electricity clothing transportation employment unemployment violence wildlife
    health safety help mail spaghetti sushi literature poetry nightlife leisure laughter education
    entertainment grammar training cash chaos damage freedom poverty wealth data police"""
)
# These have a plural in another sense, which must be left alone.
_TWO_SENSES = word_set("damage freedom training education entertainment grammar literature")
# Their plurals are more often another word's.
_NOT_NOUNS = word_set("leave live datum medium good")
_PLURALS = {"person": "people", "fish": "fish", "staff": "staff", "penny": "pennies"}
_ADVERBS = {"good": "well", "true": "truly", "full": "fully", "public": "publicly"}
_UNLIKE_ADVERBS = word_set("hard late near high short bare like most low just")


def with_s(word: str) -> str:
    if word.endswith(("s", "x", "ch", "sh")):
        return f"{word}es"
    return f"{word[:-1]}ies" if word[-1] == "y" and word[-2] not in "aeiou" else f"{word}s"


def with_ed(word: str) -> str:
    return f"{word[:-1]}ied" if with_s(word).endswith("ies") else f"{word.removesuffix('e')}ed"


def with_ly(word: str) -> str:
    if word.endswith("le"):
        return f"{word[:-1]}y"
    if word.endswith("ic"):
        return f"{word}ally"
    return f"{word[:-1]}ily" if word.endswith("y") else f"{word}ly"


def lexicon() -> list[list[str]]:
    """Lemma, word class, and the spellings of each form with a slash between them."""
    folder = Path(find_spec("lemminflect").origin).parent
    with gzip.open(folder / "resources" / "infl_lu.csv.gz", "rt", encoding="utf-8") as file:
        return [row for row in csv.reader(file) if row[0].isalpha() and row[0].islower()]


def commonest(spellings: str, but: str = "") -> str:
    forms = [form for form in spellings.split("/") if form.isalpha()]
    return max([form for form in forms if form != but] or forms or [NO_FORM], key=zipf)


def noun(lemma: str, plurals: str) -> tuple[list[str], list[str]]:
    if lemma in UNCOUNTABLE - _TWO_SENSES:
        return [lemma, NO_FORM], [with_s(lemma)]
    plural = _PLURALS.get(lemma) or commonest(plurals, but=lemma)
    if plural == lemma or zipf(plural) < 1.7:
        plural = NO_FORM
    irregular = plural != NO_FORM and not plural.endswith("s")
    return [lemma, plural], [with_s(lemma), *[f"{plural}s"] * irregular]


def verb(lemma: str, past: str, participle: str, ing: str, s: str) -> tuple[list[str], list[str]]:
    forms = [lemma, commonest(s), commonest(past), commonest(participle or past), commonest(ing)]
    # The past is the commoner word, and some lists have it as a participle too.
    if (other := commonest(participle, but=forms[2])).endswith(("n", "unk")) and lemma != "get":
        forms[3] = other
    if lemma == "lie":  # `lay` or `lied`: only the meaning can tell.
        return [*forms[:2], NO_FORM, NO_FORM, forms[4]], []
    coined = with_ed(lemma) if lemma[-1] in "ey" else forms[4].removesuffix("ing") + "ed"
    regular = forms[2].endswith("ed") or coined in f"{past}/{participle}".split("/")
    return forms, [] if regular else [coined]


def adjective(lemma: str, more: str, most: str) -> tuple[list[str], list[str]]:
    adverb = _ADVERBS.get(lemma) or with_ly(lemma)
    forms = [commonest(more), commonest(most), NO_FORM if lemma in _UNLIKE_ADVERBS else adverb]
    return [lemma, *(form if zipf(form) >= 2.2 else NO_FORM for form in forms)], []


def main() -> None:
    closed = FUNCTION_WORDS - word_set("like let do have")
    entries = [row for row in lexicon() if len(row[0]) > 1 and row[0] not in closed]
    real = {form for row in entries for cell in (row[0], *row[2:]) for form in cell.split("/")}
    tables = {}
    for name, kind, paradigm in (
        ("nouns", "noun", noun),
        ("verbs", "verb", verb),
        ("adjectives", "adj", adjective),
    ):
        rows = {}
        for lemma, _, *cells in (row for row in entries if row[1] == kind):
            if name == "nouns" and lemma in _NOT_NOUNS:
                continue
            forms, coined = paradigm(lemma, *cells)
            if name == "verbs":
                coined = [form for form in coined if form not in real or zipf(form) < 2]
            elif lemma not in UNCOUNTABLE and not (forms[1] != NO_FORM and forms[1][-1] != "s"):
                coined = [form for form in coined if form not in real]
            coined = [form for form in coined if form not in forms and form != "persons"]
            known = [zipf(form) for form in forms if form != NO_FORM]
            if max(known) >= RAREST and len(known) + len(coined) > 1:
                rows[" ".join(forms + coined)] = sum(10**each for each in known)
        tables[name] = sorted(rows, key=rows.get, reverse=True)
        print(f"{len(rows)} {name}")
    save("inflections", CREDIT, **tables)


if __name__ == "__main__":
    main()
