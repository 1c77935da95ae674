"""The whole of `oracy score` against faster-whisper's transcription alone, in turn.

    python -m scripts.benchmark DATA PEER_MODEL [PART ...]

PEER_MODEL is openai/whisper-base converted by `ct2-transformers-converter`. Both sides are given
WAV files. Every time is from process start to exit, into a new output folder.
"""

import argparse
import csv
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import soundfile

import oracy
from oracy.core.audio import RATE, read_audio
from oracy.evaluation.recognition import word_errors
from oracy.speech.signal.loudness import frame_power, loud_level
from oracy.speech.signal.windows import cut_windows, window_samples
from oracy.speech.whisper.model import Whisper
from scripts.hearing.corpora import rows

PROMPT = "Talk with a friend about something that interests you, such as sport, food or travel."


def timed(*command, memory=False):
    """Seconds, and the peak in MB of the memory of the process and its children together."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while memory and process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_full_info().pss for member in family))
        time.sleep(0.25)
    if process.wait():
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - start, peak / 1e6


class Benchmark:
    def __init__(self, options, folder):
        self.options, self.folder = options, folder
        self.responses = rows(options.data, "spontaneous")
        self.sentences = rows(options.data, "read-aloud")

    def wav(self, row):
        path = self.folder / f"{row.id}.wav"
        if not path.exists():
            soundfile.write(path, read_audio(row.audio), RATE)
        return path

    def joined(self, table):
        """The last recordings of each of 30 speakers as one of about 45 s, with long windows."""
        speakers, made = sorted({row.speaker for row in table}), []
        for speaker in speakers[:: len(speakers) // 30][:30]:
            own, sounds, texts = [row for row in table if row.speaker == speaker], [], []
            while own and sum(map(len, sounds)) < 42 * RATE:
                row = own.pop()
                sounds.append(read_audio(row.audio))
                texts.append(row.text)
            path = self.folder / f"{row.id}-joined.wav"
            soundfile.write(path, np.concatenate(sounds), RATE)
            made.append(replace(row, id=path.stem, audio=path, text=" ".join(texts)))
        return made

    def ours(self, table, column, *, command="score", memory=False):
        manifest, output = self.folder / "manifest.csv", self.folder / "out"
        with manifest.open("w", encoding="utf-8", newline="") as file:
            cells = [(row.id, self.wav(row), row.text or PROMPT) for row in table]
            csv.writer(file).writerows([("id", "audio", column), *cells])
        shutil.rmtree(output, ignore_errors=True)
        target = output / "features.csv" if command == "features" else output
        return timed(sys.executable, "-m", "oracy", command, manifest, "-o", target, memory=memory)

    def peer(self, table):
        output = self.folder / "peer.json"
        paths = [self.wav(row) for row in table]
        seconds, _ = timed(sys.executable, "-m", "scripts.peer", self.options.peer, output, *paths)
        return seconds, json.loads(output.read_text(encoding="utf-8"))

    def race(self, name, table, column):
        (theirs, _), (ours, _) = self.peer(table), self.ours(table, column)
        print(f"{len(table)} {name}: {ours:.1f} s against {theirs:.1f} s, {theirs / ours:.2f}x")

    def long(self):
        self.race("responses of 45 s", self.responses[::2], "prompt")

    def short(self):
        self.race("sentences", self.sentences[11::25], "text")

    def words(self):
        """Of the recognisers alone: our phone heads were fitted on these speakers."""
        whisper = Whisper("base")

        def recognized(row):
            samples = read_audio(row.audio)
            power = frame_power(samples)
            level = loud_level(power)
            windows = (window_samples(samples, level, each) for each in cut_windows(power, level))
            return " ".join(token.text for each in windows for token in whisper.recognize(each))

        books = rows(self.options.data, "audiobooks")
        for name, table in (
            ("learners", self.sentences[11::25]),
            ("audiobooks", books[5::40]),
            ("learners, joined", self.joined(self.sentences)),
            ("audiobooks, joined", self.joined(books)),
        ):
            sides = {row.id: recognized(row) for row in table}, self.peer(table)[1]
            ours, theirs = (_error_rates(table, texts) for texts in sides)
            print(f"word errors, {len(table)} of {name}: {ours} against {theirs}")

    def one(self):
        runs = [(self.ours([r], "prompt")[0], self.peer([r])[0]) for r in self.responses[3::12]]
        ours, theirs = map(statistics.median, zip(*runs, strict=True))
        print(f"one response: {ours:.2f} s against {theirs:.2f} s, {theirs / ours:.2f}x")

    def memory(self):
        for table, column in (
            (self.responses[::6], "prompt"),
            (self.sentences[::25], "text"),
            (self.sentences[:2000:2], "text"),
        ):
            seconds, peak = self.ours(table, column, memory=True)
            print(f"{len(table)} with a {column}: {seconds:.1f} s, {peak:.0f} MB")

    def length(self):
        sound = np.concatenate([read_audio(row.audio) for row in self.responses[:14]])
        for minutes in (1, 10):
            path = self.folder / f"{minutes}.wav"
            soundfile.write(path, sound[: minutes * 60 * RATE], RATE)
            command = "-m", "oracy", "score", path, "-o", self.folder / str(minutes)
            seconds, peak = timed(sys.executable, *command, memory=True)
            print(f"one recording of {minutes} min: {seconds:.1f} s, {peak:.0f} MB")

    def others(self):
        for words in (("-m", "oracy", "--help"), ("-c", "import oracy")):
            print(f"{' '.join(words)}: {timed(sys.executable, *words)[0]:.2f} s")
        for command in ("features", "transcribe"):
            for table in (self.responses[:1], self.responses[::6]):
                seconds, _ = self.ours(table, "prompt", command=command)
                print(f"{command}, {len(table)}: {seconds:.1f} s")

        engine, times = oracy.Engine(), []
        for row in self.responses[1::10]:
            start = time.perf_counter()
            engine.score(row.audio, prompt=PROMPT)
            times.append(time.perf_counter() - start)
        print(f"Engine.score: first {times[0]:.1f} s, then {statistics.median(times[1:]):.2f} s")


def _error_rates(table, texts):
    """One recording on which a decoder loops can outweigh a hundred, so each is also capped."""
    counts = [word_errors(row.text, texts[row.id]) for row in table]
    words = np.array([each.reference_words for each in counts])
    errors = np.array([each.substitutions + each.deletions + each.insertions for each in counts])
    capped = np.minimum(errors, words).sum() / words.sum()
    return f"{capped:.1%} ({errors.sum() / words.sum():.1%} uncapped)"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "peer"):
        parser.add_argument(name, type=Path)
    parts = ("long", "short", "one", "words", "memory", "length", "others")
    parser.add_argument("parts", nargs="*", default=parts)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for part in options.parts:
            getattr(Benchmark(options, Path(folder)), part)()


if __name__ == "__main__":
    main()
