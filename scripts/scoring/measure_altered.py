"""What gaming and poor sound do to a score, on one recording of each spontaneous speaker.

python -m scripts.scoring.measure_altered DATA CACHE
"""

import argparse
from pathlib import Path

import av
import numpy as np
import soxr

from oracy.core.analysis import Analysis
from oracy.core.audio import RATE, read_audio
from oracy.core.files import write_text
from oracy.core.task import Task
from oracy.formats.analysis_json import dumps, loads
from oracy.scoring.choice import model_for
from oracy.scoring.scorer import score_response
from oracy.speech.listener import Listener
from scripts.scoring.tables import anomalous, publish


def faster(samples: np.ndarray) -> np.ndarray:
    """30% faster at the same pitch."""
    graph = av.filter.Graph()
    source = graph.add_abuffer(format="flt", sample_rate=RATE, layout="mono")
    graph.link_nodes(source, graph.add("atempo", "1.3"), graph.add("abuffersink")).configure()
    frame = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
    frame.sample_rate = RATE
    graph.push(frame)
    graph.push(None)
    parts = []
    while True:
        try:
            parts.append(graph.pull().to_ndarray()[0])
        except av.EOFError:
            return np.concatenate(parts)


def noisy(samples: np.ndarray, snr: float) -> np.ndarray:
    """With pink noise, `snr` dB under the whole recording's power."""
    spectrum = np.fft.rfft(np.random.default_rng(0).normal(size=len(samples)))
    hertz = np.fft.rfftfreq(len(samples), 1 / RATE)
    noise = np.fft.irfft(spectrum / np.sqrt(np.maximum(hertz, 100)), len(samples))
    return samples + noise * samples.std() / noise.std() / 10 ** (snr / 20)


def clipped(samples: np.ndarray, gain: float) -> np.ndarray:
    """`gain` dB louder than would just fit."""
    return np.clip(samples / np.quantile(np.abs(samples), 0.9999) * 10 ** (gain / 20), -1, 1)


CHANGES = {
    "unchanged": lambda samples: samples,
    "backwards": lambda samples: samples[::-1],
    "30% faster": faster,
    "30% faster and higher": lambda samples: soxr.resample(samples, RATE * 1.3, RATE),
    "noise at 10 dB": lambda samples: noisy(samples, 10),
    "noise at 5 dB": lambda samples: noisy(samples, 5),
    "noise at 0 dB": lambda samples: noisy(samples, 0),
    "clipped by 20 dB": lambda samples: clipped(samples, 20),
}


def analysis_of(path: Path, change: str, listener: Listener, cache: Path) -> Analysis:
    saved = cache / listener.identity.replace("/", "-") / change / f"{path.stem}.json"
    if not saved.exists():
        samples = np.ascontiguousarray(CHANGES[change](read_audio(path)), np.float32)
        write_text(saved, dumps(listener.analyze(samples, id=path.stem)))
    return loads(saved.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take one speaker in this many")
    options = parser.parse_args()
    paths = sorted((options.data / "spontaneous").rglob("*_1.opus"))[:: options.every]
    listener, model = Listener(threads=1), model_for(Task())

    def results(change: str) -> list:
        analyses = (analysis_of(path, change, listener, options.cache) for path in paths)
        return [score_response(analysis, Task(), model) for analysis in analyses]

    honest = np.array([each.score for each in results("unchanged")], dtype=float)
    rows = []
    for change in list(CHANGES)[1:]:
        changed = results(change)
        moves = np.array([each.score for each in changed], dtype=float) - honest
        moves = moves[~np.isnan(moves)]
        spread = (
            f"{moves.mean():+.2f} ({moves.min():+.2f} to {moves.max():+.2f})" if len(moves) else ""
        )
        rows.append(
            (change[0].upper() + change[1:], *anomalous([each.reason for each in changed]), spread)
        )
    publish("altered", ("Change", "Anomalous", "Reasons", "Move of those scored"), rows)


if __name__ == "__main__":
    main()
