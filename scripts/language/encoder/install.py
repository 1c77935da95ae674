"""Put a trained encoder into `models/`, with the ranges that its layers' inputs are rounded in."""

import argparse
import hashlib
from pathlib import Path

import numpy as np
import torch

from oracy.core.hub import download
from oracy.language import stored
from oracy.language.encoder.pieces import END, START, Splitter, vocabulary
from oracy.language.encoder.published import REPO, REVISION
from oracy.language.syntax.edits import CHANGES, INSERTIONS
from scripts.language import interviews
from scripts.language.encoder import corpora
from scripts.language.encoder.batches import FLAGS
from scripts.language.encoder.network import Linear, Tagger, unrounded
from scripts.language.fitting import save

CREDIT = (
    f"{interviews.CREDIT}; MASC; FrameNet 1.7; WordNet 3.0; State of the Union addresses; "
    "LibriSpeech; model-written passages"
)


def ranges(model: Tagger) -> dict[str, np.ndarray]:
    """The mean of each channel of each layer's input, and how far it strays from that."""
    inputs = {name: [] for name, module in model.named_modules() if isinstance(module, Linear)}
    for name, seen in inputs.items():
        model.get_submodule(name).register_forward_pre_hook(lambda _, x, to=seen: to.append(x[0]))
    split = Splitter(vocabulary(download(REPO, REVISION, "tokenizer.json")))
    for passage in corpora.ours()[::4]:
        pieces = [piece for sentence in passage for word in sentence for piece in split(word)]
        with torch.no_grad():
            model.eval()(torch.tensor([[START, *pieces, END]]), torch.tensor([0]))
    found = {}
    for name, seen in inputs.items():
        values = torch.cat(seen).float().numpy()
        found[f"{name}.mean"] = mean = values.mean(axis=0)
        found[f"{name}.range"] = np.abs(values - mean).max(axis=0)
    return {name: values.astype(np.float16) for name, values in found.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, help="the folder that `prepare` wrote")
    parser.add_argument("trained", type=Path, help="the last stage that `train` wrote")
    options = parser.parse_args()
    heads = {
        "insertions": len(INSERTIONS),
        "changes": len(CHANGES),
        "flags": len(FLAGS),
        "level": 1,
    }
    model = Tagger(options.work / "encoder.npz", (len(INSERTIONS), len(CHANGES)))
    model.load_state_dict(unrounded(options.trained), strict=False)
    path = stored.path_of("encoder").with_suffix(".npz")
    np.savez_compressed(path, **np.load(options.trained), **ranges(model))
    checksum = hashlib.sha256(path.read_bytes()).hexdigest()[:12]
    save("encoder", CREDIT, checksum=checksum, heads=heads, edits=[INSERTIONS, CHANGES])


if __name__ == "__main__":
    main()
