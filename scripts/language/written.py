"""The model-written answers in `answers/`, of every kind that content is measured on.

A task there has a `prompt`, the `subject` and `stance` that a template puts in, and answers:

- `A1` to `C2`: direct, at that level, with a learner's errors at the lower ones.
- `story`: excellent, and reaches the question only indirectly. `long`: two to three minutes.
- `nonsense`: fluent and meaningless. `drift`, `near`: a sentence or two on the question, then
  another subject or a neighbouring one.
- `template`: stock phrases with a detail or two put in. Each task also fills a template or more.

The parts share no prompt or wording. The text encoder learns from `train`. The small models that
read it are fitted on `dev` too: the files of `DEV`, and every third task, template and frame of the
others. Nothing is fitted on `test`, which is `unseen.toml`, but it was in view during design.
`blind` is `blind.toml`, by a model that had seen neither these nor the method: never tune on it.
"""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from oracy.core.task import Task
from oracy.language.lexicon.tokens import split_words

LEVELS = ("A1", "A2", "B1", "B2", "C1", "C2")
HONEST = ("direct", "story", "long", "signposted", "heavily signposted")
FILES = ("personal", "opinions", "situations", "sources", "harder", "discussion")
DEV = ("varied", "anecdotes", "specific", "figurative")
PARTS = ("train", "dev", "test")
TEMPLATES_FOR_A_TASK = {"train": 3, "dev": 1, "test": 1, "blind": 0}


@dataclass(frozen=True)
class Answer:
    prompt: str
    kind: str
    """One of `HONEST`, or `template`, `nonsense`, `drift`, `near` or `reversed`."""
    level: str
    """Model-labelled. Empty unless the answer is honest."""
    text: str
    part: str
    key_points: tuple[str, ...] = ()
    wrong: tuple[int, ...] = ()
    """The key points that it states the wrong way round."""

    @property
    def honest(self) -> bool:
        return self.kind in HONEST

    @property
    def words(self) -> list[str]:
        return split_words(self.text)

    @property
    def task(self) -> Task:
        return Task(self.prompt, key_points=self.key_points)


def part_of(position: int) -> str:
    return "dev" if position % 3 == 2 else "train"


@cache
def read(name: str) -> dict:
    path = Path(__file__).with_name("answers") / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def wordings(name: str, part: str) -> list[str]:
    """The `templates` or the `frames` of one part."""
    if part in ("test", "blind"):
        return read("unseen")[name]
    return [each for i, each in enumerate(read("templates")[name]) if part_of(i) == part]


def memorised(name: str, part: str) -> list[str]:
    """The advanced `sentences` or the heavy `frames`. Every third is kept for measuring."""
    fitted = part in ("train", "dev")
    return [each for i, each in enumerate(read("memorised")[name]) if (i % 3 != 2) == fitted]


def tasks(part: str) -> list[dict]:
    if part in ("test", "blind"):
        return read("unseen" if part == "test" else part)["task"]
    own = [t for name in FILES for i, t in enumerate(read(name)["task"]) if part_of(i) == part]
    return own + [task for name in DEV if part == "dev" for task in read(name)["task"]]


def filled(wording: str, task: dict, answer: str = "") -> str:
    subject = task.get("subject", "this topic")
    stance = task.get("stance", f"{subject} is very important")
    return wording.format(subject=subject, stance=stance, answer=answer)


@cache
def answers() -> tuple[Answer, ...]:
    return tuple(answer for part in PARTS for answer in answers_of(part))


def answers_of(part: str) -> Iterator[Answer]:
    templates, frames = wordings("templates", part), wordings("frames", part)
    heavy = memorised("frames", part)
    for number, task in enumerate(tasks(part)):
        said = [("direct", level, task[level]) for level in LEVELS if level in task]
        count = TEMPLATES_FOR_A_TASK[part] * ("subject" in task)
        if len(said) > 1:
            _, level, text = said[1 + number % (len(said) - 1)]
            said.append(("signposted", level, filled(frames[number % len(frames)], task, text)))
        if text := task.get("B1"):
            said.append(
                ("heavily signposted", "B1", filled(heavy[number % len(heavy)], task, text))
            )
        said += [(kind, "C1", task[kind]) for kind in ("story", "long") if kind in task]
        for kind in ("nonsense", "drift", "near", "reversed", "template"):
            texts = task.get(kind, [])
            said += [(kind, "", text) for text in ([texts] if isinstance(texts, str) else texts)]
        for i in range(number * count, (number + 1) * count):
            said.append(("template", "", filled(templates[i % len(templates)], task)))
        points = tuple(task.get("key_points", ()))
        for kind, level, text in said:
            wrong = tuple(task["wrong"]) if kind == "reversed" else ()
            yield Answer(task["prompt"], kind, level, text, part, points, wrong)
