"""Whisper's decoder: greedy, verbatim, and with numbers in words."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from oracy.core.analysis import FRAME_SECONDS
from oracy.core.runtime import session
from oracy.language.lexicon.tokens import as_filler, split_words
from oracy.speech.network import Floats
from oracy.speech.recognizer import Token
from oracy.speech.whisper.encoder import Encoding

# Whisper continues in the style of what came before, so this makes it keep fillers and repeats.
_VERBATIM = " Uh, good morning. Um, please begin."
_TOKENS_PER_SECOND = 9
_LOOP_REPEATS = 6
_LONGEST_LOOP = 12
_HEAD_WIDTH = 64


@dataclass(frozen=True)
class Reading:
    tokens: list[Token]
    english: float
    no_speech: float


class Decoder:
    def __init__(self, folder: Path, *, cuda: bool = False) -> None:
        self._memory = session(folder / "memory.onnx", 1, cuda=cuda)
        self._step = session(folder / "decoder.onnx", 1, cuda=cuda)
        self._tokenizer = Tokenizer.from_buffer((folder / "tokenizer.json").read_bytes())
        settings = json.loads((folder / "generation.json").read_bytes())
        self._end, self._start = settings["eos_token_id"], settings["decoder_start_token_id"]
        self._languages = list(settings["lang_to_id"].values())
        self._english = settings["lang_to_id"]["<|en|>"]
        task = [settings["task_to_id"]["transcribe"], settings["no_timestamps_token_id"]]
        self._no_speech = settings["no_timestamps_token_id"] - 1
        self._opening = [self._start, self._english, *task]
        style = self._tokenizer.encode(_VERBATIM, add_special_tokens=False).ids
        self._verbatim = [settings["prev_sot_token_id"], *style, *self._opening]
        self._banned = np.array(settings["suppress_tokens"])
        self._memory_names = [output.name for output in self._memory.get_outputs()]
        self._past_names = [name.replace("memory", "past") for name in self._memory_names]

    def __call__(self, encoding: Encoding) -> Reading:
        values = self._memory.run(None, {"states": encoding.layers[-1][None]})
        memory = dict(zip(self._memory_names, values, strict=True))
        logits, _ = self._advance(memory, encoding.bias, [self._start], None)
        languages = np.exp(logits[self._languages] - logits[self._languages].max())
        english = languages[self._languages.index(self._english)] / languages.sum()
        no_speech = (
            np.exp(logits[self._no_speech] - logits.max()) / np.exp(logits - logits.max()).sum()
        )
        ids, logprobs, ended = self._greedy(memory, encoding, self._verbatim)
        if not ended:
            ids, logprobs, _ = self._greedy(memory, encoding, self._opening)
        return Reading(self._words(ids, logprobs), float(english), float(no_speech))

    def _greedy(
        self, memory: dict[str, Floats], encoding: Encoding, opening: list[int]
    ) -> tuple[list[int], list[float], bool]:
        """Tokens, their log probabilities, and whether Whisper ended them itself."""
        ids: list[int] = []
        logprobs: list[float] = []
        past = None
        while len(ids) < 12 + _TOKENS_PER_SECOND * encoding.frames * FRAME_SECONDS:
            logits, past = self._advance(memory, encoding.bias, ids[-1:] or opening, past)
            logits = logits[: self._end + bool(ids)]
            logits[self._banned[self._banned < len(logits)]] = -np.inf
            if (best := int(logits.argmax())) == self._end:
                return ids, logprobs, True
            ids.append(best)
            logprobs.append(-float(np.log(np.exp(logits - logits[best]).sum())))
            if _loops(ids):
                break
        return ids, logprobs, False

    def _advance(
        self, memory: dict[str, Floats], bias: Floats, ids: list[int], past: list[Floats] | None
    ) -> tuple[Floats, list[Floats]]:
        if past is None:
            heads = memory[self._memory_names[0]].shape[1]
            past = [np.zeros((1, heads, 0, _HEAD_WIDTH), np.float32)] * len(memory)
        done = past[0].shape[2]
        inputs = {
            "tokens": np.array([ids], np.int64),
            "positions": np.arange(done, done + len(ids), dtype=np.int64),
            "bias": np.tile(bias, (1, 1, len(ids), 1)),
        }
        logits, *present = self._step.run(
            None, inputs | memory | dict(zip(self._past_names, past, strict=True))
        )
        return logits.ravel(), present

    def _words(self, ids: list[int], logprobs: list[float]) -> list[Token]:
        """A word's confidence is the probability of its letters' tokens, without punctuation."""
        groups: list[tuple[list[int], list[float]]] = []
        for token, logprob in zip(ids, logprobs, strict=True):
            piece = self._tokenizer.decode([token])
            if piece.startswith(" ") or not groups:
                groups.append(([], []))
            groups[-1][0].append(token)
            groups[-1][1].append(logprob if any(map(str.isalpha, piece)) else 0.0)
        return [
            Token(as_filler(word) or word, float(np.exp(sum(logs))))
            for pieces, logs in groups
            for word in split_words(self._tokenizer.decode(pieces))
        ]


def _loops(ids: list[int]) -> bool:
    return any(
        ids[-period * _LOOP_REPEATS :] == ids[-period:] * _LOOP_REPEATS
        for period in range(1, _LONGEST_LOOP + 1)
    )
