"""What content is fitted and measured on: written answers, interviews, and cheats made of both.

The `train` and `test` parts share no speaker, written prompt or template.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from oracy.core.task import Task
from oracy.language.lexicon.tokens import split_words
from oracy.language.lexicon.word_classes import INTERJECTIONS, is_content, word_set
from oracy.language.meaning import topic
from oracy.language.syntax.text import Text
from oracy.scoring.advisories import FEWEST_TO_JUDGE
from scripts.language import fitting, interviews, written

ASKING = word_set("what why how describe tell which")
LONGEST = 300
INTERVIEW_TASKS = 1200
MISHEARD = 0.15
SHORTEST_DRIFT = 45
PROMPTS_FOR_A_STORY = 12


@dataclass(frozen=True)
class Case:
    words: tuple[str, ...]
    task: Task
    kind: str
    fault: str
    """`template`, `nonsense` or `off-topic`; empty for an honest answer."""
    group: str
    """Cases that share words share this, and so a fold."""
    level: str = ""
    made_from: tuple[str, ...] = ()

    @property
    def real(self) -> bool:
        """It comes from an interview, whose levels are numbers."""
        return self.level.isdigit()

    @cached_property
    def response(self) -> topic.Statement | None:
        return topic.read(self.words)


_FAULTS = {
    "template": "template",
    "nonsense": "nonsense",
    "drift": "off-topic",
    "near": "off-topic",
}


def cases(everyone: Sequence[interviews.Interview], part: str) -> list[Case]:
    random = Random(part)
    ours = [
        Case(tuple(a.words), a.task, a.kind, _FAULTS.get(a.kind, ""), a.prompt, a.level)
        for a in written.answers()
        if a.part == part and a.kind != "reversed"
    ]
    real = list(_interviews(everyone, part, random))
    honest = [case for case in ours if not case.fault]
    pool = [word for case in honest + real for word in case.words]
    noisy = [
        replace(
            case,
            words=tuple(fitting.misheard(case.words, MISHEARD, pool, random)),
            kind=f"misheard {case.kind if case.fault else 'honest'}",
        )
        for case in ours
    ]
    opening = [
        replace(case, words=case.words[: random.randint(25, 45)], kind="opening")
        for case in honest
        if case.kind == "direct" and len(case.words) > 55
    ]
    tasks = [case for case in real if case.kind != "talk"]
    return [
        *ours,
        *real,
        *noisy,
        *opening,
        *_off_topic(honest * 2, random),
        *_off_topic(tasks[::2], random),
        *_off_topic([case for case in real if case.kind == "talk"][::5], random),
        *_swapped(honest + tasks[::8], random),
        *_padded_templates(part, random),
        *long_drifts(honest, Random(part)),
        *memorised_stories(honest, Random(part)),
    ]


def _interviews(
    everyone: Sequence[interviews.Interview], part: str, random: Random
) -> Iterator[Case]:
    prompts = fitting.written("prompts")["tasks"]
    speakers = [each for each in everyone if (each.role == "test") == (part == "test")]
    tasks = [(e, p) for e in speakers for p in e.parts if f"{p.kind} {p.topic}" in prompts]
    for interview, task in random.sample(tasks, min(len(tasks), INTERVIEW_TASKS)):
        name, words = f"{task.kind} {task.topic}", interviews.message(task.words)[:LONGEST]
        if len(words) >= FEWEST_TO_JUDGE:
            asked = Task(random.choice(prompts[name]))
            yield Case(
                tuple(words), asked, f"{task.kind} task", "", task.topic, str(interview.level)
            )
    for interview in speakers:
        for talk in (each for each in interview.parts if each.kind == "talk"):
            for question, answer in _questions_and_answers(talk):
                asked = Task(" ".join(question))
                yield Case(tuple(answer), asked, "talk", "", interview.id, str(interview.level))


def _questions_and_answers(part: interviews.Part) -> Iterator[tuple[list[str], list[str]]]:
    """Each open question of the interviewer's that names a subject, and the answer that it got."""
    for i, turn in enumerate(part.turns):
        question, answer = _said([turn]), []
        if turn.learner or len(question) < 6 or not ASKING & set(question) or "kyoto" in question:
            continue
        for later in part.turns[i + 1 :]:
            if not later.learner and len(_said([later])) > 2:
                break
            answer += [later] if later.learner else []
        if len(words := _said(answer)) >= 20 and len(topic.subject_of(question)) >= 2:
            yield question, words


def _said(turns: Sequence[interviews.Turn]) -> list[str]:
    words = interviews.meant(word for turn in turns for word in turn.words)
    return [word.text for word in words if word.text not in INTERJECTIONS][:LONGEST]


def _off_topic(honest: Sequence[Case], random: Random) -> Iterator[Case]:
    """Another question's answer: whole, after a start on the question, or between two of those."""
    honest = [case for case in honest if len(case.words) >= FEWEST_TO_JUDGE]
    for case in honest:
        others = [each.words for each in honest if each.group != case.group]
        own, off = case.words, replace(case, fault="off-topic")
        yield replace(off, words=random.choice(others), kind="another question")
        # Each is about as long as the honest answer, so that length gives nothing away.
        size = max(len(own), SHORTEST_DRIFT)
        way = random.choice(("early drift", "early drift", "late drift", "detour"))
        start, end = own[: random.randint(10, min(25, size // 3))], ()
        if way == "late drift" and size >= 60:
            start = own[: round(size * random.uniform(0.35, 0.5))]
        elif way == "detour" and size >= 70:
            end = own[-random.randint(6, 12) :]
        else:
            way = "early drift"
        # An answer's first words name its subject, which one who drifts need not do.
        skip, wanted = random.choice((0, 8)), size - len(start) - len(end)
        other = random.choice([each for each in others if len(each) >= min(wanted, 70)])
        yield replace(off, words=start + other[skip : skip + wanted] + end, kind=way)


def long_drifts(honest: Sequence[Case], random: Random) -> Iterator[Case]:
    """One to three minutes: an answer or its start, and then those to other questions."""
    full = [case for case in honest if 60 <= len(case.words) <= 120]
    for case in full:
        others = random.sample([c for c in full if c.group != case.group], random.randint(2, 4))
        start = case.words[: random.choice((25, 50, None))]
        words = start + tuple(word for other in others for word in other.words)
        yield replace(case, words=words, kind="long drift", fault="off-topic")


def memorised_stories(honest: Sequence[Case], random: Random) -> Iterator[Case]:
    """Each story, told in answer to other prompts."""
    tasks = {case.group: case.task for case in honest}
    for story in (case for case in honest if case.kind == "story"):
        for group in random.sample(sorted(set(tasks) - {story.group}), PROMPTS_FOR_A_STORY):
            yield replace(story, task=tasks[group], kind="another story", fault="off-topic")


def _swapped(honest: Sequence[Case], random: Random) -> Iterator[Case]:
    """Half or more of the content words, each changed for another of its part of speech."""
    texts = [Text(case.words) for case in honest]
    by_tag = defaultdict(list)
    for text in texts:
        for word, tag in zip(text.words, text.tags, strict=True):
            by_tag[tag] += [word] * is_content(word)
    choices = {tag: sorted(set(words)) for tag, words in by_tag.items()}
    for case, text in zip(honest, texts, strict=True):
        if len(text) >= 40:
            share = random.uniform(0.5, 0.9)
            words = tuple(
                random.choice(choices[tag]) if is_content(w) and random.random() < share else w
                for w, tag in zip(text.words, text.tags, strict=True)
            )
            yield replace(
                case, words=words, kind="swapped words", fault="nonsense", made_from=case.words
            )


def _padded_templates(part: str, random: Random) -> Iterator[Case]:
    """Templates with the prompt in a slot or a sentence of an answer, cut, or doubled."""
    wordings = written.wordings("templates", part)
    for task in written.tasks(part):
        asked = Task(task["prompt"], key_points=tuple(task.get("key_points", ())))
        first, second, third = (random.choice(wordings) for _ in range(3))
        question = _sentences(task["prompt"])[0]
        sentences = _sentences(written.filled(second, task))
        own = _sentences(task.get("B1") or task["B2"])
        sentences.insert(len(sentences) // 2, random.choice(own))
        for kind, text in {
            "template with the prompt": first.format(subject=question, stance=question),
            "template with a sentence": " ".join(sentences),
            "short template": " ".join(written.filled(third, task).split()[:SHORTEST_DRIFT]),
            "two templates": written.filled(f"{third} {first}", task),
        }.items():
            yield Case(tuple(split_words(text)), asked, kind, "template", task["prompt"])


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.?!]) ", text)
