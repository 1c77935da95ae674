"""Pauses, disfluencies and spoilt native speech, on voices that nothing was fitted on.

python -m scripts.measure_hearing DATA WORK [pauses|disfluencies|real|spoilt ...]
"""

from collections import Counter
from dataclasses import astuple
from functools import partial

import numpy as np
import soxr
from rapidfuzz.distance import Levenshtein

from oracy.core.analysis import Disfluency, Kind
from oracy.core.audio import RATE, read_audio
from oracy.language.lexicon.tokens import as_filler, split_words
from scripts.hear_corpora import listener
from scripts.hearing import splice
from scripts.hearing.bootstrap import audiobook_phones
from scripts.hearing.corpora import rows
from scripts.hearing.degrade import coloured_noise, with_noise
from scripts.hearing.stages import arguments, in_parallel
from scripts.scoring import voices

VOICES = (voices.WOMAN, voices.MAN)
PASSAGES = 40
# Substitutions that learners of many first languages make, in eSpeak's symbols.
ACCENT = str.maketrans("θðɹvwɪæʌʊɛŋzlɜɚ", "sdlbvieouinsɹoa")


def unseen_passages(data):
    passages = [row for row in rows(data, "audiobooks") if row.fold == 0]
    return passages[:: len(passages) // PASSAGES][:PASSAGES]


def analyze(samples, **given):
    return listener().analyze(samples.astype(np.float32), id="", **given)


def spoken(words, voice):
    """Trimmed to where the sound is within 35 dB of its loudest 10 ms."""
    sound = soxr.resample(voices.say(words, voice), voices.RATE, RATE)
    power = sound[: len(sound) // 160 * 160].reshape(-1, 160).var(axis=1)
    loud = np.flatnonzero(power > power.max() * 10**-3.5)
    return sound[loud[0] * 160 : (loud[-1] + 1) * 160]


def pauses_and_fillers(job):
    """Piper's phrases, with silences of known length between them, some around a filler."""
    number, row = job
    rng, voice, words = np.random.default_rng(number), VOICES[number % 2], split_words(row.text)
    parts, pauses, fillers = [], [], []

    def add(sound, spans=None):
        start = sum(map(len, parts)) / RATE
        parts.append(sound)
        if spans is not None:
            spans.append((start, start + len(sound) / RATE))

    for start in range(0, min(len(words), 20) - 2, 4):
        if start and rng.random() < 0.3:
            add(np.zeros(RATE // 10))
            add(spoken(rng.choice(["uh", "um"]), voice), fillers)
            add(np.zeros(RATE // 10))
        elif start:
            add(np.zeros(int(rng.uniform(0.3, 1.5) * RATE)), pauses)
        add(spoken(" ".join(words[start : start + 4]), voice))
    sound = np.concatenate(parts)
    analysis = analyze(with_noise(sound, coloured_noise(len(sound), 1, rng), 40))
    errors = [
        min(
            (abs(f.duration - (end - start)) for f in analysis.pauses() if _meet(f, start, end)),
            default=np.nan,
        )
        for start, end in pauses
    ]
    heard = [word for word in analysis.words if word.kind is Kind.FILLER]
    return errors, [any(_meet(word, *filler) for word in heard) for filler in fillers]


def spliced_disfluencies(job):
    number, row, words = job
    rng = np.random.default_rng(number)
    pieces = splice.cut_up(read_audio(row.audio), words)
    samples, timed = splice.join(splice.hesitant(pieces, rng, fillers=0.07, restarts=0.1))
    analysis, counts = analyze(samples), Counter()
    found = {
        "filler": [word for word in analysis.words if word.kind is Kind.FILLER],
        "repetition": [w for w in analysis.words if w.disfluency is Disfluency.REPETITION],
        "repair": [*(word for word in analysis.words if word.disfluency), *analysis.fragments],
    }
    for piece, phones in timed:
        if piece.kind in found:
            counts[piece.kind] += 1
            counts[f"{piece.kind} found"] += any(
                _meet(each, phones[0][1], phones[-1][2]) for each in found[piece.kind]
            )
    return counts


def real_speech(row):
    analysis = analyze(read_audio(row.audio))
    heard = ["<filler>" if w.kind is Kind.FILLER else w.text for w in analysis.words]
    said = ["<filler>" if as_filler(word) else word for word in split_words(row.text)]
    blocks = Levenshtein.opcodes(said, heard).as_matching_blocks()
    found = sum(said[block.a : block.a + block.size].count("<filler>") for block in blocks)
    if "<filler>" in said:
        return Counter({"real fillers": said.count("<filler>"), "real fillers found": found})
    return Counter(
        {
            "read minutes": analysis.duration / 60,
            "false fillers": heard.count("<filler>"),
            "false repetitions and repairs": sum(bool(w.disfluency) for w in analysis.words),
            "false fragments": len(analysis.fragments),
        }
    )


def spoilt(job):
    """The ratings, without the text, of one passage as it is and spoilt in several ways."""
    number, row, words = job
    rng, voice = np.random.default_rng(number), VOICES[number % 2]
    pieces = splice.cut_up(read_audio(row.audio), words[:16])[:-1]
    phonemes = voices.symbols_of(" ".join(text for text, _ in words[:12]), voice)

    def piper(symbols):
        return soxr.resample(voices.say_symbols(symbols, voice), voices.RATE, RATE)

    versions = {
        "reader": splice.join(pieces)[0],
        "reader, paused": splice.join(splice.hesitant(pieces, rng, pauses=0.5))[0],
        "reader, chopped": splice.join(splice.chopped(pieces, rng, 0.75, 0.4))[0],
        "reader, flat": splice.flattened(splice.join(pieces)[0], 0),
        "reader, accent": splice.join(splice.mispronounced(pieces, rng, 0.5, as_accent=True))[0],
        "reader, phones swapped": splice.join(splice.mispronounced(pieces, rng, 0.3))[0],
        "piper": piper(phonemes),
        "piper, accent": piper(phonemes.translate(ACCENT)),
    }
    return {name: astuple(analyze(sound).ratings) for name, sound in versions.items()}


def _meet(span, start, end):
    return min(span.end, end) - max(span.start, start) > 0.3 * (end - start)


def _counted(function, jobs):
    total = Counter()
    for counts in in_parallel(function, jobs):
        total.update(counts)
    print(dict(sorted(total.items())))


def _pauses(passages):
    results = in_parallel(pauses_and_fillers, list(enumerate(passages)))
    errors, fillers = (np.concatenate(each) for each in zip(*results, strict=True))
    print(f"pauses found {np.isfinite(errors).sum()} of {len(errors)}", end=", ")
    print(f"median error {np.nanmedian(errors) * 1000:.0f} ms")
    print(f"Piper's fillers found {fillers.sum():.0f} of {len(fillers)}")


def _spoilt(jobs):
    results = in_parallel(spoilt, jobs[::2])
    for name in results[0]:
        lower = sum(each[name][-1] < each[name.split(",")[0]][-1] for each in results)
        means = np.mean([each[name] for each in results], axis=0).round(2)
        print(f"{name}: {means}, delivery lower in {lower} of {len(results)}")


def main():
    parser = arguments(__doc__)
    parser.add_argument("parts", nargs="*")
    options = parser.parse_args()
    passages, phones = unseen_passages(options.data), audiobook_phones(options.data, options.work)
    jobs = [
        (number, row, phones[row.id]) for number, row in enumerate(passages) if row.id in phones
    ]
    parts = {
        "pauses": partial(_pauses, passages),
        "disfluencies": partial(_counted, spliced_disfluencies, jobs),
        "real": partial(_counted, real_speech, passages + rows(options.data, "native")),
        "spoilt": partial(_spoilt, jobs),
    }
    for name in options.parts or parts:
        parts[name]()


if __name__ == "__main__":
    main()
