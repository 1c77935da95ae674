"""faster-whisper at its fastest with word times: int8, batched and greedy.

python -m scripts.peer MODEL_FOLDER OUTPUT.json RECORDING...
"""

import json
import os
import sys
from pathlib import Path

from faster_whisper import BatchedInferencePipeline, WhisperModel


def main():
    folder, output, *recordings = sys.argv[1:]
    cores = len(os.sched_getaffinity(0))
    model = BatchedInferencePipeline(
        WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=cores)
    )
    texts = {}
    for path in recordings:
        segments, _ = model.transcribe(path, language="en", beam_size=1, word_timestamps=True)
        texts[Path(path).stem] = "".join(word.word for each in segments for word in each.words)
    Path(output).write_text(json.dumps(texts), encoding="utf-8")


if __name__ == "__main__":
    main()
