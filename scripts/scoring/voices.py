"""Synthetic speech from Piper, for the samples, the forms and the gaming measurements."""

import json
import re
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
import soxr
from piper import PiperConfig, PiperVoice, SynthesisConfig

from oracy.core import hub, runtime

REPO = "rhasspy/piper-voices"
REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"
RATE = 24_000
WOMAN, MAN, BRITON = "ljspeech", "john", "cori"
SENTENCE_PAUSE = 0.35
# In eSpeak's symbols: no th, v or z, a rolled r, and five vowels.
ACCENT = str.maketrans("θðvzɹɪᵻæʌʊɐ", "tdbsriiaaua")


class _Accented(PiperVoice):
    def phonemize(self, text: str) -> list[list[str]]:
        return [[each.translate(ACCENT) for each in said] for said in super().phonemize(text)]


@cache
def _voice(name: str, language: str | None, accented: bool = False) -> PiperVoice:
    locale, size = ("en_GB", "high") if name == BRITON else ("en_US", "medium")
    stem = f"en/{locale}/{name}/{size}/{locale}-{name}-{size}.onnx"
    config = PiperConfig.from_dict(
        json.loads(hub.download(REPO, REVISION, f"{stem}.json").read_bytes())
    )
    config.espeak_voice = language or config.espeak_voice
    kind = _Accented if accented else PiperVoice
    return kind(runtime.session(hub.download(REPO, REVISION, stem), 1), config)


def symbols_of(text: str, voice: str) -> str:
    """eSpeak's phonetic symbols, which is what a voice reads."""
    return " ".join(map("".join, _voice(voice, None).phonemize(text)))


def say_symbols(symbols: str, voice: str) -> np.ndarray:
    speaker = _voice(voice, None)
    sound = speaker.phoneme_ids_to_audio(speaker.phonemes_to_ids(list(symbols)))
    return soxr.resample(sound, speaker.config.sample_rate, RATE)


def silence(seconds: float) -> np.ndarray:
    return np.zeros(round(seconds * RATE), np.float32)


def say(
    script: str,
    voice: str,
    slowness: float = 1.0,
    language: str | None = None,
    accented: bool = False,
) -> np.ndarray:
    """Speak the script, in which `[0.8]` is a pause of 0.8 seconds."""
    speaker = _voice(voice, language, accented)
    config = SynthesisConfig(length_scale=slowness, volume=0.6)
    parts = []
    for position, piece in enumerate(re.split(r"\[([\d.]+)\]", script)):
        if position % 2:
            parts.append(silence(float(piece)))
        elif piece.strip():
            for number, sentence in enumerate(speaker.synthesize(piece.strip(), config)):
                parts.append(silence(SENTENCE_PAUSE if number else 0))
                parts.append(soxr.resample(sentence.audio_float_array, sentence.sample_rate, RATE))
    return np.concatenate([silence(0.4), *parts, silence(0.4)])


def save(samples: np.ndarray, path: Path) -> None:
    """Opus at about 24 kbit/s."""
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples, RATE, format="OGG", subtype="OPUS", compression_level=0.93)
