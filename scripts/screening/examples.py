"""What the filter is fitted and measured on: the corpora, and recordings made of them."""

import tomllib
import zlib
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import soxr

from oracy.core.analysis import Analysis
from oracy.core.audio import RATE, read_audio
from oracy.core.task import Task
from oracy.measures.sample import Sample
from oracy.speech.assembly import describe
from oracy.speech.identity import identity
from scripts.hear_corpora import listener
from scripts.hearing.corpora import FOLDS, rows
from scripts.hearing.degrade import degrade, real_rooms
from scripts.hearing.stages import in_parallel, stage

_FOREIGN = tomllib.loads(Path(__file__).with_name("foreign.toml").read_text("utf-8"))
_VARIANTS, _ANSWERS, _BACKWARDS, _WORDS = 6, 125, 30, 80


@dataclass(frozen=True)
class Example:
    kind: str
    fold: int
    """A speaker, a kind of noise or a language is in one fold."""
    sample: Sample
    made: bool = False


def from_corpora(corpora):
    folds = {row.id: row.fold for row in rows(corpora.data, "read-aloud")}
    kinds = {"read-aloud": "read", "read-aloud-no-text": "speech", "mismatched": "mismatched"}
    for corpus, kind in (kinds | {"native": "speech", "unscorable": "noise"}).items():
        for sample in corpora[corpus].samples:
            id = sample.analysis.id
            own = "foreign" if id.rsplit("-", 1)[0] in _FOREIGN else kind
            yield Example(own, folds.get(id, _fold(id)), sample)


def made(data, work, every=1):
    """Noises and other languages in other rooms, and learners' sentences joined into answers."""
    paths = sorted((data / "unscorable").rglob("*.opus"))
    jobs = [(_unscorable, path, number) for path in paths for number in range(_VARIANTS)]
    jobs += [(_synthetic, language, number) for language in _FOREIGN for number in range(2)]
    jobs += [(make, data, number) for make in (_answer, _long_answer) for number in range(_ANSWERS)]
    jobs += [(_backwards, data, number) for number in range(_BACKWARDS)]
    jobs += [(_word, data, number) for number in range(_WORDS)]
    folder = work / "screening" / identity().replace("/", "-")
    return [
        each for some in in_parallel(partial(_heard, data, folder), jobs[::every]) for each in some
    ]


def _heard(data, folder, job):
    make, source, number = job
    name = f"{make.__name__}-{Path(source).stem}-{number}"

    def hear():
        rng = np.random.default_rng(zlib.crc32(name.encode()))
        kind, fold, samples, said = make(data, source, number, rng)
        recording = listener().hear(np.ascontiguousarray(samples, np.float32))
        of = partial(describe, recording, listener().heads, name)
        texts = [row.text for row in rows(data, "read-aloud")]
        other = " ".join(rng.choice(texts, len(said) or 2))
        found = [(kind, of(None))]
        if kind == "noise":
            found.append((kind, of(str(rng.choice(texts)))))
        if kind == "word":
            return [(kind, fold, of(None)), (kind, fold, of(said[0]))]
        if said:
            found.append(("transcribed", of(None, " ".join(said))))
        if kind != "backwards":
            found.append(("mistranscribed", of(None, other)))
        return [(kind, fold, analysis) for kind, analysis in found]

    return [_example(*each) for each in stage(folder / f"{name}.pickle", hear)]


def _example(kind, fold, analysis: Analysis):
    return Example(kind, fold, Sample(analysis, Task(text=analysis.text)), made=True)


def _fold(name):
    return zlib.crc32(name.rsplit("-", 1)[0].encode()) % FOLDS


def _unscorable(data, path, number, rng):
    samples = soxr.resample(read_audio(path), RATE * 2 ** rng.uniform(-0.3, 0.3), RATE)
    size = min(len(samples), int(rng.uniform(4, 14) * RATE))
    samples = samples[rng.integers(len(samples) - size + 1) :][:size]
    kind = "foreign" if path.parent.name == "not-english" else "noise"
    return kind, _fold(path.stem), degrade(samples, real_rooms(data), rng), []


def _synthetic(_, language, number, rng):
    from scripts.scoring import voices

    spoken = voices.say(_FOREIGN[language], (voices.MAN, voices.WOMAN)[number], language=language)
    return "foreign", _fold(language), soxr.resample(spoken, voices.RATE, RATE), []


def _answer(data, _, number, rng, sentences=(2, 6)):
    """A longer stretch shows Whisper more of an accent, which it may then take for a language."""
    table = rows(data, "read-aloud")
    speaker = sorted({row.speaker for row in table})[number]
    own = [row for row in table if row.speaker == speaker]
    chosen = [own[at] for at in rng.choice(len(own), rng.integers(*sentences), replace=False)]
    samples = np.concatenate([read_audio(row.audio) for row in chosen])
    samples = degrade(samples, real_rooms(data), rng) if number % 2 else samples
    return "speech", own[0].fold, samples, [row.text for row in chosen]


def _long_answer(data, source, number, rng):
    """Or only other languages would be long, and length would count against a weak speaker."""
    return _answer(data, source, number, rng, (8, 13))


def _word(data, _, number, rng):
    """One word alone is the speech that is most like a noise."""
    table = rows(data, "read-aloud")
    row = table[rng.integers(len(table))]
    samples = read_audio(row.audio)
    words = listener().analyze(samples, id="", transcript=row.text).spoken
    word = max((words[at] for at in rng.integers(len(words), size=2)), key=lambda w: w.duration)
    cut = np.pad(samples[int(word.start * RATE) : int(word.end * RATE)], RATE // 2)
    return "word", row.fold, degrade(cut, real_rooms(data), rng), [word.text]


def _backwards(data, source, number, rng):
    _, fold, samples, _ = _answer(data, source, number * 4, rng)
    return "backwards", fold, samples[::-1], []
