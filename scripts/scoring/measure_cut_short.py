"""How often `cut-short` is raised on whole recordings, and on the same ones cut within a word.

python -m scripts.scoring.measure_cut_short DATA
"""

import sys
from collections import Counter
from pathlib import Path
from random import Random

from oracy.core.audio import RATE, read_audio
from oracy.formats.tables.manifest import read_manifest
from oracy.scoring.advisories import is_cut_short
from oracy.speech.listener import Listener

MOST_RECORDINGS = 300


def main(data: Path) -> None:
    listener, random = Listener(threads=1), Random(0)
    for corpus in ("read-aloud", "native"):
        rows = read_manifest(data / corpus / "manifest.csv").values()
        # The thresholds were chosen on the odd-numbered learners, and on audiobooks.
        unseen = [row for row in rows if int(row.get("speaker", 0)) % 2 == 0]
        raised: Counter[str] = Counter()
        for row in random.sample(unseen, min(len(unseen), MOST_RECORDINGS)):
            samples, text = read_audio(data / corpus / row["audio"]), row.get("text")
            whole = listener.analyze(samples, id=row["id"], text=text)
            if whole.spoken:
                word = random.choice(whole.spoken[len(whole.spoken) // 2 :])
                end = round((word.start + random.uniform(0.25, 0.75) * word.duration) * RATE)
                cut = listener.analyze(samples[:end], id=row["id"], text=text)
                raised.update(
                    recordings=1, whole=int(is_cut_short(whole)), cut=int(is_cut_short(cut))
                )
        print(corpus, dict(raised))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
