"""Speech with the stress of some words moved: by Piper, and by a vocoder in readers' voices."""

import re

import soxr

from oracy.core.analysis import VOWELS
from oracy.core.audio import RATE
from oracy.language.lexicon.dialects import accepted_stresses
from oracy.language.lexicon.pronouncing import is_listed, pronunciations
from scripts.hearing import splice
from scripts.scoring import voices

# In eSpeak's symbols.
_NUCLEUS = re.compile("([ˈˌ]?)(aɪ|aʊ|eɪ|oʊ|ɔɪ|əʊ|eə|[aæɑɒɐʌəɚɛɜeɪiᵻoɔʊu]ː?|n̩)")
_FULL = {"ə": "ʌ ɑː ɛ oʊ æ", "ɐ": "æ ɑː ʌ", "ɚ": "ɜː", "ᵻ": "ɪ ɛ iː", "i": "iː", "n̩": "ɛn"}


def _target(word, count, share, rng):
    """A wrong syllable to stress, or None to leave the word."""
    ways = [way for way in pronunciations(word) if sum(p[-1].isdigit() for p in way) == count]
    if not ways or not is_listed(word) or rng.random() >= share:
        return None
    wrong = sorted(set(range(count)) - accepted_stresses(word, ways[0]))
    return int(rng.choice(wrong)) if wrong else None


def by_piper(words, voice, share, rng):
    """The samples, and for the number of each moved word its (syllables, stressed one)."""
    symbols, moved = voices.symbols_of(" ".join(words) + ".", voice), {}
    for number, word in enumerate(words):
        own = voices.symbols_of(word, voice)
        nuclei = list(_NUCLEUS.finditer(own))
        target = _target(word, len(nuclei), share, rng) if symbols.count(own) == 1 else None
        if target is not None:
            symbols = symbols.replace(own, _with_stress(own, nuclei, target, rng))
            moved[number] = len(nuclei), target
    return soxr.resample(voices.say_symbols(symbols, voice), voices.RATE, RATE), moved


def _with_stress(symbols, nuclei, target, rng):
    """Some speakers only move the beat, and others change the vowels with it."""
    restores, reduces = rng.random() < 0.7, rng.random() < 0.4
    for number, nucleus in reversed(list(enumerate(nuclei))):
        mark, vowel = nucleus.groups()
        if number == target:
            vowel = "ˈ" + (rng.choice(_FULL.get(vowel, vowel).split()) if restores else vowel)
        elif mark == "ˈ" and reduces:
            vowel = {"ɜː": "ɚ", "iː": "ɪ", "ɪ": "ɪ"}.get(vowel, "ə")
        symbols = symbols[: nucleus.start()] + vowel + symbols[nucleus.end() :]
    return symbols


def by_vocoder(samples, aligned, share, rng):
    """As `by_piper`. Other words get more of their own stress, so the vocoder tells nothing."""
    pieces, moved, number = splice.cut_up(samples, aligned)[:-1], {}, -1
    for at, piece in enumerate(pieces):
        number += piece.kind == "word"
        vowels = [place for place, (phone, _) in enumerate(piece.parts) if phone in VOWELS]
        stresses = [p[-1] for p in pronunciations(piece.text)[0] if p[-1].isdigit()]
        if len(vowels) < 2 or len(stresses) != len(vowels) or "1" not in stresses:
            continue
        right = vowels[stresses.index("1")]
        if (target := _target(piece.text, len(vowels), share, rng)) is not None:
            pieces[at] = splice.restressed(piece, vowels[target], right, rng)
            moved[number] = len(vowels), target
        elif rng.random() < 0.6:
            weak = rng.choice([place for place in vowels if place != right])
            pieces[at] = splice.restressed(piece, right, weak if rng.random() < 0.5 else None, rng)
    return splice.join(pieces)[0], moved
