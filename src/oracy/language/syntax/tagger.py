"""Parts of speech (Penn tags), from the conditional random field in gruut-lang-en."""

import base64
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from oracy.language.lexicon import gruut

_CLITIC = re.compile(r"(.+?)(n't|'(?:s|m|re|ve|ll|d))")
_REDUCED = {
    "gonna": ("going", "to"),
    "wanna": ("want", "to"),
    "gotta": ("got", "to"),
    "cannot": ("can", "not"),
}


class TaggedWord(NamedTuple):
    text: str
    tag: str
    word: int
    """The position of the word that it is part of: `don't` is two tokens."""


def tag(words: Sequence[str]) -> list[TaggedWord]:
    parts = [(part, i) for i, word in enumerate(words) for part in _parts(word)]
    items = []
    for i in range(len(parts)):
        item = {"BOS": 1.0} if i == 0 else {}
        for j in range(max(0, i - 2), min(len(parts), i + 3)):
            item.update(_attributes(parts[j][0], j - i))
        items.append(item)
    tags = gruut.field("pos").tag(items)
    return [TaggedWord(part, each, i) for (part, i), each in zip(parts, tags, strict=True)]


def _parts(word: str) -> tuple[str, ...]:
    match = _CLITIC.fullmatch(word)
    return match.groups() if match else _REDUCED.get(word, (word,))


@lru_cache(maxsize=5_000)
def _attributes(word: str, offset: int) -> dict[str, float]:
    """What the field was trained to see of a word at this distance from the one being tagged."""
    word = "I" if word == "i" else word
    names = ["bias", f"word:{base64.b64encode(word.encode()).decode()}"]
    names += [f"word[:{n}]:{word[:n]}" for n in (2, 3)]
    names += [f"word[-{n}:]:{word[-n:]}" for n in (2, 3)]
    values = dict.fromkeys(names, 1.0) | {"len(word)": len(word), "word.isdigit()": word.isdigit()}
    prefix = f"{offset:+}:" if offset else ""
    return {prefix + name: float(value) for name, value in values.items()}
