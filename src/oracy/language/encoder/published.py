"""RoBERTa's published weights, under the names that our updates use."""

from collections.abc import Iterator, Sequence

import numpy as np

from oracy.core.graph import Weights
from oracy.core.hub import read_tensors

REPO = "distilbert/distilroberta-base"
REVISION = "fb53ab8802853c8e4fbdbcd0529f21fc6f459b2b"

_PARTS = {
    "attend": [f"attention.self.{part}" for part in ("query", "key", "value")],
    "mix": ["attention.output.dense"],
    "mixed": ["attention.output.LayerNorm"],
    "widen": ["intermediate.dense"],
    "narrow": ["output.dense"],
    "narrowed": ["output.LayerNorm"],
}
# RoBERTa counts positions from after its padding's.
_FIRST_POSITION = 2


def published(
    rows: Sequence[int], repo: str = REPO, revision: str = REVISION
) -> Iterator[tuple[str, Weights]]:
    """Of the embeddings of pieces, only these rows."""
    tensors = {k.removeprefix("roberta."): v for k, v in read_tensors(repo, revision).items()}
    yield "pieces", tensors["embeddings.word_embeddings.weight"][list(rows)]
    positions = tensors["embeddings.position_embeddings.weight"][_FIRST_POSITION:]
    yield "positions", positions + tensors["embeddings.token_type_embeddings.weight"][0]
    layers = sum(name.endswith("intermediate.dense.bias") for name in tensors)
    for kind in ("weight", "bias"):
        yield f"embedded.{kind}", tensors[f"embeddings.LayerNorm.{kind}"]
        for n in range(layers):
            for ours, theirs in _PARTS.items():
                parts = [tensors[f"encoder.layer.{n}.{each}.{kind}"] for each in theirs]
                yield f"layers.{n}.{ours}.{kind}", np.concatenate(parts)
