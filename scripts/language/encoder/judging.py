"""Findings against the taggers' corrections, and against what a reader had to say."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, combinations

from rapidfuzz.distance import Levenshtein

from oracy.core.analysis import Analysis
from oracy.core.findings import Finding
from oracy.language.syntax.corrections import corrections
from oracy.language.syntax.disfluency import mark_disfluencies
from oracy.language.syntax.text import Text
from scripts.language import interviews
from scripts.language.interviews import Error, Interview, Part


def parts(group: Iterable[Interview], role: str) -> list[Part]:
    return [part for each in group if each.role == role for part in each.parts if part.words]


def turns(group: Iterable[Part]) -> list[Part]:
    """Each of the learner's turns as a response of its own."""
    return [
        Part(part.kind, part.topic, [turn])
        for part in group
        for turn in part.turns
        if turn.learner and turn.words
    ]


def transcript(part: Part) -> Analysis:
    """The learner's words with their fillers and repairs, and no punctuation or tags."""
    return Analysis("", 0.0, mark_disfluencies(interviews.verbatim(part.words)))


class Tags:
    """A part's errors, placed among the words that the transcribers say were meant."""

    def __init__(self, part: Part) -> None:
        self.words = [word.text for word in interviews.meant(part.words)]
        meant = (not word.filler and not word.disfluency for word in part.words)
        self._places = list(accumulate(meant, initial=0))
        self.errors = [self._placed(error) for error in part.errors]

    def judge(self, finding: Finding) -> tuple[set[int], bool]:
        """Which errors it is at, and whether it leaves the words as the taggers would."""
        suggestion = tuple(finding.suggestion.split())
        ours = self._placed(Error(finding.word_start, finding.word_end, suggestion, finding.type))
        if ours.end - ours.start != finding.word_end - finding.word_start:
            return set(), False
        near = [n for n, e in enumerate(self.errors) if e.start <= ours.end and ours.start <= e.end]
        for group in (*combinations(near, 1), *combinations(near, 2)):
            if self._corrected([self.errors[n] for n in group]) == self._corrected([ours]):
                return set(group), True
        return {n for n in near if _covered(self.errors[n]) & _covered(ours)}, False

    def _placed(self, error: Error) -> Error:
        return error._replace(start=self._places[error.start], end=self._places[error.end])

    def _corrected(self, errors: Sequence[Error]) -> list[str]:
        words = list(self.words)
        for error in sorted(errors, reverse=True):
            words[error.start : error.end] = error.correction
        return words


def _covered(error: Error) -> set[int]:
    """A missing word counts as the word after it."""
    return set(range(error.start, max(error.end, error.start + 1)))


def sources(analysis: Analysis, said: Sequence[str]) -> list[int | None]:
    """For each word that was heard, which word of `said` it is; None if it is not one."""
    found: list[int | None] = [None] * len(analysis.words)
    for block in Levenshtein.editops([w.text for w in analysis.words], said).as_matching_blocks():
        found[block.a : block.a + block.size] = range(block.b, block.b + block.size)
    return found


def heard_right(found: Sequence[int | None], start: int, end: int) -> bool:
    """Whether these words were said, with nothing between them."""
    run = found[max(0, start) : end]
    return None not in run and run[-1] - run[0] == len(run) - 1


def was_said(analysis: Analysis, said: Sequence[str], finding: Finding) -> bool:
    """Whether the words that were really said call for this correction too."""
    found, start = sources(analysis, said), finding.word_start
    end = max(finding.word_end, start + 1)
    if heard_right(found, start - 2, end + 2):
        return True
    if heard_right(found, start, end):
        place = found[start]
    elif finding.said and finding.suggestion and start and found[start - 1] is not None:
        place = found[start - 1] + 1  # `Teach` for `teached` is still mended by `taught`.
    else:
        return False
    made = corrections(Text(said))
    return any((each.start, each.suggestion) == (place, finding.suggestion) for each in made)
