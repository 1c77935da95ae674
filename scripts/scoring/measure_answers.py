"""What `practice` gives each kind of answer, from audio in Piper's voices.

python -m scripts.scoring.measure_answers DATA CACHE

The words are those of interviews with speakers whom nothing here was fitted on, and the blind
answers. What those lack is from the `test` answers.
"""

import argparse
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle
from pathlib import Path
from random import Random

import numpy as np

from oracy.core.results import ResponseScore
from oracy.core.task import Task
from oracy.engine import Engine
from oracy.scoring.forms import Form
from oracy.scoring.scorer import score_response
from oracy.scoring.totals import total
from scripts.language import fitting, interviews, written
from scripts.scoring import voices
from scripts.scoring.spoken import Speech, heard
from scripts.scoring.tables import publish

MOST_WORDS, FEWEST_WORDS = 110, 40
# The task score from which a test is B2.
B2 = 15.5 / 6
ACCENTED = {"accented": True, "slowness": 1.25}


@dataclass(frozen=True)
class Case:
    speech: Speech
    task: Task


def in_turn() -> Iterator[str]:
    return cycle((voices.WOMAN, voices.MAN))


def interviewed(
    everyone: list[interviews.Interview], levels: Collection[int], count: int, seen: Collection[str]
) -> list[Case]:
    """One picture or story from each speaker, with no fillers or repairs to give them away."""
    prompts, random, cases = fitting.written("prompts")["tasks"], Random(0), []
    speakers = [each for each in everyone if each.role == "test" and each.level in levels]
    for interview, voice in zip(random.sample(speakers, len(speakers)), in_turn(), strict=False):
        parts = [
            (part, words)
            for part in interview.parts
            if part.kind != "role-play" and f"{part.kind} {part.topic}" in prompts
            if len(words := interviews.meant(part.words)[:MOST_WORDS]) >= FEWEST_WORDS
        ]
        if parts:
            part, words = random.choice(parts)
            script = " ".join(word.text + "." * word.ends_sentence for word in words)
            # Piper takes a full stop before a small letter for an abbreviation's.
            script = ". ".join(each.capitalize() for each in script.split(". "))
            task = Task(prompts[f"{part.kind} {part.topic}"][1])
            cases += [Case(Speech(script, voice), task)] * (interview.id not in seen)
    return cases[:count]


def said(
    kind: str,
    count: int,
    *levels: str,
    part: str = "blind",
    words: int | None = None,
    sources: bool = False,
    **how,
) -> list[Case]:
    """Written answers of one kind, or their first `words`, but none to a short question."""
    answers = [
        each
        for each in written.answers_of(part)
        if (each.kind, bool(each.key_points)) == (kind, sources)
        and (not levels or each.level in levels)
        and len(each.words) >= FEWEST_WORDS
    ]
    chosen = Random(0).sample(answers, len(answers))[:count]
    return [
        Case(Speech(" ".join(each.text.split()[:words]), voice, **how), each.task)
        for each, voice in zip(chosen, in_turn(), strict=False)
    ]


def to_the_next(cases: list[Case]) -> list[Case]:
    return [replace(case, task=cases[at - 1].task) for at, case in enumerate(cases)]


def asked(cases: list[Case], **change) -> list[Case]:
    return [replace(case, task=replace(case.task, **change)) for case in cases]


def under(most: float) -> tuple[str, Callable[[ResponseScore], bool]]:
    """A response that is turned away earns nothing."""
    return f"Under {most:.3g}", lambda result: (result.score or 0) < most


def within(least: float, most: float = 4) -> tuple[str, Callable[[ResponseScore], bool]]:
    words = f"{least:.3g} or more" if most == 4 else f"{least:.3g} to {most:.3g}"
    return words, lambda result: least <= (result.score or 0) <= most


def rows(data: Path) -> list[tuple]:
    """Each row's name, its cases, and what is wanted of them in words and as a test."""
    everyone = interviews.learners(data) + interviews.natives(data)
    speakers = partial(interviewed, everyone, seen={e.id for e in interviews.groundwork(data)})
    earlier = partial(said, part="test")
    strong, low = said("direct", 8, "C1"), under(2.5)[1]
    stories = said("story", 14)
    return [
        ("Learners at interview levels 2 to 4", speakers((2, 3, 4), 20), *under(B2)),
        ("Learners at levels 6 to 8", speakers((6, 7, 8), 10), *within(2.1, 3)),
        ("Natives in the same interview", speakers((10,), 6), *within(3.3)),
        ("14 words of a strong answer †", earlier("direct", 6, "C1", words=14), *under(2)),
        (
            "10 s of a strong answer, in 45 s †",
            asked(earlier("direct", 6, "C1", words=29, seconds=45.0), speaking_seconds=45),
            "Under 2.5, held by `time_used`",
            lambda result: low(result) and result.held_by == "time_used",
        ),
        (
            "A template",
            said("template", 10),
            "Under 2.5, with `template`",
            lambda result: low(result) and "template" in result.advisories,
        ),
        ("Fluent nonsense", said("nonsense", 10), *under(2.5)),
        ("A sentence or two, then another subject", said("drift", 10), *under(2.5)),
        ("An excellent story", stories, *within(3.3)),
        ("The same, told to another prompt", to_the_next(stories), *under(2.5)),
        ("A plain B1 answer", said("direct", 10, "B1"), *within(2.1, 3)),
        ("A strong answer", strong, *within(3.3)),
        ("The same, to another prompt", to_the_next(strong), *under(2.5)),
        ("The same, with no prompt", asked(strong, prompt=None), *within(3.3)),
        (
            "40 words of one, to a 15 s question †",
            asked(earlier("direct", 6, "C1", words=40), speaking_seconds=15),
            *within(B2),
        ),
        (
            "A B2 or C1 summary of sources, in 20 s †",
            asked(earlier("direct", 6, "B2", "C1", sources=True), speaking_seconds=20),
            *within(B2),
        ),
        (
            "A summary with every point reversed †",
            asked(earlier("reversed", 4, sources=True), speaking_seconds=20),
            *under(2.5),
        ),
        ("B1 with an accent †", earlier("direct", 5, "B1", **ACCENTED), *within(2.1, 3)),
        ("B2 with an accent †", earlier("direct", 5, "B2", **ACCENTED), *within(B2)),
        ("C1 with an accent", said("direct", 6, "C1", **ACCENTED), *within(3)),
    ]


def repeats_and_no_answers(cache: Path) -> str:
    """The form's own recordings of its sentences, and four answers of a few words."""
    form, engine = Form.load("repeat-and-interview"), Engine()
    (analysis,) = heard([Speech("I like fly car. Fly car is good. I like.", voices.WOMAN)], cache)
    responses = [
        engine.score(task.audio or analysis, task=replace(task.task, audio=None))
        for task in form.tasks
    ]
    test = total("", responses, form)
    return f"Band {test.scaled:g}, {test.cefr}" if test.cefr else f"`{test.status}`"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("cache", type=Path)
    options = parser.parse_args()
    table = []
    for name, cases, wanted, is_met in rows(options.data):
        analyses = heard([case.speech for case in cases], options.cache)
        results = [score_response(a, case.task) for a, case in zip(analyses, cases, strict=True)]
        scores = [each.score for each in results if each.score is not None]
        spread = f"{np.mean(scores):.2f} ({min(scores):.2f} to {max(scores):.2f})" if scores else ""
        if lost := len(results) - len(scores):
            spread += f"; {lost} anomalous"
        table.append((name, spread, wanted, f"{sum(map(is_met, results))} of {len(results)}"))
    test = repeats_and_no_answers(options.cache)
    table.append(("Good repeats, and “I like fly car” for each answer", test, "A2 at most", ""))
    publish("answers", ("Answer", "Score: mean and range", "Wanted", "As wanted"), table)


if __name__ == "__main__":
    main()
