"""Measure the corrections and `accuracy` on speakers whom the encoder has never met."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from oracy.core.analysis import Analysis
from oracy.core.findings import Finding
from oracy.feedback.grammar import grammar_findings
from oracy.language.syntax.text import WINDOW, Text
from scripts.hearing.stages import arguments
from scripts.language import interviews
from scripts.language.encoder import judging, misspoken
from scripts.language.interviews import Interview, Part

BANDS = {"1-3": (1, 3), "4": (4, 4), "5-6": (5, 6), "7-9": (7, 9), "native": (10, 10)}


def agreement(
    name: str, cases: Iterable[tuple[Part, Sequence[Finding]]], detail: bool = False
) -> None:
    verdicts, found, errors = defaultdict(list), 0, 0
    for part, findings in cases:
        tags, met = judging.Tags(part), set()
        for finding in findings:
            at, own = tags.judge(finding)
            met |= at
            sure = f"  confidence from {int(finding.confidence * 10) / 10}"
            for group in (name, *[f"  {finding.type}", sure] * detail):
                verdicts[group].append((bool(at), own))
        found, errors = found + len(met), errors + len(tags.errors)
    print(f"{name}: {found / errors:.1%} of {errors} errors are found")
    for group, each in sorted(verdicts.items(), reverse=True):
        at, own = np.mean(each, axis=0)
        print(f"{group}: {len(each)} corrections, {at:.1%} at an error, {own:.1%} the tag's own")


def rate(name: str, analyses: Sequence[Analysis]) -> None:
    count, words = (
        sum(len(grammar_findings(a)) for a in analyses),
        sum(len(a.spoken) for a in analyses),
    )
    print(f"{name}: {count} corrections in {words} words, {100 * count / words:.2f} in 100")


def misheard(name: str, readings: Sequence[misspoken.Reading]) -> None:
    found = [
        judging.was_said(analysis, said, finding)
        for analysis, said in readings
        for finding in grammar_findings(analysis)
    ]
    words = sum(len(analysis.spoken) for analysis, _ in readings)
    print(f"{name}: {len(found)} corrections in {words} words, {sum(found)} of what was said")


def written(parts: Iterable[Part]) -> list[tuple[Part, list[Finding]]]:
    return [(part, grammar_findings(judging.transcript(part))) for part in parts]


def placed(analysis: Analysis, part: Part) -> list[Finding]:
    """The findings among the words that were said. One on a misheard word is at no error."""
    found = judging.sources(analysis, [word.text for word in part.words])
    moved = []
    for each in grammar_findings(analysis):
        size, start = each.word_end - each.word_start, each.word_start
        if judging.heard_right(found, start, start + max(size, 1)):
            moved.append(replace(each, word_start=found[start], word_end=found[start] + size))
        else:
            moved.append(replace(each, word_start=len(part.words), word_end=len(part.words)))
    return moved


def accuracy(speakers: Sequence[Interview]) -> None:
    rows = []
    for number, speaker in enumerate(speakers):
        for words in (interviews.meant(part.words) for part in speaker.parts):
            chances = Text(word.text for word in words).encoded.error
            rows += [
                (number, speaker.level, w.error, p) for w, p in zip(words, chances, strict=True)
            ]
    numbers, levels, truth, predicted = np.array(rows).T
    for name, (low, high) in BANDS.items():
        band = (low <= levels) & (levels <= high)
        print(f"{name}: tagged {truth[band].mean():.1%}, predicted {predicted[band].mean():.1%}")
    numbers, _, truth, predicted = np.array(rows)[levels < interviews.NATIVE].T
    print(f"AUC by word: {roc_auc_score(truth, predicted):.3f}")
    runs = np.arange(len(truth)) // WINDOW
    for name, units in {"learner": numbers.astype(int), "100 words": runs}.items():
        rates = [np.bincount(units, values) / np.bincount(units) for values in (predicted, truth)]
        print(f"r with the tagged error rate, by {name}: {np.corrcoef(rates)[0, 1]:.3f}")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("analyses", type=Path, help="from scripts.hear_corpora")
    parser.add_argument("--part", choices=("dev", "test"), default="test")
    options = parser.parse_args()
    data, work, role = options.data, options.work, options.part
    read = misspoken.read_aloud(data, options.analyses, role)
    voiced, planted = misspoken.voiced(data, work, role), misspoken.planted(work, role)
    learners, natives = interviews.error_tagged(data), interviews.natives(data)
    agreement("learners", written(judging.parts(learners, role)), detail=True)
    agreement("  turn by turn", written(judging.turns(judging.parts(learners, role))))
    rate("natives", [judging.transcript(part) for part in judging.parts(natives, role)])
    for name, said in {"learners' turns": voiced, "planted": planted}.items():
        for accented, voice in enumerate(("clear", "accented")):
            own = [each for each in said if each.accented == accented]
            agreement(f"{name}, {voice}, as written", written(each.part for each in own))
            agreement("  and spoken", [(e.part, placed(e.analysis, e.part)) for e in own])
    misheard("read aloud", read)
    misheard("  with no guard", [(replace(a, recognizer="transcript"), said) for a, said in read])
    accuracy([each for each in learners + natives if each.role == role])


if __name__ == "__main__":
    main()
