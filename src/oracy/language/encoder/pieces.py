"""Words in lower case to RoBERTa's pieces of words."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from anyascii import anyascii
from tokenizers.models import WordPiece

START, PAD, END, UNKNOWN = range(4)
# So that a run of words always fits the network's 512 positions.
MOST_PIECES = 3
_SPACE = "Ġ"
_USABLE = re.compile(rf"{_SPACE}[A-Za-z0-9$]+|[a-z0-9]+|'[a-z]*|[.,:%]")
# Rows are in order of frequency. A capital must be this much earlier, as in `I` and `Japan`.
_CAPITAL_HANDICAP = 2.5


def vocabulary(tokenizer: Path) -> dict[str, int]:
    """Each piece in lower case, and the row of the published embeddings that stands for it.

    Speech has no capitals, so a piece takes the row of its usual spelling.
    """
    published: dict[str, int] = json.loads(tokenizer.read_bytes())["model"]["vocab"]
    rows = {name: published[name] for name in ("<s>", "<pad>", "</s>", "<unk>")}

    def rank(token: str) -> float:
        spelling = token.removeprefix(_SPACE)
        handicap = _CAPITAL_HANDICAP if spelling != spelling.lower() else 1
        return published[token] * handicap

    for token in sorted(filter(_USABLE.fullmatch, published), key=rank):
        piece = token[1:].lower() if token[0] == _SPACE else f"##{token}"
        rows.setdefault(piece, published[token])
    return rows


class Splitter:
    """Takes the longest piece first, which keeps a stem whole: `teach` and `ed`."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self._model = WordPiece({piece: n for n, piece in enumerate(pieces)}, unk_token="<unk>")

    def __call__(self, word: str) -> list[int]:
        ids = [token.id for token in self._model.tokenize(anyascii(word).lower())] or [UNKNOWN]
        # The last piece holds the inflection.
        return ids[:-1][: MOST_PIECES - 1] + ids[-1:]
