"""Two or three things to work on, each with the evidence from the speaker's own answers."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from oracy.core.analysis import Analysis, Outcome
from oracy.core.results import ResponseScore, Status
from oracy.core.task import Task
from oracy.feedback.sounds import heard_instead, was_attempted, written

Answers = Sequence[Analysis]


@dataclass(frozen=True)
class Tip:
    title: str
    advice: str


@dataclass(frozen=True)
class _Rule:
    feature: str
    good: float
    poor: float
    """Need runs from 0 at `good` to 1 at `poor`, so that the rules can be ranked."""
    title: str
    advise: Callable[[Answers], str | None]
    scripted: bool | None = None
    """The kind of task that it is for; None for both."""
    only_if_needed: bool = False
    """Its words would be untrue of a good answer."""


def _quoted(words: Iterable[str]) -> str:
    return ", ".join(f"“{word}”" for word in list(dict.fromkeys(words))[:4])


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def _pauses(answers: Answers) -> str | None:
    gaps = [(gap, answer) for answer in answers for gap in answer.pauses(1.0)]
    if not gaps:
        return None
    longest, answer = max(gaps, key=lambda pair: pair[0].duration)
    before = [written(word) for word in answer.spoken if word.end <= longest.start][-3:]
    place = f"after “{' '.join(before)}”" if before else "before your first word"
    count = (
        f"You made {len(gaps)} pauses of a second or more. The longest was"
        if gaps[1:]
        else "You paused for"
    )
    return (
        f"{count} {longest.duration:.1f} seconds, {place}. Practise the same answer three times, "
        "and try to pause only between ideas."
    )


def _fillers(answers: Answers) -> str | None:
    count = sum(len(answer.tokens) - len(answer.spoken) for answer in answers)
    advice = "When you need time, finish the phrase first and then take a short, silent breath."
    return f"We heard “uh” or “um” {_times(count)}. {advice}" if count else None


def _pace(answers: Answers) -> str:
    minutes = sum(answer.tokens[-1].end - answer.tokens[0].start for answer in answers) / 60
    rate = sum(len(answer.spoken) for answer in answers) / max(minutes, 1e-3)
    return (
        f"You said about {rate:.0f} words a minute; easy conversation has 130 or more. Play a "
        "short recording of a clear speaker, and speak along with it until you can keep up."
    )


def _pronunciation(answers: Answers) -> str | None:
    flagged = [w for answer in answers for w in answer.message if w.flagged and was_attempted(w)]
    worst = _quoted(word.text for word in sorted(flagged, key=lambda word: word.score or 0))
    advice = "Listen to each in a dictionary, say it slowly, and then say it in a sentence."
    return f"Start with {worst}. {advice}" if flagged else None


def _melody(_: Answers) -> str:
    return (
        "Choose the one or two most important words of each sentence. Make them longer and "
        "higher, and say the small words between them lightly."
    )


def _omissions(answers: Answers) -> str | None:
    missed = [written(w) for each in answers for w in each.words if w.outcome == Outcome.OMITTED]
    advice = "Take the sentence in groups of three or four words, and finish each group."
    return f"We did not hear {_quoted(missed)}. {advice}" if missed else None


def _misreadings(answers: Answers) -> str | None:
    pairs = dict.fromkeys(
        f"{heard_instead(word)} for “{written(word)}”"
        for answer in answers
        for word in answer.words
        if word.heard
    )
    advice = "Listen to both words in a dictionary, then say the right one in its sentence."
    return f"We heard {', '.join(list(pairs)[:4])}. {advice}" if pairs else None


def _development(answers: Answers) -> str:
    words = fmean(len(answer.message) for answer in answers)
    subject = "Your answers had about" if len(answers) > 1 else "Your answer had"
    return (
        f"{subject} {words:.0f} words. After each point, add a reason with “because” and an "
        "example with “for instance”, and use all of your time."
    )


def _relevance(_: Answers) -> str:
    return (
        "What you said did not always seem to be about the question. Answer it directly in your "
        "first sentence, then give reasons for that answer."
    )


def _key_points(_: Answers) -> str:
    return (
        "Some main points of what you read or heard seemed to be missing. Note down each point "
        "and its example in two or three words, and go through your notes in order."
    )


def _linking(_: Answers) -> str:
    return (
        "Take two short sentences from your answer and join them with “because”, “although”, "
        "“when” or “which”. Then say the answer again with the longer sentences."
    )


def _vocabulary(answers: Answers) -> str:
    plain = {"good", "nice", "very", "big", "bad", "thing", "things", "really", "like", "many"}
    used = Counter(w.text for answer in answers for w in answer.message if w.text in plain)
    advice = "Before you speak, note three exact words for the topic, and use each of them."
    if not used or (commonest := used.most_common(1)[0])[1] < 2:
        return advice
    return f"You said “{commonest[0]}” {_times(commonest[1])}. {advice}"


_RULES = (
    _Rule("relevance", 0.7, 0.4, "Answer the question", _relevance, False, True),
    _Rule("completeness", 1.0, 0.8, "Say every word", _omissions, True),
    _Rule("fidelity", 1.0, 0.8, "Say the words of the text", _misreadings, True),
    _Rule("key_points", 0.7, 0.0, "Cover the main points", _key_points, False, True),
    _Rule("development", 0.85, 0.25, "Say more about each idea", _development, False),
    _Rule("phonation_ratio", 0.85, 0.5, "Keep going", _pauses),
    _Rule("pronunciation", 8.5, 5.0, "Practise a few words", _pronunciation),
    _Rule("wpsecutt", 2.1, 0.3, "Build up your pace", _pace, None, True),
    _Rule("dpsec", 0.03, 0.8, "Use fewer fillers", _fillers),
    _Rule("prosody", 8.5, 3.0, "Make key words stand out", _melody),
    _Rule("language_use", 7.0, 2.0, "Join your ideas", _linking, False),
    _Rule("mattr", 0.8, 0.4, "Choose more exact words", _vocabulary, False),
)


def features_for(task: Task) -> list[str]:
    """The features that a result must hold for `things_to_work_on`."""
    return [rule.feature for rule in _RULES if rule.scripted in (None, task.scripted)]


def things_to_work_on(results: Iterable[ResponseScore | None]) -> list[Tip]:
    """The two greatest needs over these responses, and a third if it is a real one."""
    scored = [each for each in results if each and each.status == Status.SCORED]
    needs = []
    for rule in _RULES:
        measured = [
            (value, each.analysis)
            for each in scored
            if each.analysis
            and rule.scripted in (None, each.task.scripted)
            and (value := each.features.get(rule.feature)) is not None
        ]
        if not measured:
            continue
        values, answers = zip(*measured, strict=True)
        need = (rule.good - fmean(values)) / (rule.good - rule.poor)
        if (need > 0 or not rule.only_if_needed) and (advice := rule.advise(answers)):
            needs.append((need, Tip(rule.title, advice)))
    needs.sort(key=lambda pair: -pair[0])
    return [tip for rank, (need, tip) in enumerate(needs[:3]) if rank < 2 or need > 0]
