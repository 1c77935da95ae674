"""The encoder's edits as corrections: each with its type, and the cues to whether it is right."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from oracy.language.lexicon.word_classes import AUXILIARIES, word_set
from oracy.language.syntax import edits
from oracy.language.syntax.edits import CHANGES, DELETE, INSERTIONS, KEEP, OTHER
from oracy.language.syntax.inflection import PARADIGMS, TAGS, inflect, made_up
from oracy.language.syntax.text import Text

# A less likely correction is never sure enough, whatever the other cues say. Half of one may be.
_LEAST, _LEAST_HALF = 0.35, 0.15
_FIRST_EDIT = 2  # After KEEP and OTHER.
_PAST = word_set("was were had did didn't wasn't weren't could couldn't would")
_PAST_TIMES = _PAST | word_set("yesterday last ago")
_TENSE_REACH = 40
# A speaker with few errors is corrected more warily. More than these may be garbled words.
_USUAL_ERRORS = 0.1
_UNINFLECTED = word_set("be been being")
_UNCOUNTED = {
    "many": "a lot of",
    "few": "little",
    "several": "some",
    "these": "this",
    "those": "that",
}
_DO = word_set("do does did don't doesn't didn't")
_COLLECTIVE = word_set("family team government staff band class audience committee crew couple")
_INSTITUTIONS = word_set("hospital university college")
_DEGREES = word_set("how too so as very not")
_VERB_TAGS = (*PARADIGMS["verbs"], "VBP")


@dataclass(frozen=True)
class Correction:
    type: str
    start: int
    end: int
    """A slice of the text's words. It is empty where a word is missing."""
    suggestion: str
    probability: float
    """The encoder's own, which knows nothing of repairs or of hearing."""
    edit: str


def corrections(text: Text) -> list[Correction]:
    """In order. Two edits that need each other, as in `enjoy to swim`, are one correction."""
    joined: list[Correction] = []
    for each in (each for each in _edits(text) if not _is_british(text, each)):
        if joined and _belong_together(joined[-1], each):
            first = joined.pop()
            each = Correction(
                each.type if each.edit not in _VERB_TAGS else "verb-form",
                first.start,
                each.end,
                f"{first.suggestion} {each.suggestion}".strip(),
                math.sqrt(first.probability * each.probability),
                "both",
            )
        joined.append(each)
    counted = [_with_quantifier(text, each) for each in joined if each.probability >= _LEAST]
    # A quantifier that a noun's correction has taken in needs none of its own.
    apart = [a for a, b in pairwise(counted) if a.end <= b.start] + counted[-1:]
    return [a for a in apart if not any(_outdoes(b, a) for b in apart)]


def doubts_after(text: Text, made: Sequence[Correction]) -> list[float]:
    """With all of them made, how likely it is that a word at or next to each is still wrong."""
    words, spans, done = list[str](), [], 0
    for each in made:
        words += text.words[done : each.start]
        suggested, done = each.suggestion.split(), each.end
        spans.append((len(words), len(words) + len(suggested)))
        words += suggested
    if not spans:
        return []
    again = Text([*words, *text.words[done:]]).encoded
    # What stands before the word before is no concern of this correction's.
    kept = (
        np.r_[again.changes[max(0, start - 1) : end + 1, 0], again.insertions[start : end + 1, 0]]
        for start, end in spans
    )
    return [1 - float(each.min(initial=1)) for each in kept]


def cues(text: Text, correction: Correction) -> dict[str, float]:
    encoded, start = text.encoded, correction.start
    end = max(correction.end, start + 1)
    near = encoded[max(0, start - 2) : end + 2]
    unmended = near.changes[:, CHANGES.index(OTHER)] + near.insertions[:, INSERTIONS.index(OTHER)]
    changed = "change" if correction.suggestion else "deletion"
    shape = changed if start < correction.end else "insertion"
    around = float(encoded.error[max(0, start - 30) : end + 30].mean())
    return {
        correction.type: 1.0,
        shape: 1.0,
        "edit": log_odds(correction.probability),
        "error": log_odds(float(encoded.error[start:end].max())),
        "errors all round": min(around / _USUAL_ERRORS, 1),
        "unmended nearby": float(unmended.max()),
        "abandoned nearby": float(near.abandoned.max()),
        "nonsense nearby": float(near.nonsense.max()),
        "at an edge": start == 0 or end >= len(text),
    }


def log_odds(probability: float) -> float:
    return math.log((probability + 0.005) / (1.005 - probability))


def _edits(text: Text) -> Iterator[Correction]:
    encoded = text.encoded
    for i, word in enumerate(text.words):
        best = _FIRST_EDIT + int(encoded.insertions[i, _FIRST_EDIT:].argmax())
        if (probability := float(encoded.insertions[i, best])) >= _LEAST_HALF:
            missing = INSERTIONS[best]
            kind = _missing_type(missing, inflect(word, "VB") == word and text.tags[i][:2] == "VB")
            yield Correction(kind, i, i, _fitted(missing, word), probability, missing)
        if encoded.changes[i, _FIRST_EDIT:].sum() >= _LEAST_HALF:
            yield from _change(text, i)


def _change(text: Text, i: int) -> Iterator[Correction]:
    """The word's likeliest new form. Several edits may give it, as `NNS` and `VBZ` give `walks`."""
    word, shares = text.words[i], text.encoded.changes[i]
    after = text.words[i + 1] if i + 1 < len(text) else None
    totals: Counter[str] = Counter()
    likeliest: dict[str, str] = {}
    for number in np.argsort(-shares)[:6]:
        form = edits.changed(word, CHANGES[number])
        if form is not None and (form := _fitted(form, after or word)) != word:
            totals[form] += shares[number]
            likeliest.setdefault(form, CHANGES[number])
    for form, probability in totals.most_common(1):
        kind = _changed_type(text, i, likeliest[form])
        if probability >= _LEAST_HALF and (kind != "tense" or _time_is_told(text, i)):
            yield Correction(kind, i, i + 1, form, float(probability), likeliest[form])


def _is_british(text: Text, correction: Correction) -> bool:
    """`My family live here` and `he is in hospital` need no correction."""
    start, words = correction.start, text.words
    if not start:
        return False
    if correction.type == "agreement":
        return words[start - 1] in _COLLECTIVE and correction.suggestion.endswith("s")
    missing = correction.type == "article" and start == correction.end
    return missing and words[start - 1] in ("in", "at", "to") and words[start] in _INSTITUTIONS


def _time_is_told(text: Text, i: int) -> bool:
    """With no sign of the past nearby, a change of tense is a guess at what the speaker meant."""
    near = slice(max(0, i - _TENSE_REACH), i + _TENSE_REACH)
    return "VBD" in text.tags[near] or not _PAST_TIMES.isdisjoint(text.words[near])


def _outdoes(rival: Correction, correction: Correction) -> bool:
    """`I have dog` needs `a` or a plural, and `a dogs` no `a` or no plural: one, and not both."""
    article, noun = sorted([rival, correction], key=lambda each: (each.start, each.end))
    added = article.edit.split(" ")[-1] == "a"
    clash = (added and noun.edit == "NNS") or (article.edit == DELETE and noun.edit == "NN")
    near = clash and (added or article.type == "article") and noun.start - article.end <= 2
    return near and rival.probability > correction.probability


def _with_quantifier(text: Text, correction: Correction) -> Correction:
    """`many advices` is not mended by `many advice`: its quantifier must change with it."""
    if correction.edit != "NN" or inflect(correction.suggestion, "NNS"):
        return correction
    start = correction.start - 1
    start -= start > 0 and text.tags[start] == "JJ" and text.words[start] not in _UNCOUNTED
    if start < 0 or (quantifier := _UNCOUNTED.get(text.words[start])) is None:
        return correction
    if text.words[start] == "many" and start and text.words[start - 1] in _DEGREES:
        quantifier = "much"
    words = (quantifier, *text.words[start + 1 : correction.start], correction.suggestion)
    return replace(correction, start=start, suggestion=" ".join(words))


def _fitted(phrase: str, before: str) -> str:
    """With `an` for a last `a`, where the next word needs it."""
    *rest, last = phrase.split(" ")
    return " ".join([*rest, edits.indefinite_article(before) if last == "a" else last])


def _belong_together(first: Correction, second: Correction) -> bool:
    if first.end != second.start or second.edit not in TAGS or first.edit in (*TAGS, "both"):
        return False
    least, most = sorted([first.probability, second.probability])
    if second.edit in _VERB_TAGS:
        # Half of such a correction is wrong, so even a doubtful half is kept.
        return first.type in ("verb-form", "missing-verb") and least > most / 4
    # A missing `a` and a plural mend the same noun in two ways.
    return least >= 0.5 and first.type not in ("pronoun", "preposition", "article", "quantifier")


def _missing_type(missing: str, before_verb: bool) -> str:
    if missing == "to" and before_verb:
        return "verb-form"
    return next(kind for kind, words in edits.INSERTED.items() if missing in words)


def _changed_type(text: Text, i: int, change: str) -> str:
    word = text.words[i]
    if change == KEEP:  # `a` for `an`, or `an` for `a`.
        return "article"
    if change in TAGS:
        return (
            "verb-form"
            if _DO.intersection(text.words[max(0, i - 2) : i]) and change in ("VB", "VBP")
            else _inflected_type(word, change)
        )
    before_verb = any(tag[:2] == "VB" for tag in text.tags[i + 1 : i + 2])
    if before_verb and "to" in (word, change):
        return "verb-form"
    subject = word if change == DELETE else change
    kind = next((k for k, words in edits.REPLACING.items() if subject in words), None)
    if kind == "verb" or (kind is None and word in AUXILIARIES):
        return _auxiliary_type(word, change)
    return kind or {"an": "article", "more": "comparison", "most": "comparison"}.get(
        word, "word-choice"
    )


def _inflected_type(word: str, tag: str) -> str:
    if tag in PARADIGMS["nouns"]:
        return "plural"
    if tag in PARADIGMS["adjectives"]:
        return "comparison" if tag in ("JJR", "JJS") else "word-form"
    present = word in (inflect(word, "VB"), inflect(word, "VBZ"))
    if tag in ("VB", "VBG", "VBN") or word.endswith("ing") or word in made_up(word, tag):
        return "verb-form"
    if tag == "VBD":
        return "tense" if present else "verb-form"
    return "agreement" if present else "tense"


def _auxiliary_type(word: str, change: str) -> str:
    if change == DELETE or _UNINFLECTED & {word, change}:
        return "verb-form"
    if (word in _PAST) != (change.split()[-1] in _PAST):
        return "tense"
    return "agreement" if _verb_of(word) == _verb_of(change) else "word-choice"


def _verb_of(auxiliary: str) -> str:
    word = auxiliary.split()[-1].removesuffix("n't")
    be = word in ("am", "is", "are", "was", "were") or word.endswith("'s")
    return "be" if be else inflect(word, "VB") or word
