"""How often honest answers raise each advisory, and what becomes of gamed ones.

`measure_content` measures `off-topic`, `template`, `nonsense` and `alert`.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

import numpy as np

from oracy.core.analysis import Analysis, Word
from oracy.language.meaning.content_vectors import ContentVectors
from oracy.language.syntax.disfluency import mark_disfluencies
from oracy.measures.content import development
from oracy.measures.grammar import language_use
from oracy.measures.sample import Sample
from oracy.scoring.advisories import advise
from oracy.scoring.duplicates import FEWEST_WORDS, find_duplicates, signature
from scripts.language import fitting, interviews
from scripts.language.fit_connectedness import word_list

# About what a fast speaker says in a minute.
LONGEST = 180
GAMED = 100


def sample_of(words: Sequence[str]) -> Sample:
    return Sample(Analysis("", 0.0, mark_disfluencies([Word(word) for word in words])))


def show(name: str, samples: Sequence[Sample]) -> None:
    raised = [advise(sample, {}) for sample in samples]
    counts = Counter(each.name + " (fatal)" * each.fatal for found in raised for each in found)
    print(f"{name}: n {len(samples)};", ", ".join(f"{k} {n}" for k, n in sorted(counts.items())))


def gamed(answers: Sequence[list[str]], pool: Sequence[str], rng: Random) -> None:
    tricks = {
        "one sentence over and over": lambda words: (words[:12] * 20)[: len(words)],
        "shuffled": lambda words: rng.sample(words, len(words)),
        "rare words": lambda words: word_list(len(words), rng),
    }
    honest = [sample_of(words) for words in answers]
    for name, trick in tricks.items():
        samples = [sample_of(fitting.misheard(trick(words), 0.1, pool, rng)) for words in answers]
        through = [
            (sample, own)
            for sample, own in zip(samples, honest, strict=True)
            if not any(each.fatal for each in advise(sample, {}))
        ]
        gains = [
            sum(feature(sample) > feature(own) for sample, own in through)
            for feature in (language_use, development)
        ]
        print(
            f"{name}, 10% misheard: {len(samples) - len(through)} of {len(samples)} fatal; "
            f"of the rest, {gains[0]} gain in language_use and {gains[1]} in development"
        )


def duplicates(answers: Sequence[list[str]], pool: Sequence[str], rng: Random) -> None:
    def sign(words: Sequence[str]) -> dict[str, str]:
        return signature(Analysis("", 0.0, tuple(map(Word, words))))

    signatures = dict(enumerate(map(sign, answers)))
    print(f"duplicates among {len(answers)} honest answers: {len(find_duplicates(signatures))}")
    for rate in (0.05, 0.1, 0.2):
        copies = {-i: sign(fitting.misheard(answers[i], rate, pool, rng)) for i in range(1, 301)}
        found = find_duplicates(signatures | copies)
        print(
            f"  copies found with {rate:.0%} misheard: {np.mean([i in found for i in copies]):.1%}"
        )


def content_vectors(tasks: Sequence[tuple[int, interviews.Part]]) -> None:
    """Fitted on 100 learners' answers to one task, and applied to the rest and to others."""
    by_task = defaultdict(list)
    for level, part in tasks:
        words = [word.text for word in interviews.meant(part.words)][:LONGEST]
        if part.kind != "role-play" and level < interviews.NATIVE and len(words) >= FEWEST_WORDS:
            by_task[part.kind, part.topic].append((words, level))
    large = [answers for answers in by_task.values() if len(answers) >= 150]
    rows, unlike, strangers = [], [], []
    for i, answers in enumerate(large):
        vectors = ContentVectors.fit(*zip(*answers[:100], strict=True))
        rows += [(*vectors.measure(words).values(), level) for words, level in answers[100:]]
        unlike += [vectors.is_unlike(words) for words, _ in answers[100:]]
        strangers += [vectors.is_unlike(words) for words, _ in large[i - 1]]
    nearest, top, _ = np.corrcoef(np.array(rows).T)[-1]
    print(
        f"content vectors, {len(large)} tasks, n {len(rows)}: r {nearest:.2f} and {top:.2f}; "
        f"unlike-others on {np.mean(unlike):.1%}, and on {np.mean(strangers):.1%} of another task's"
    )


def main() -> None:
    data, rng = fitting.data_folder(__doc__), Random(0)
    seen = {each.id for each in interviews.groundwork(data)}
    everyone = interviews.learners(data) + interviews.natives(data)
    group = [each for each in everyone if each.id not in seen]
    pool = [word.text for each in group[::50] for word in interviews.meant(each.words)]
    tasks = [
        (e.level, part) for e in group for part in e.parts if part.kind != "talk" and part.words
    ]

    for name, chosen in (
        ("levels 1-3", [part for level, part in tasks if level <= 3]),
        ("levels 4 and up", [part for level, part in tasks if level > 3][::5]),
    ):
        said = [[word.text for word in part.words if not word.filler][:LONGEST] for part in chosen]
        show(name, [sample_of(words) for words in said])
        show("  35% misheard", [sample_of(fitting.misheard(w, 0.35, pool, rng)) for w in said])

    answers = [[word.text for word in interviews.meant(part.words)][:LONGEST] for _, part in tasks]
    answers = [words for words in answers if len(words) >= FEWEST_WORDS]
    gamed([words[:100] for words in rng.sample(answers, GAMED)], pool, rng)
    duplicates(answers, pool, rng)
    content_vectors(tasks)


if __name__ == "__main__":
    main()
