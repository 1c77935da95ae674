"""The table of common words by their sound, from the dictionary and the trigram model."""

import re

import numpy as np

from oracy.core.files import atomic
from oracy.language.lexicon import trigram
from oracy.language.lexicon.pronouncing import is_listed
from oracy.language.lexicon.tokens import as_filler
from oracy.speech.align.near_words import ways_of

_RAREST = 2.7
_WORD = re.compile(r"a|i|[a-z]{2,}|[a-z]+'(?:s|t|m|d|ll|re|ve)")
# A guess of ours must never tell a child that they said one of these.
_OFFENSIVE = re.compile(
    r".*(?:fuck|shit|nigg).*|(?:arse|ass|asshole|bastard|bitch|boob|chink|cock|coon|crap|cum|cunt"
    r"|damn|dick|dyke|fag|faggot|fart|gook|jap|kike|penis|piss|porn|prick|pussy|rape|rapist|sex"
    r"|sexy|slut|spic|tit|turd|twat|wank|whore|wop)(?:'?s|e?d|es|ing)?"
)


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
        and not (as_filler(word) or _OFFENSIVE.fullmatch(word))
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
