"""Responses that are the same recording, or nearly the same words, without comparing all pairs."""

import base64
import hashlib
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import TypeVar

import numpy as np

from oracy.core.analysis import Analysis
from oracy.core.results import ResponseScore
from oracy.language.meaning.overlap import runs

Id = TypeVar("Id", bound=Hashable)
Signature = dict[str, str]

DUPLICATE = "duplicate"
# Short honest answers to one question can be the same by chance.
FEWEST_WORDS = 25
# The share of word pairs in common. With one word in ten misheard, a copy keeps about .68.
RESEMBLANCE = 0.5
_HASHES = 128
_BAND = 4
# Stock phrases put many strangers in one bucket; this keeps the work in proportion to the batch.
_NEIGHBOURS = 16


def signature(analysis: Analysis | None) -> Signature | None:
    """The recording's fingerprint and, for spontaneous speech, a MinHash of its word pairs.

    With no words there is none: two silent recordings are alike, but nobody copied them.
    """
    if analysis is None or not analysis.spoken:
        return None
    words = [word.text for word in analysis.message]
    sketch = b""
    if analysis.text is None and len(words) >= FEWEST_WORDS:
        digests = b"".join(
            hashlib.shake_128(" ".join(pair).encode()).digest(4 * _HASHES)
            for pair in set(runs(words, 2))
        )
        least = np.frombuffer(digests, "<u4").reshape(-1, _HASHES).min(axis=0)
        sketch = least.astype("<u2").tobytes()
    return {
        "audio": analysis.sound.fingerprint if analysis.sound else "",
        "words": base64.b64encode(sketch).decode(),
    }


def marked_duplicate(result: ResponseScore) -> ResponseScore:
    return replace(result, advisories=tuple(dict.fromkeys((*result.advisories, DUPLICATE))))


def with_duplicates_marked(results: Sequence[ResponseScore | None]) -> list[ResponseScore | None]:
    found = find_duplicates({at: signature(r.analysis) for at, r in enumerate(results) if r})
    return [marked_duplicate(r) if r and at in found else r for at, r in enumerate(results)]


def find_duplicates(signatures: Mapping[Id, Signature | None]) -> set[Id]:
    """Every response that has a twin. Which of the two is the copy cannot be known."""
    return set(chain.from_iterable(twins({id: s for id, s in signatures.items() if s})))


def twins(signatures: Mapping[Id, Signature]) -> Iterator[tuple[Id, Id]]:
    """Pairs that are alike: not all of them, but some for every response that is in any."""
    first: dict[str, Id] = {}
    for id, each in signatures.items():
        if each["audio"] and first.setdefault(each["audio"], id) != id:
            yield first[each["audio"]], id

    # Sorted, so that the order of the batch changes nothing.
    spoken = sorted(
        (id for id, each in signatures.items() if each["words"]),
        key=lambda id: signatures[id]["words"],
    )
    if len(spoken) < 2:
        return
    packed = b"".join(base64.b64decode(signatures[id]["words"]) for id in spoken)
    sketches = np.frombuffer(packed, "<u2").reshape(-1, _HASHES)
    # Four 16-bit hashes read as one number are a band's key.
    for keys in sketches.view(f"<u{2 * _BAND}").T:
        order = np.argsort(keys, kind="stable")
        for gap in range(1, _NEIGHBOURS + 1):
            pairs = np.stack([order[:-gap], order[gap:]])
            pairs = pairs[:, keys[pairs[0]] == keys[pairs[1]]]
            alike = (sketches[pairs[0]] == sketches[pairs[1]]).mean(axis=1) >= RESEMBLANCE
            yield from ((spoken[a], spoken[b]) for a, b in pairs[:, alike].T.tolist())
