"""Which heads of Whisper-base's encoder mostly listen to their neighbours: `LOCAL_HEADS`."""

import argparse
from pathlib import Path

import numpy as np
import torch
from transformers import WhisperFeatureExtractor, WhisperModel

from oracy.core.audio import RATE, read_audio
from oracy.speech.signal.loudness import HOP
from oracy.speech.whisper.weights import REVISIONS
from scripts.hearing.corpora import rows

# A head is local if this share of its attention falls within so many frames, in a usual window.
LOCAL, NEAR, FRAMES = 0.5, 48, 1100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds spontaneous/")
    recordings = rows(parser.parse_args().data, "spontaneous")[::10]
    source = {"pretrained_model_name_or_path": "openai/whisper-base", "revision": REVISIONS["base"]}
    features = WhisperFeatureExtractor.from_pretrained(**source)
    encoder = WhisperModel.from_pretrained(**source, attn_implementation="eager").encoder
    near = (torch.arange(FRAMES)[:, None] - torch.arange(FRAMES)).abs() <= NEAR
    shares = []
    for row in recordings:
        sound = read_audio(row.audio)[: FRAMES * HOP]
        with torch.no_grad():
            mel = features(sound, sampling_rate=RATE, return_tensors="pt").input_features
            layers = encoder(mel, output_attentions=True).attentions
        shares.append([(each[0, :, :FRAMES, :FRAMES] * near).sum(2).mean(1) for each in layers])
    for layer in np.mean(shares, axis=0):
        print(f"{tuple(np.flatnonzero(layer >= LOCAL).tolist())},  # {layer.round(2)}")


if __name__ == "__main__":
    main()
