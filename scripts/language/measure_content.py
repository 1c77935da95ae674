"""Who is held down or accused: blind answers, the `test` cases, and weak speakers as heard."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from oracy.core.analysis import Analysis, Word
from oracy.core.task import Task
from oracy.language.meaning.alerts import find_alerts
from oracy.language.syntax.text import Text
from oracy.measures import content
from oracy.measures.sample import Sample
from oracy.scoring.advisories import ACCUSED, advise
from scripts.language import content_cases, interviews, written
from scripts.language.content_cases import Case
from scripts.language.fit_alerts import amid_talk, sentences
from scripts.scoring.corpora import Corpora, Corpus

GATES = {"off-topic": content.on_topic, "template": content.originality, "nonsense": content.sense}
ACCUSATIONS = {*GATES, "repetitive", "restates-prompt", "disconnected", "alert"}
# One in this many of the cheats that are made by rule is plenty.
EVERY = 3
WRITTEN = ("template", "nonsense", "drift", "another direct", "another story")
BEGINNERS = ("1", "2", "3", "4")


def sample_of(words: Sequence[str], task: Task) -> Sample:
    return Sample(Analysis("", 0.0, tuple(map(Word, words))), task)


def accusations(sample: Sample) -> set[str]:
    return {each.name for each in advise(sample, {})} & ACCUSATIONS


def judged(words: Sequence[str], task: Task, fault: str = "") -> tuple[bool, set[str]]:
    """Whether a gate holds it under 2.5, and its accusations. A cheat meets only its own gate."""
    sample = sample_of(words, task)

    def is_under(limit: float, name: str) -> bool:
        value = GATES[name](sample)
        return value is not None and value < limit

    if fault == "off-topic":
        # The other advisories are slow, and most of the cases are these.
        return is_under(0.5, fault), {fault} if is_under(ACCUSED, fault) else set()
    if fault:
        return is_under(0.5, fault), accusations(sample) & {fault}
    return any(is_under(0.5, name) for name in GATES), accusations(sample)


def tally(name: str, found: Sequence[set[str]]) -> None:
    counts = Counter(each for names in found for each in names)
    print(f"{name}: {sum(map(bool, found))} of {len(found)} accused {dict(counts)}")


def tally_groups(groups: Mapping[str, Sequence[tuple[bool, set[str]]]]) -> None:
    for name, rows in sorted(groups.items()):
        held, found = zip(*rows, strict=True)
        tally(f"{name}: {sum(held)} held down", found)


def answers(cases: Sequence[Case]) -> None:
    groups = defaultdict(list)
    for i, case in enumerate(cases):
        if case.fault and case.kind not in WRITTEN and i % EVERY:
            continue
        kind = re.sub(r"\S+ task", "task", case.kind)
        name = f"{case.fault or 'honest'}, {'interviews' if case.real else 'written'}, {kind}"
        groups[name].append(row := judged(case.words, case.task, case.fault))
        if case.level in BEGINNERS and not case.fault:
            groups[f"{name}, levels 1-4"].append(row)
    tally_groups(groups)


def blind() -> None:
    prompts, groups = [task["prompt"] for task in written.tasks("blind")], defaultdict(list)
    for answer in written.answers_of("blind"):
        name = f"{answer.kind} {answer.level}"
        fault = content_cases.FAULTS.get(answer.kind, "")
        groups[f"blind, {name}"].append(judged(answer.words, answer.task, fault))
        if name in ("direct C1", "story C1"):
            at = prompts.index(answer.prompt)
            for other in (prompts[at:] + prompts[:at])[1::EVERY]:
                groups[f"blind, another {name}"].append(
                    judged(answer.words, Task(other), "off-topic")
                )
    tally_groups(groups)


def specificity_and_key_points() -> None:
    values, points = defaultdict(list), defaultdict(list)
    for answer in (each for each in written.answers() if each.part == "test"):
        sample = sample_of(answer.words, answer.task)
        name = answer.level if answer.kind == "direct" else answer.kind
        values[name].append(content.specificity(sample))
        if answer.kind in ("direct", "reversed"):
            for i, made in enumerate(content.key_point_coverage(sample).values()):
                points["reversed" if i in answer.wrong else "made"].append(made == 0)
    print("median specificity:", {name: f"{np.median(v):.2f}" for name, v in values.items()})
    print("key points with 0:", {name: f"{sum(v)} of {len(v)}" for name, v in points.items()})


def misheard(read: Corpus) -> None:
    by_speaker = defaultdict(list)
    for sample, row in zip(read.samples, read.rows, strict=True):
        by_speaker[row["speaker"]] += sample.analysis.words
    joined = [Sample(Analysis("", 0.0, tuple(words))) for words in by_speaker.values()]
    tally("each reader's sentences as one answer", [accusations(each) for each in joined])
    with_text = [
        Sample(replace(sample.analysis, text=row["text"]), Task(text=row["text"]))
        for sample, row in zip(read.samples, read.rows, strict=True)
    ]
    tally("read sentences", [accusations(each) for each in with_text])


def alerts() -> None:
    random, found = Random(0), defaultdict(list)
    for words, is_alert in sentences("alerts_apart"):
        kind = "alerts" if is_alert else "innocent"
        found[f"{kind}, alone"].append(bool(find_alerts(Text(words))))
        found[f"{kind}, amid talk"].append(bool(find_alerts(amid_talk(words, "test", random)[0])))
    print("alerts:", {name: f"{sum(each)} of {len(each)}" for name, each in found.items()})


def main() -> None:
    corpora = Corpora.from_arguments(__doc__)
    everyone = interviews.learners(corpora.data) + interviews.natives(corpora.data)
    blind()
    answers(content_cases.cases(everyone, content_cases.TEST))
    specificity_and_key_points()
    tally("conversations", [accusations(sample) for sample in corpora["spontaneous"].samples])
    if "read-aloud-no-text" in corpora:
        misheard(corpora["read-aloud-no-text"])
    alerts()


if __name__ == "__main__":
    main()
