"""The data in gruut-lang-en: a dictionary and two conditional random fields."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

import gruut_lang_en
import pycrfsuite

DATA = gruut_lang_en.get_lang_dir()


class Field:
    """Threads may share one."""

    def __init__(self, name: str) -> None:
        # crfsuite opens no path outside ASCII on Windows, and keeps no copy of these bytes.
        self._content = (DATA / name / "model.crf").read_bytes()
        self._tagger = pycrfsuite.Tagger()
        self._tagger.open_inmemory(self._content)
        # It keeps the sequence that it is tagging inside itself.
        self._lock = threading.Lock()

    def tag(self, items: Sequence[Any]) -> list[str]:
        with self._lock:
            return list(self._tagger.tag(items))


@cache
def field(name: str) -> Field:
    return Field(name)
