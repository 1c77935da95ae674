"""Findings against the taggers' corrections, and against what a reader had to say."""

import argparse
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate, combinations
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from oracy.core.analysis import Analysis
from oracy.core.files import write_text
from oracy.core.findings import Finding
from oracy.engine import Engine
from oracy.formats.analysis_json import dumps, loads
from oracy.language.lexicon.tokens import split_words
from oracy.language.syntax.disfluency import mark_disfluencies
from scripts.hearing.corpora import rows
from scripts.language import interviews
from scripts.language.encoder import corpora
from scripts.language.interviews import Error, Interview, Part


def folders(description: str | None) -> tuple[Path, Path]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds interviews/ and the rest")
    parser.add_argument("analyses", type=Path, help="what scripts.hear_corpora wrote")
    options = parser.parse_args()
    return options.data, options.analyses


def parts(group: Iterable[Interview], role: str) -> list[Part]:
    return [part for each in group if each.role == role for part in each.parts if part.words]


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


def read_aloud(data: Path, analyses: Path, role: str) -> list[tuple[Analysis, list[str]]]:
    """The sentences as heard with no text, and their texts. Two speakers in five are for `dev`."""
    paths = (
        (analyses / "read-aloud-no-text" / f"{row.id}.json", row)
        for row in rows(data, "read-aloud")
        if (row.fold < 2) == (role == "dev")
    )
    return [(_load(path), split_words(row.text)) for path, row in paths if path.exists()]


def spoken(analyses: Path, role: str) -> list[tuple[Analysis, Part]]:
    """The planted errors in synthetic voices, which are made and heard if `analyses` lacks them."""
    heard = []
    for number, (script, part) in enumerate(corpora.planted(role)):
        path = analyses / "planted" / f"{role}-{number}.json"
        if not path.exists():
            _speak(script, number, path)
        heard.append((_load(path), part))
    return heard


def _speak(script: str, number: int, path: Path) -> None:
    from scripts.scoring import voices  # Piper is slow to import.

    audio = path.with_suffix(".opus")
    voices.save(voices.say(script, (voices.WOMAN, voices.MAN)[number % 2]), audio)
    write_text(path, dumps(_engine().analyze(audio)))


_engine = cache(Engine)


def _load(path: Path) -> Analysis:
    return loads(path.read_text(encoding="utf-8"))
