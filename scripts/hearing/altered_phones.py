"""Words given other phones than were said, so that the sound made for each is known."""

from oracy.core.analysis import VOWELS
from oracy.language.lexicon.dialects import NOTHING
from oracy.language.lexicon.near_misses import ACCENTS
from oracy.language.lexicon.pronouncing import PHONES, InContext

_CONSONANTS = sorted(set(PHONES) - VOWELS)
_OFTEN_DROPPED = ("S", "Z", "T", "D", "K", "L", "N", "V", "R")


def with_altered_phones(said, eligible, rng, share=0.4):
    """The words to align, and (word, place, phone that was really made) for each change."""
    words, changes = [], []
    for number, (segment, allowed) in enumerate(zip(said, eligible, strict=True)):
        phones = [each.phone for each in segment.phones]
        if allowed.all() and rng.random() < share:
            change = _added if rng.random() < 0.2 else _swapped
            changes.append((number, *change(phones, rng)))
        word = InContext(segment.slot.text)
        word.ways = (tuple(phones),)
        words.append(word)
    return words, changes


def _swapped(phones, rng):
    place = int(rng.integers(len(phones)))
    made = phones[place].rstrip("012")
    usual = [wanted for wanted, others in ACCENTS.items() if made in others.split()]
    any_other = [each for each in PHONES if each != made and (each in VOWELS) == (made in VOWELS)]
    wanted = rng.choice(usual if usual and rng.random() < 0.6 else any_other)
    phones[place] = str(wanted) + phones[place][len(made) :]
    return place, made


def _added(phones, rng):
    """A consonant that was never said: mostly at the end, where learners drop them."""
    place = len(phones) if rng.random() < 0.55 else int(rng.integers(len(phones)))
    choices = _OFTEN_DROPPED if rng.random() < 0.6 else _CONSONANTS
    beside = phones[max(place - 1, 0) : place + 1]
    phones.insert(place, str(rng.choice([each for each in choices if each not in beside])))
    return place, NOTHING
