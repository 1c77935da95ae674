"""Corrections of grammar that are sure enough to show. A wrong one teaches a wrong thing."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from oracy.core.analysis import Analysis, Disfluency, Word
from oracy.core.findings import Finding, FindingKind
from oracy.feedback.mishearing import hearing_cues, is_guesswork
from oracy.language import stored
from oracy.language.lexicon.word_classes import word_set
from oracy.language.syntax.corrections import Correction, corrections, cues, doubts_after, log_odds
from oracy.language.syntax.text import Text
from oracy.measures.message import message, message_words
from oracy.measures.sample import Sample

Cues = dict[str, float]

HEARD_RIGHT = 0.7
"""How likely it must be that the error is the speaker's."""
# How soon after a mistake the right word is taken for its repair. Articles recur by chance.
_REPAIRED_WITHIN, _SMALL_REPAIRED_WITHIN = 5, 2
_EDITING_TERMS = word_set("sorry mean")


def grammar_findings(analysis: Analysis) -> list[Finding]:
    """In the order of the words. A text that was read or repeated is not the speaker's grammar."""
    if analysis.text:
        return []
    heard, least = stored.CueWeights.load("heard-right"), stored.load("corrections")["least"]
    recognized = analysis.timed and analysis.recognizer != "transcript"
    findings = []
    for finding in (each for each in rated(analysis) if each.confidence >= least):
        clear = heard.probability(hearing_cues(analysis, finding)) if recognized else 1.0
        if clear >= HEARD_RIGHT and not (recognized and is_guesswork(analysis, finding)):
            findings.append(replace(finding, confidence=round(finding.confidence * clear, 3)))
    return findings


def rated(analysis: Analysis) -> list[Finding]:
    """The candidates, each with the probability that it is right if its words were heard right."""
    right = stored.CueWeights.load("corrections")
    return [replace(each, confidence=right.probability(own)) for each, own in candidates(analysis)]


def candidates(analysis: Analysis) -> Iterator[tuple[Finding, Cues]]:
    """Each correction to words that were meant and left standing, with cues that it is right."""
    if not analysis.message:
        return
    sample = Sample(analysis)
    text, words = message(sample), analysis.words
    meant = set(map(id, message_words(sample)))
    places = [i for i, word in enumerate(words) if id(word) in meant]
    made = corrections(text)
    for each, doubt in zip(made, doubts_after(text, made), strict=True):
        start = places[each.start]
        end = start + each.end - each.start
        # What was taken out between the words on either side: fillers, repetitions and repairs.
        first = places[each.start - 1] if each.start else 0
        last = places[each.end] if each.end < len(places) else len(words)
        replaced = [w.text for w in words[first:last] if w.disfluency == Disfluency.REPAIR]
        unbroken = places[each.start : each.end] == list(range(start, end))
        # `a um apple` is how natives say it too.
        unbroken &= last == end or {words[start].text, each.suggestion} != {"a", "an"}
        unbroken &= not any(map(_is_broken, text.words[each.start : each.end]))
        if unbroken and not (_repaired(text, each, replaced) or _spliced(analysis, first, last)):
            finding = Finding(
                FindingKind.GRAMMAR,
                each.type,
                start,
                end,
                " ".join(text.words[each.start : each.end]),
                each.suggestion,
                each.probability,
                *(_seconds(words, start, end) if analysis.timed else ()),
            )
            yield finding, cues(text, each) | {"repair": bool(replaced), "doubt": log_odds(doubt)}


def _is_broken(word: str) -> bool:
    """A transcript has the pieces of words that were broken off, as in `it s seems`."""
    return len(word) == 1 and word not in "ai"


def _repaired(text: Text, correction: Correction, replaced: Sequence[str]) -> bool:
    """The speaker gave these words up, or said the right ones just before or after."""
    start, end = correction.start, correction.end
    if text.encoded.abandoned[start : max(end, start + 1)].max() >= 0.5:
        return True
    if _EDITING_TERMS.intersection(text.words[max(0, start - 1) : end + 3]):
        return True
    small = correction.type in ("article", "preposition", "pronoun")
    soon = text.words[end : end + (_SMALL_REPAIRED_WITHIN if small else _REPAIRED_WITHIN)]
    return correction.suggestion in (*replaced, *(soon if start < end else ()))


def _spliced(analysis: Analysis, first: int, last: int) -> bool:
    """The encoder saw these words side by side, without an `okay` or another's turn between."""
    run = analysis.words[first : last + 1]
    if any(word.text in ("ok", "okay") for word in run):
        return True
    return any(run[0].start < wait.start < run[-1].end for wait in analysis.waits)


def _seconds(words: Sequence[Word], start: int, end: int) -> tuple[float, float]:
    """A missing word has no length, and stands where the next one starts."""
    return words[start].start, words[end - 1].end if start < end else words[start].start
