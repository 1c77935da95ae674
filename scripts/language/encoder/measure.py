"""Measure the corrections and `accuracy` on speakers whom the encoder has never met."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from sklearn.metrics import roc_auc_score

from oracy.core.analysis import Analysis
from oracy.core.findings import Finding
from oracy.feedback.grammar import grammar_findings
from oracy.language.syntax.text import WINDOW, Text
from scripts.language import interviews
from scripts.language.encoder import corpora, judging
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


def main(role: str = "test") -> None:
    data, analyses = judging.folders(__doc__)
    learners, natives = interviews.error_tagged(data), interviews.natives(data)
    agreement("learners", written(judging.parts(learners, role)), detail=True)
    rate("natives", [judging.transcript(part) for part in judging.parts(natives, role)])
    agreement("planted, as written", written(part for _, part in corpora.planted(role)))
    agreement("planted, spoken", [(p, placed(a, p)) for a, p in judging.spoken(analyses, role)])
    read = judging.read_aloud(data, analyses, role)
    rate("read aloud", [analysis for analysis, _ in read])
    rate("  with no guard on hearing", [replace(a, recognizer="transcript") for a, _ in read])
    as_said = Counter(
        judging.heard_right(judging.sources(analysis, said), f.word_start - 1, f.word_end + 1)
        for analysis, said in read
        for f in grammar_findings(analysis)
    )
    print(f"  {as_said[False]} are at or beside a word that the text does not have")
    accuracy([each for each in learners + natives if each.role == role])


if __name__ == "__main__":
    main()
