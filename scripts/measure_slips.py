"""Wrong sounds and wrong stress, on the speakers and the voice that nothing was fitted on.

python -m scripts.measure_slips DATA WORK
"""

from collections import defaultdict
from functools import partial

import numpy as np
import soxr

from oracy.core.analysis import Outcome
from oracy.core.audio import RATE, read_audio
from oracy.speech.align.segments import phone_class
from oracy.speech.assembly import describe
from scripts.fit_sounds import RIGHT, WRONG
from scripts.hear_corpora import listener
from scripts.hearing import moved_stress
from scripts.hearing.bootstrap import audiobook_phones
from scripts.hearing.corpora import rated_stress, rated_words, rows
from scripts.hearing.examples import phone_ratings
from scripts.hearing.readings import Use, readings
from scripts.hearing.stages import arguments, gathered
from scripts.scoring import voices

_WORDS = 12
# eSpeak's symbol, what is said for it, and those two as we name them.
_PLANTED = [
    ("θ", "s", "TH", "S"), ("v", "w", "V", "W"), ("ɹ", "l", "R", "L"), ("ʃ", "s", "SH", "S"),
    ("f", "p", "F", "P"), ("ˈiː", "ˈɪ", "IY", "IH"), ("ˈæ", "ˈɛ", "AE", "EH"), ("w", "v", "W", "V"),
]  # fmt: skip


def of_text(analysis):
    return [word for word in analysis.words if word.outcome is not Outcome.INSERTED]


def read(samples, words):
    return of_text(listener().analyze(samples.astype(np.float32), id="", text=" ".join(words)))


def has_wrong_sound(words):
    return any(phone.wrong is not None for word in words for phone in word.phones)


def wrong_stress(word):
    vowels = [phone for phone in word.phones if phone.stress is not None]
    return next((number for number, each in enumerate(vowels) if each.misstressed), None)


def is_longer(word):
    return sum(phone.stress is not None for phone in word.phones) > 1


def natively(who, words):
    found = [(f"{who}: readings with a wrong sound", has_wrong_sound(words))]
    longer = filter(is_longer, words)
    return found + [
        (f"{who}: longer words misstressed", wrong_stress(w) is not None) for w in longer
    ]


def real(data, reading):
    recording, heads = reading.recording(), listener(reading.heads).heads
    words = of_text(describe(recording, heads, "", reading.row.text))
    if reading.is_native:
        unscripted = describe(recording, heads, "", None).words
        return natively("readers", words) + natively("readers, no text", unscripted)
    found = []
    rated = rated_words(data)[reading.row.id], rated_stress(data)[reading.row.id]
    for word, (_, names, scores), stress in zip(words, *rated, strict=True):
        ratings = phone_ratings([phone_class(each.phone) for each in word.phones], names, scores)
        for phone, rating in zip(word.phones, ratings, strict=True):
            if phone.wrong is not None and np.isfinite(rating):
                found.append(("learners: wrong sounds that raters faulted", rating < RIGHT))
                found.append(("learners: wrong sounds that are named", phone.made is not None))
            if rating <= WRONG or rating == 2:
                kind = "faultless" if rating == 2 else "bad"
                found.append((f"learners: {kind} phones called wrong", phone.wrong is not None))
        if is_longer(word):
            group = "10" if stress == 10 else "8 or 9" if stress >= 8 else "under 8"
            found.append(
                (f"learners: stress of {group} called wrong", wrong_stress(word) is not None)
            )
    return found


def other_native(row):
    return natively("other natives, no text", listener().listen(row.audio, id="").words)


def moved(who, samples, truths, words):
    found = []
    for number, word in enumerate(read(samples, words)):
        if number in truths:
            found.append((f"{who}: moved stress found", wrong_stress(word) is not None))
            found.append((f"{who}: and its syllable", wrong_stress(word) == truths[number][1]))
    return found


def vocoded(data, work, reading):
    spans = audiobook_phones(data, work)[reading.row.id][:_WORDS]
    sound = moved_stress.by_vocoder(read_audio(reading.row.audio), spans, 0.5, reading.rng(4))
    return moved("readers", *sound, reading.words[:_WORDS])


def british(reading):
    words, rng, voice = reading.words[:_WORDS], reading.rng(5), voices.BRITON
    found = natively("British voice", read(moved_stress.by_piper(words, voice, 0, rng)[0], words))
    found += moved("British voice", *moved_stress.by_piper(words, voice, 0.6, rng), words)
    symbols = voices.symbols_of(" ".join(words) + ".", voice)
    if choices := [each for each in _PLANTED if each[0] in symbols.replace("tʃ", "")]:
        right, wrong, *names = choices[rng.integers(len(choices))]
        sound = voices.say_symbols(symbols.replace(right, wrong), voice)
        phones = (
            p for word in read(soxr.resample(sound, voices.RATE, RATE), words) for p in word.phones
        )
        named = any([phone.phone, phone.made] == names for phone in phones)
        found.append(("British voice: a sound swapped throughout is named", named))
    return found


def main():
    options = arguments(__doc__).parse_args()
    data, work = options.data, options.work
    held_out = [each for each in readings(data, work) if each.use is Use.TEST]
    passages, counts = [each for each in held_out if each.is_native], defaultdict(list)
    for name, happened in (
        *gathered(partial(real, data), held_out),
        *gathered(other_native, rows(data, "native")),
        *gathered(partial(vocoded, data, work), passages),
        *gathered(british, passages[::2]),
    ):
        counts[name].append(happened)
    for name, each in sorted(counts.items()):
        print(f"{name}: {np.mean(each):.1%} of {len(each)}")


if __name__ == "__main__":
    main()
