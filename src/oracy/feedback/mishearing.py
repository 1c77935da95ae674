"""Whether an error in the recogniser's words is the speaker's, or its own."""

import math
from collections.abc import Iterable, Sequence
from statistics import fmean

from rapidfuzz.distance import Postfix, Prefix

from oracy.core.analysis import Analysis, Phone, Word
from oracy.core.findings import Finding
from oracy.language.lexicon.pronouncing import in_turn
from oracy.language.lexicon.word_classes import SUBJECTS, word_set
from oracy.language.syntax.corrections import log_odds
from oracy.language.syntax.inflection import inflect, made_up

_NEAR, _AROUND = 3, 12
_WORST_GOP, _USUAL_RATING = -6.0, 8.5
# In seconds.
_USUAL_PHONE, _SHORTEST, _LONGEST, _GAP = 0.08, 0.02, 0.25, 0.1
_GUESS, _CERTAIN = 0.3, 0.97
_BEFORE_HAVE = word_set("may might must should would")


def is_guesswork(analysis: Analysis, finding: Finding) -> bool:
    """A word at or beside it is hardly believed, or a sound too soft to hear would mend it."""
    start = finding.word_start
    words = analysis.words[max(0, start - 1) : finding.word_end + 1]
    elided = start > 0 and _may_follow_a_clitic(words[0].text, finding)
    return elided or min(map(_confidence, words)) < _GUESS


def hearing_cues(analysis: Analysis, finding: Finding) -> dict[str, float]:
    """The cues that the words of a correction, and those that call for it, were really said."""
    words, start, end = analysis.words, finding.word_start, finding.word_end

    def within(reach: int) -> Sequence[Word]:
        return words[max(0, start - reach) : end + reach]

    ratings = [word.score for word in within(_AROUND) if word.score is not None]
    return _parting_cues(words, finding) | {
        "correction": log_odds(finding.confidence),
        # A missing word rests on the two that it should stand between.
        "own confidence": min(map(_belief, within(0) or within(1))),
        "least confidence": min(map(_belief, within(2))),
        "near confidence": fmean(map(_belief, within(_NEAR))),
        "near sounds": fmean(_match(word.phones) for word in within(_NEAR)),
        "rating": fmean(ratings or [_USUAL_RATING]) - _USUAL_RATING,
    }


def _parting_cues(words: Sequence[Word], finding: Finding) -> dict[str, float]:
    """From the sound at the place where the words as heard and the better ones part."""
    start, end = finding.word_start, finding.word_end
    own = _phones(words[start:end])
    heard = [each.phone for each in own]
    better = [phone.rstrip("012") for phone in in_turn(finding.suggestion.split())]
    first = Prefix.similarity(heard, better)
    last = len(own) - Postfix.similarity(heard[first:], better[first:])
    if first < last:
        return {"length of what differs": _length(own[first:last], 1)}
    # What is lacking may have been said softly, and taken for part of the phones on either side.
    before = [*_phones(words[max(0, start - 1) : start]), *own[:first]][-1:]
    after = [*own[last:], *_phones(words[end : end + 1])][:1]
    sides = before + after
    return {
        "lacking": 1.0,
        "sounds at the sides": min((_match([each]) for each in sides), default=0.0),
        "length of the sides": _length(sides, 2) if sides else 0.0,
        "gap": bool(before and after) and after[0].start - before[0].end > _GAP,
    }


def _may_follow_a_clitic(before: str, finding: Finding) -> bool:
    """`He may've sold it`, `I've seen it` and `that'd be great` are often written without it."""
    said = finding.said
    participle = said == inflect(said, "VBN") != inflect(said, "VB")
    if before in _BEFORE_HAVE:
        return participle
    only_participle = participle and said != inflect(said, "VBD")
    return before in SUBJECTS | {"that"} and (only_participle or said in ("be", "been"))


def _confidence(word: Word) -> float:
    """A recogniser writes `teached` or `advices` only against its will, and so is right."""
    text = word.text
    coined = any(
        text in made_up(text, tag) and text != inflect(text, tag) for tag in ("VBD", "NNS")
    )
    return _CERTAIN if coined else word.confidence


def _belief(word: Word) -> float:
    """Capped, so that certainty about one word cannot outweigh doubt about the next."""
    return log_odds(min(_confidence(word), _CERTAIN))


def _phones(words: Iterable[Word]) -> list[Phone]:
    return [phone for word in words for phone in word.phones]


def _match(phones: Iterable[Phone]) -> float:
    """How like these phones the sound was; 0 at best."""
    return -math.log1p(-fmean([max(each.gop or 0.0, _WORST_GOP) for each in phones] or [0.0]))


def _length(phones: Iterable[Phone], usual: int) -> float:
    """Against so many phones of a usual length."""
    seconds = sum(each.duration for each in phones) / usual
    return math.log(min(max(seconds, _SHORTEST), _LONGEST) / _USUAL_PHONE)
