"""Save an analysis of each recording of the corpora, for the scripts that fit and measure.

    python -m scripts.hear_corpora DATA WORK ANALYSES [CORPUS ...]

Each read-aloud sentence is heard with the weights, in WORK, of the fold that held its speaker
out: with its text, without (`read-aloud-no-text`), and one in five with another sentence's text
(`mismatched`). Of the audiobooks, only the readers that nothing was fitted on are heard.
"""

from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from oracy.core.audio import read_audio
from oracy.core.files import write_text
from oracy.formats.analysis_json import dumps
from oracy.speech.assembly import describe
from oracy.speech.identity import HEADS
from oracy.speech.listener import Listener
from scripts.hearing.corpora import rows
from scripts.hearing.stages import arguments, in_parallel

CORPORA = ("spontaneous", "native", "unscorable", "read-aloud", "audiobooks")


@lru_cache(maxsize=1)
def listener(heads=HEADS):
    return Listener(threads=1, heads=heads)


def hear(analyses, job):
    audio, name, heads, texts = job
    recording = listener(heads).hear(read_audio(audio))
    for folder, text in texts.items():
        analysis = replace(describe(recording, listener(heads).heads, name, text), audio=str(audio))
        write_text(analyses / folder / f"{name}.json", dumps(analysis))


def jobs_of(corpus, data, work):
    if corpus == "unscorable":
        return [(p, p.stem, HEADS, {corpus: None}) for p in sorted((data / corpus).rglob("*.opus"))]
    table = rows(data, corpus)
    if corpus != "read-aloud":
        unseen = [row for row in table if corpus != "audiobooks" or row.fold == 0]
        return [(row.audio, row.id, HEADS, {corpus: None}) for row in unseen]
    jobs = []
    for number, row in enumerate(table):
        texts = {corpus: row.text, "read-aloud-no-text": None}
        # A neighbour's sentence is of the same kind and length, which is the harder case.
        texts |= {} if number % 5 else {"mismatched": table[number + 1].text}
        jobs.append((row.audio, row.id, work / f"fold-{row.fold}", texts))
    return sorted(jobs, key=lambda job: job[2])


def main():
    parser = arguments(__doc__)
    parser.add_argument("analyses", type=Path)
    parser.add_argument("corpora", nargs="*", default=CORPORA)
    options = parser.parse_args()
    for corpus in options.corpora:
        in_parallel(partial(hear, options.analyses), jobs_of(corpus, options.data, options.work))


if __name__ == "__main__":
    main()
