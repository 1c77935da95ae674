"""Vosk, as a recogniser."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from oracy.core.audio import RATE, Samples
from oracy.core.errors import SetupError
from oracy.language.lexicon.tokens import as_filler, split_words
from oracy.speech.recognizer import Token


class Vosk:
    def __init__(self, folder: Path) -> None:
        try:
            import vosk
        except ImportError as error:
            raise SetupError('Vosk is not installed. Run: pip install ".[vosk]"') from error
        vosk.SetLogLevel(-1)
        try:
            self._model = vosk.Model(str(folder))
        # Vosk raises a bare Exception.
        except Exception as error:
            raise SetupError(f"{folder}: Vosk cannot load this model ({error}).") from error

    def recognize(self, samples: Samples) -> list[Token]:
        import vosk

        recognizer = vosk.KaldiRecognizer(self._model, RATE)
        recognizer.SetWords(True)
        pcm = (samples.clip(-1, 1) * 32_767).astype(np.int16)
        # Vosk ends an utterance at each long pause, and forgets its words unless they are read.
        results = [
            recognizer.Result()
            for start in range(0, len(pcm), RATE // 4)
            if recognizer.AcceptWaveform(pcm[start : start + RATE // 4].tobytes())
        ]
        return read_results([*results, recognizer.FinalResult()])


def read_results(results: Iterable[str]) -> list[Token]:
    """The words of Vosk's JSON results, without marks such as `[unk]` and `<UNK>`."""
    return [
        Token(as_filler(word) or word, float(entry["conf"]))
        for result in results
        for entry in json.loads(result).get("result", [])
        if not entry["word"].startswith(("[", "<"))
        for word in split_words(entry["word"])
    ]
