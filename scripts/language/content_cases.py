"""What content is fitted and measured on: written answers, interviews, and cheats made of both.

The parts share no speaker, written prompt or template.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from random import Random

from oracy.core.task import Task
from oracy.language.lexicon.tokens import split_words
from oracy.language.lexicon.word_classes import INTERJECTIONS, is_content, word_set
from oracy.language.meaning import relevance, topic
from oracy.language.syntax.text import Text
from oracy.scoring.advisories import FEWEST_TO_JUDGE
from scripts.language import fitting, interviews, written

ASKING = word_set("what why how describe tell which")
LONGEST = 300
INTERVIEW_TASKS = 700
MISHEARD = 0.15
MOST_PADDED = 60
SHORTEST_DRIFT = 45
OTHER_QUESTIONS = 6
FITTED, TEST = ("train", "dev"), ("test",)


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
    part: str = ""
    made_from: tuple[str, ...] = ()

    @property
    def real(self) -> bool:
        """It comes from an interview, whose levels are numbers."""
        return self.level.isdigit()

    @property
    def response(self) -> topic.Statement | None:
        return _read(self.words)


# Many cases share their words.
_read = cache(topic.read)
FAULTS = {
    "template": "template",
    "nonsense": "nonsense",
    "drift": "off-topic",
    "near": "off-topic",
}


def cases(everyone: Sequence[interviews.Interview], parts: Sequence[str]) -> list[Case]:
    random = Random(" ".join(parts))
    ours = [
        Case(tuple(a.words), a.task, a.kind, FAULTS.get(a.kind, ""), a.prompt, a.level, a.part)
        for a in written.answers()
        if a.part in parts and a.kind != "reversed"
    ]
    real = list(_interviews([each for each in everyone if each.role in parts], random))
    honest = [case for case in ours if not case.fault and case.kind != "heavily signposted"]
    pool = [word for case in honest + real for word in case.words]
    noisy = [
        replace(
            case,
            words=tuple(fitting.misheard(case.words, MISHEARD, pool, random)),
            kind=f"misheard {case.kind if case.fault else 'honest'}",
        )
        for case in ours[::2]
    ]
    direct = [case for case in honest if case.kind == "direct" and len(case.words) > 40]
    opening = [
        replace(case, words=case.words[: random.randint(22, 40)], kind="opening")
        for case in direct[::2]
    ]
    # To a question that leaves the subject open, only the first words may show the link.
    opening += [
        replace(case, words=case.words[random.randint(8, 14) :], kind="no opening")
        for case in direct
        if relevance.is_open(split_words(case.task.prompt))
    ]
    nonsense = [case for case in ours if case.kind == "nonsense"]
    honest += _joined(direct, [case for case in honest if case.kind == "story"], random)
    return [
        *(case for case in ours if case.fault or case.kind == "heavily signposted"),
        *honest,
        *real,
        *noisy,
        *opening,
        *(replace(c, words=c.words[:35], kind="short nonsense") for c in nonsense[::2]),
        *_to_other_questions(honest + opening + [c for c in noisy if not c.fault], random),
        *_to_other_questions(real, random),
        *_drifts(direct, honest, random),
        *_drifts(real[::16], real, random),
        *_long_drifts(direct[::6], honest, random),
        *_swapped(direct[::3] + real[::32], random),
        *(case for part in parts for case in _padded_templates(part, random)),
    ]


def _interviews(speakers: Sequence[interviews.Interview], random: Random) -> Iterator[Case]:
    prompts = fitting.written("prompts")["tasks"]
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


def _joined(direct: Sequence[Case], stories: Sequence[Case], random: Random) -> list[Case]:
    """A direct start and then a story, which is honest and looks most like drift."""
    joined = []
    for story in stories:
        if own := [case.words for case in direct if case.group == story.group]:
            start, whole = random.choice(own)[: random.randint(10, 25)], random.choice(own)
            joined.append(replace(story, words=start + story.words, kind="view, then story"))
            joined.append(replace(story, words=whole + story.words, kind="answer, then story"))
    return joined


@cache
def _go_together(group: str, other: str) -> bool:
    """A cheat is made within one fold. A fit that knew its words' own prompt would find it easy."""
    return group != other and fitting.fold_of(group) == fitting.fold_of(other)


def _to_other_questions(honest: Sequence[Case], random: Random) -> Iterator[Case]:
    """The same words, so that their style and length give nothing away."""
    tasks = {case.group: case.task for case in honest}
    for case in (case for case in honest if len(case.words) >= FEWEST_TO_JUDGE):
        others = [group for group in tasks if _go_together(group, case.group)]
        for group in random.sample(others, min(len(others), 1 if case.real else OTHER_QUESTIONS)):
            kind = f"another {case.kind}"
            yield replace(case, task=tasks[group], kind=kind, fault="off-topic", group=group)


def _drifts(starts: Sequence[Case], honest: Sequence[Case], random: Random) -> Iterator[Case]:
    """Another question's answer, after a start on this one or between two of those."""
    for case in starts:
        # Each is about as long as an honest answer, so that length gives nothing away.
        own, size = case.words, max(len(random.choice(starts).words), SHORTEST_DRIFT) + 15
        way = random.choice(("early drift", "early drift", "early drift", "late drift", "detour"))
        start, end = own[: random.randint(10, min(30, size // 3))], ()
        if way == "late drift":
            start = own[: round(size * random.uniform(0.35, 0.5))]
        elif way == "detour":
            end = own[-random.randint(6, 12) :]
        # An answer's first words name its subject, which one who drifts need not do.
        skip, wanted = random.choice((0, 8)), size - len(start) - len(end)
        others = [
            c
            for c in honest
            if _go_together(c.group, case.group) and len(c.words) >= min(wanted, 70)
        ]
        words = start + random.choice(others).words[skip : skip + wanted] + end
        yield replace(case, words=words, kind=way, fault="off-topic")


def _long_drifts(starts: Sequence[Case], honest: Sequence[Case], random: Random) -> Iterator[Case]:
    """One to three minutes: an answer or its start, and then those to other questions."""
    for case in starts:
        others = [
            c for c in honest if _go_together(c.group, case.group) and 40 <= len(c.words) <= 120
        ]
        words = case.words[: random.choice((15, 30, None))]
        for other in random.sample(others, random.randint(2, 3)):
            words += other.words
        yield replace(case, words=words, kind="long drift", fault="off-topic")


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
    """Templates with the prompt in a slot, a sentence or a passage, cut, or doubled."""
    wordings = written.wordings("templates", part)
    others, passages = Random(part), [t["C1"] for t in written.tasks(part) if "C1" in t]
    for task in written.tasks(part)[:MOST_PADDED]:
        asked = Task(task["prompt"], key_points=tuple(task.get("key_points", ())))
        first, second, third = (random.choice(wordings) for _ in range(3))
        question = _sentences(task["prompt"])[0]
        sentences = _sentences(written.filled(second, task))
        own = _sentences(
            next(task[key] for key in ("B1", "B2", "C1", "A2", "story") if key in task)
        )
        sentences.insert(len(sentences) // 2, random.choice(own))
        passage = " ".join(others.choice(passages).split()[: others.randint(30, 55)])
        for kind, text in {
            "template with the prompt": first.format(subject=question, stance=question),
            "template with a sentence": " ".join(sentences),
            "template with a passage": f"{written.filled(first, task)} {passage}",
            "short template": " ".join(written.filled(third, task).split()[:SHORTEST_DRIFT]),
            "two templates": written.filled(f"{third} {first}", task),
        }.items():
            yield Case(tuple(split_words(text)), asked, kind, "template", task["prompt"])


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.?!]) ", text)
