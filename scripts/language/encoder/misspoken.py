"""Speech whose errors of grammar are known, as the recogniser hears it.

We have no learners' recordings with tagged errors. So errors are spliced into learners' readings,
in their own voices, and synthetic voices say what the tagged learners said.
"""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import soxr

from oracy.core.analysis import Analysis
from oracy.core.audio import RATE, read_audio
from oracy.feedback.grammar import grammar_findings
from oracy.formats.analysis_json import loads
from oracy.language.lexicon.pronouncing import pronunciations
from oracy.language.lexicon.tokens import split_words
from oracy.language.syntax.text import Text
from oracy.speech.identity import HEADS, identity
from scripts.hear_corpora import listener
from scripts.hearing import splice
from scripts.hearing.corpora import rows
from scripts.hearing.stages import gathered, in_parallel, stage
from scripts.language import interviews
from scripts.language.encoder import corpora, judging
from scripts.language.encoder.mistakes import Place, mistakes
from scripts.language.interviews import Part

Reading = tuple[Analysis, list[str]]
"""What was heard, and what was said."""

TURNS = {"dev": 240, "test": 100}
_ENDINGS = ("S", "Z")


class Said(NamedTuple):
    analysis: Analysis
    part: Part
    accented: bool


def read_aloud(data: Path, analyses: Path, role: str) -> list[Reading]:
    """The sentences as heard with no text. Two speakers in five are for `dev`."""
    return [_reading(analyses, row) for row in _rows(data, role)]


def spliced(data: Path, work: Path, analyses: Path) -> list[Reading]:
    """Those for `dev` again, each with one mistake, and heard by weights that lack the speaker."""
    speakers = defaultdict(list)
    for row in _rows(data, "dev"):
        speakers[work / f"fold-{row.fold}", row.speaker].append(
            (row.audio, *_reading(analyses, row))
        )
    jobs = [(heads, sentences) for (heads, _), sentences in sorted(speakers.items())]
    return stage(_path(work, "spliced"), lambda: gathered(_misread, jobs))


def voiced(data: Path, work: Path, role: str) -> list[Said]:
    """Short turns of the tagged learners, of those that get a correction as text."""

    def chosen() -> list[Part]:
        learners = interviews.error_tagged(data)
        parts = judging.parts(learners, role) + judging.parts(learners, "train") * (role == "dev")
        turns = [part for part in judging.turns(parts) if part.errors and len(part.words) <= 30]
        Random(0).shuffle(turns)
        corrected = (part for part in turns if grammar_findings(judging.transcript(part)))
        return list(islice(corrected, TURNS[role]))

    parts = stage(work / "misspoken" / f"turns-{role}.pickle", chosen)
    scripts = [" ".join(w.text + "." * w.ends_sentence for w in part.words) for part in parts]
    return _said(work, f"voiced-{role}", scripts, parts)


def planted(work: Path, role: str) -> list[Said]:
    return _said(work, f"planted-{role}", *zip(*corpora.planted(role), strict=True))


def _path(work: Path, name: str) -> Path:
    return work / "misspoken" / identity("whisper").replace("/", "-") / f"{name}.pickle"


def _rows(data: Path, role: str) -> list:
    return [row for row in rows(data, "read-aloud") if (row.fold < 2) == (role == "dev")]


def _hear(samples: np.ndarray, heads: Path = HEADS) -> Analysis:
    return listener(heads).analyze(samples.astype(np.float32), id="")


def _reading(analyses: Path, row) -> Reading:
    saved = analyses / "read-aloud-no-text" / f"{row.id}.json"
    return loads(saved.read_bytes()), split_words(row.text)


def _said(work: Path, name: str, scripts: Sequence[str], parts: Sequence[Part]) -> list[Said]:
    """Two voices take turns, and one script in three is said with an accent."""
    jobs = [(script, number % 2, number % 3 == 2) for number, script in enumerate(scripts)]
    sounds = stage(work / "misspoken" / f"{name}.pickle", lambda: in_parallel(_say, jobs))
    heard = stage(_path(work, name), lambda: in_parallel(_hear, sounds))
    return list(map(Said, heard, parts, (accented for *_, accented in jobs)))


def _say(job: tuple[str, int, bool]) -> np.ndarray:
    from scripts.scoring import voices  # Piper is slow to import.

    script, voice, accented = job
    said = voices.say(script, (voices.WOMAN, voices.MAN)[voice], accented=accented)
    return soxr.resample(said, voices.RATE, RATE).astype(np.float16)


def _misread(job: tuple[Path, Sequence[tuple[Path, Analysis, list[str]]]]) -> list[Reading]:
    """One speaker's sentences. A wrong word is taken from another of them."""
    heads, sentences = job
    cut, stock = [], {}
    for audio, analysis, said in sentences:
        if not analysis.words or not all(word.phones for word in analysis.words):
            continue
        timed = [(w.text, [(p.phone, p.start, p.end) for p in w.phones]) for w in analysis.words]
        pieces = splice.cut_up(read_audio(audio), timed)
        places = [n for n, piece in enumerate(pieces) if piece.kind == "word"]
        found = judging.sources(analysis, said)
        sure = {found[i]: n for i, n in enumerate(places) if judging.heard_right(found, i, i + 1)}
        stock |= {pieces[n].text: pieces[n] for n in sure.values()}
        cut.append((pieces, sure, said))
    readings = []
    for pieces, sure, said in cut:
        if choices := list(_choices(pieces, sure, said, stock)):
            rng = Random(zlib.crc32(" ".join(said).encode()))
            # The root gives the rarer kinds their turn.
            ((_, at, wrong),) = rng.choices(choices, [rate**0.5 for rate, _, _ in choices])
            samples, _ = splice.join([*pieces[: sure[at]], *wrong, *pieces[sure[at] + 1 :]])
            words = [*said[:at], *(piece.text for piece in wrong), *said[at + 1 :]]
            readings.append((_hear(samples, heads), words))
    return readings


def _choices(pieces, sure, said, stock) -> Iterator[tuple[float, int, list[splice.Piece]]]:
    """The mistakes that can be spliced: how likely each is, its place, and its sound."""
    words, tags = ["", *said, "", "", ""], ["", *Text(said).tags, "", "", ""]
    for at, n in sure.items():
        after = slice(at + 2, at + 5)
        place = Place(words[at], tags[at], said[at], tags[at + 1], words[after], tags[after])
        for rate, size, wrong in mistakes(place):
            if rate and size == 1 and wrong not in (None, said[at]):
                made = [_made(word, pieces[n], stock) for word in wrong.split()]
                yield from [(rate, at, made)] * (None not in made)


def _made(word: str, right: splice.Piece, stock: dict) -> splice.Piece | None:
    """The right word cut short or with an `s` after it, or another that the speaker said."""
    phones = [phone.rstrip("012") for phone in pronunciations(word)[0]]
    own = [phone for phone, _ in right.parts]
    if word == right.text:
        return right
    if phones == own[: len(phones)]:
        return replace(right, text=word, parts=right.parts[: len(phones)])
    endings = [each.parts[-1] for each in stock.values() if each.parts[-1][0] in _ENDINGS]
    if endings and phones[:-1] == own and phones[-1] in _ENDINGS:
        return replace(right, text=word, parts=(*right.parts, endings[0]))
    return stock.get(word)
