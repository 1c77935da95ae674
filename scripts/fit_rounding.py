"""Where each channel of Whisper-base's normalised states lies, so that 8 bits hold it well.

Raise `_CONVERSION_VERSION` in `speech/whisper/weights.py` after running it.
"""

import argparse
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from oracy.core.audio import RATE, read_audio
from oracy.speech.signal.loudness import HOP
from oracy.speech.whisper.conversion import ROUNDING
from oracy.speech.whisper.weights import REVISIONS
from scripts.hearing.corpora import rows
from scripts.hearing.stages import save_parameters

SOUNDS, LONGEST = 12, 25 * RATE
# A channel is shrunk for its range, which is a gain to the states and a loss to the weights.
BY_RANGE, BY_WEIGHTS, NARROWEST = 0.6, 0.4, 0.7


def sounds(data):
    for corpus, joined in (("audiobooks", 1), ("read-aloud", 4)):
        own = [row for row in rows(data, corpus) if row.fold]
        for start in np.linspace(0, len(own) - joined, SOUNDS, dtype=int):
            yield np.concatenate([read_audio(r.audio) for r in own[start : start + joined]])[
                :LONGEST
            ]


def readers(model):
    """Each normalisation that is rounded, with the layers that read it."""
    found = {"encoder.layer_norm": []}
    for name, layer in model.named_modules():
        if hasattr(layer, "fc1"):
            own = layer.self_attn
            found[f"{name}.self_attn_layer_norm"] = [own.q_proj, own.k_proj, own.v_proj]
            found[f"{name}.final_layer_norm"] = [layer.fc1]
        if cross := getattr(layer, "encoder_attn", None):
            found[f"{name}.encoder_attn_layer_norm"] = [cross.q_proj]
            found["encoder.layer_norm"] += [cross.k_proj, cross.v_proj]
    return found


def states(whisper, processor, sound):
    """What each normalisation gives before its gain: in the sound's frames, or for each token."""
    seen = defaultdict(list)

    def keep(name, _, inputs):
        x = inputs[0][0, : len(sound) // HOP : 3] if "encoder." in name else inputs[0][0, -1:]
        seen[name].append(functional.layer_norm(x, x.shape[1:]))

    hooks = [
        whisper.model.get_submodule(name).register_forward_pre_hook(partial(keep, name))
        for name in readers(whisper.model)
    ]
    mel = processor(sound, sampling_rate=RATE, return_tensors="pt").input_features
    whisper.generate(mel, language="en", max_new_tokens=60)
    for hook in hooks:
        hook.remove()
    return {name: torch.cat(each) for name, each in seen.items()}


@torch.no_grad()
def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    data = parser.parse_args().data
    source = {"pretrained_model_name_or_path": "openai/whisper-base", "revision": REVISIONS["base"]}
    whisper = WhisperForConditionalGeneration.from_pretrained(**source)
    processor = WhisperProcessor.from_pretrained(**source)
    seen, found = [states(whisper, processor, sound) for sound in sounds(data)], {}
    for name, layers in readers(whisper.model).items():
        x = torch.cat([each[name] for each in seen])
        ranges = (x - x.mean(0)).abs().quantile(0.99, dim=0)
        weights = torch.cat([each.weight for each in layers]).norm(dim=0)
        weights *= whisper.model.get_submodule(name).weight.abs()
        size = (ranges / ranges.median()).clip(min=NARROWEST) ** BY_RANGE
        found[f"{name}.mean"] = x.mean(0).numpy()
        found[f"{name}.size"] = (size / (weights / weights.median()) ** BY_WEIGHTS).numpy()
    save_parameters(found, ROUNDING)


if __name__ == "__main__":
    main()
