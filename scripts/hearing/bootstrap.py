"""First phone times for the audiobooks, from PocketSphinx's acoustic model."""

from functools import cache

import numpy as np

from oracy.core.audio import read_audio
from oracy.language.lexicon.pronouncing import PHONES, pronunciations
from oracy.language.lexicon.tokens import split_words
from scripts.hearing.corpora import rows
from scripts.hearing.stages import in_parallel, stage


@cache
def audiobook_phones(data, work):
    """For each passage that aligns, its words as (text, [(phone, start, end), ...])."""
    passages = rows(data, "audiobooks")
    aligned = stage(work / "bootstrap.pickle", lambda: in_parallel(_align, passages))
    return {row.id: words for row, words in zip(passages, aligned, strict=True) if words}


@cache
def _decoder():
    import pocketsphinx

    return pocketsphinx.Decoder(lm=None, bestpath=False, loglevel="FATAL")


def _align(row):
    decoder, words = _decoder(), split_words(row.text)
    for word in words:
        if decoder.lookup_word(word) is None:
            decoder.add_word(word, " ".join(p.rstrip("012") for p in pronunciations(word)[0]))
    samples = (read_audio(row.audio).clip(-1, 1) * 32_767).astype(np.int16).tobytes()
    try:
        for prepare in (lambda: decoder.set_align_text(" ".join(words)), decoder.set_alignment):
            prepare()
            decoder.start_utt()
            decoder.process_raw(samples, full_utt=True)
            decoder.end_utt()
    except RuntimeError:
        return None
    # A frame's start is 8 ms before the middle of the 10 ms that its 26 ms window stands for.
    found = [
        [(p.name, p.start / 100 + 0.008, (p.start + p.duration) / 100 + 0.008) for p in word]
        for word in decoder.get_alignment()
    ]
    found = [phones for phones in found if phones[0][0] in PHONES]
    return list(zip(words, found, strict=True)) if len(found) == len(words) else None
