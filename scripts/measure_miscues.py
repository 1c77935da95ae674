"""Misread, omitted and inserted words, on the speakers that `scripts.fit_miscues` held out.

python -m scripts.measure_miscues DATA WORK
"""

from collections import defaultdict
from functools import partial

import numpy as np
import soxr

from oracy.core.analysis import Outcome
from oracy.core.audio import RATE
from oracy.language.lexicon.pronouncing import pronunciations
from oracy.speech.assembly import describe
from oracy.speech.heads import Heads
from oracy.speech.identity import HEADS
from scripts.fit_miscues import RIGHT, WELL_SAID, is_named
from scripts.hear_corpora import listener
from scripts.hearing.altered_texts import SUBSTITUTIONS, with_addition, with_one_change
from scripts.hearing.readings import Use, readings
from scripts.hearing.stages import arguments, gathered
from scripts.scoring import voices

_FAULTED = 0.5
_SPOKEN_WORDS = 10


def outcomes(reading, others):
    """(what is counted, whether it happened) for the reading's own text and for altered ones."""
    recording, words = reading.recording(), reading.words
    heads, rng = listener(reading.heads).heads, reading.rng(3)

    def read(text):
        found = describe(recording, heads, "", " ".join(text)).words
        return [word for word in found if word.outcome is not Outcome.INSERTED], found

    for word, worst in zip(read(words)[0], reading.worst, strict=True):
        yield "any word: omitted", word.outcome is Outcome.OMITTED
        kinds = {"faultless": worst == 2, "accented": RIGHT <= worst < 2, "bad": worst < _FAULTED}
        for kind in filter(kinds.get, kinds):
            yield f"{kind} word: marked", word.outcome is Outcome.MISPRONOUNCED
            yield f"{kind} word: misread", word.heard is not None

    well_said = reading.worst >= WELL_SAID
    is_long = np.array([len(pronunciations(word)[0]) > 2 for word in words])
    changes = [(change, change, is_long) for change in SUBSTITUTIONS]
    for name, change, among in (*changes, ("phone of a short word", "phone", ~is_long)):
        if text := with_one_change(words, change, well_said & among, rng):
            index = next(each.index for each in text if each.change)
            word = read(each.text for each in text)[0][index]
            yield f"{name}: marked", word.outcome is Outcome.MISPRONOUNCED
            yield f"{name}: misread", word.heard is not None
            yield f"{name}: named", bool(word.heard) and is_named(word.heard, words[index])

    at, added = rng.integers(len(words) + 1), others[rng.integers(len(others))]
    if added not in words[max(at - 1, 0) : at + 1]:
        word = read(each.text for each in with_addition(words, [added], at))[0][at]
        yield "skipped word: omitted", word.outcome is Outcome.OMITTED
    if len(words) > 2 and well_said[at := rng.integers(len(words))]:
        found = read(words[:at] + words[at + 1 :])[1]
        inserted = [word.text for word in found if word.outcome is Outcome.INSERTED]
        yield "extra word: inserted", words[at] in inserted


def spoken_misreadings(readings, heads, rng):
    """Piper says a near miss in the first words of each passage, where it makes no sense."""
    for number, reading in enumerate(readings):
        words = reading.words[:_SPOKEN_WORDS]
        is_long = [len(pronunciations(word)[0]) > 2 for word in words]
        if said := with_one_change(words, "phone", is_long, rng):
            voice = (voices.WOMAN, voices.MAN)[number % 2]
            sound = voices.say(" ".join(each.text for each in said) + ".", voice)
            recording = listener().hear(soxr.resample(sound, voices.RATE, RATE))
            found = describe(recording, heads, "", " ".join(words)).words
            found = [word for word in found if word.outcome is not Outcome.INSERTED]
            for word, truth in zip(found, said, strict=True):
                name = "phone" if truth.change else "faultless word"
                yield f"{name}: marked", word.outcome is Outcome.MISPRONOUNCED
                if truth.change:
                    yield "phone: named", bool(word.heard) and is_named(word.heard, truth.text)


def counted(others, reading):
    who = "natives" if reading.is_native else "learners"
    return [(who, *outcome) for outcome in outcomes(reading, others)]


def report(held_out):
    heads, rng = Heads.load(HEADS), np.random.default_rng(3)
    others = [word for reading in held_out for word in reading.words]
    counts = defaultdict(list)
    for who, name, happened in gathered(partial(counted, others), held_out):
        counts[who, name].append(happened)
    passages = [reading for reading in held_out if reading.is_native]
    for name, happened in spoken_misreadings(passages[::2], heads, rng):
        counts["Piper", name].append(happened)
    for (who, name), each in sorted(counts.items()):
        print(f"{who}, {name}: {np.mean(each):.2%} of {len(each)}")


if __name__ == "__main__":
    options = arguments(__doc__).parse_args()
    report([each for each in readings(options.data, options.work) if each.use is Use.TEST])
