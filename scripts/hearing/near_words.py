"""The table of common words by their sound, from the dictionary and the trigram model."""

import re

import numpy as np

from oracy.core.files import atomic
from oracy.language.lexicon import trigram
from oracy.language.lexicon.offensive import is_offensive
from oracy.language.lexicon.pronouncing import is_listed
from oracy.language.lexicon.tokens import as_filler
from oracy.speech.align.near_words import ways_of

_RAREST = 2.7
_WORD = re.compile(r"a|i|[a-z]{2,}|[a-z]+'(?:s|t|m|d|ll|re|ve)")


def common_words():
    """Each word with its Zipf frequency, the commonest first."""
    with np.load(trigram.PATH) as arrays:
        words = arrays["words"].tobytes().decode().split()
    zipfs = {word: trigram.zipf(word) for word in words if _WORD.fullmatch(word)}
    return {
        word: zipfs[word]
        for word in sorted(zipfs, key=lambda word: (-zipfs[word], word))
        if zipfs[word] >= _RAREST
        and is_listed(word)
        and not (as_filler(word) or is_offensive(word))
    }


def save_near_words(path):
    table = {}
    for word, zipf in common_words().items():
        for sounds in sorted(ways_of(word)):
            table.setdefault(bytes(phone + 1 for phone in sounds), (word.encode(), zipf))
    words, zipfs = zip(*table.values(), strict=True)
    with atomic(path) as draft:
        np.savez_compressed(
            draft, sounds=list(table), words=words, zipfs=np.array(zipfs, np.float16)
        )
