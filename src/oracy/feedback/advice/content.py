"""Whether an answer is an answer, and how far it goes."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from itertools import groupby

from oracy.feedback.advice.tip import Answers, Check, Tip, counted, fullness, listed, ramp
from oracy.feedback.answer import Answer
from oracy.language.lexicon import trigram
from oracy.language.lexicon.word_classes import is_content, stem
from oracy.language.meaning import overlap, stock, topic
from oracy.language.meaning.discourse import marker_kinds

# Nothing else helps an answer that is none, so these come before any other need.
_NO_ANSWER = 3.0
# A doubt that holds the score down is worth a tip, but a plain fault comes before it.
_DOUBTED = 0.2
_STAY = "Answer the question in your first sentence, and show how each new point belongs to it."
_LONGEST_QUOTE = 10
_SURELY_STOCK = 0.8


def _of_the_worst(check: Callable[[Answer], Tip | None]) -> Check:
    """In a test, the tip names the task that needs it most."""

    @wraps(check)
    def of_all(answers: Answers) -> Tip | None:
        found = [(tip, each) for each in answers if (tip := check(each))]
        if not found or not answers[1:]:
            return found[0][0] if found else None
        tip, answer = max(found, key=lambda pair: pair[0].need)
        mean = sum(each.need for each, _ in found) / len(answers)
        advice = f"Task {answer.number}: {tip.advice}"
        return replace(tip, advice=advice, need=(tip.need + mean) / 2)

    return of_all


@_of_the_worst
def off_topic(answer: Answer) -> Tip | None:
    if "off-topic" not in answer.result.advisories:
        doubt = "It was not clear to us how all of your answer belongs to the question."
        held = answer.result.held_by == "on_topic"
        return Tip("Answer the question", f"{doubt} {_STAY}", _DOUBTED) if held else None
    asked = stock.given_stems(answer.result.task)
    # An answer that drifts has left the question by its second half.
    later = _content(answer, answer.meant[len(answer.meant) // 2 :])
    counts = Counter(
        answer.spelt[at].text for at in later if stem(answer.words[at].text) not in asked
    )
    subjects = sorted(counts, key=lambda word: counts[word] * (trigram.zipf(word.lower()) - 6))
    evidence = f", with words like {listed(f'“{w}”' for w in subjects[:3])}" if subjects else ""
    return Tip(
        "Answer the question",
        f"Much of your answer seemed to be about something else{evidence}. {_STAY}",
        _NO_ANSWER,
    )


@_of_the_worst
def template(answer: Answer) -> Tip | None:
    if "template" not in answer.result.advisories:
        return None
    said = topic.read(_texts(answer))
    run = _longest(answer, (stock.stock_words(said) > _SURELY_STOCK).tolist()) if said else []
    evidence = f", such as {answer.quote(run)}" if len(run) >= 4 else ""
    return Tip(
        "Use your own ideas",
        f"Much of your answer would fit any question{evidence}. Learnt phrases add nothing to your "
        "score. Name a real person, place or event, and say what happened.",
        _NO_ANSWER + 0.2,
    )


@_of_the_worst
def nonsense(answer: Answer) -> Tip | None:
    if "nonsense" in answer.result.advisories:
        heard, need = "We heard sentences, but could not follow what they meant.", _NO_ANSWER + 0.1
    elif answer.result.held_by == "sense":
        heard, need = "Parts of your answer were hard for us to follow.", _DOUBTED
    else:
        return None
    advice = f"{heard} Use words that you know well, and say one simple idea at a time."
    return Tip("Make your meaning clear", advice, need)


@_of_the_worst
def repeating(answer: Answer) -> Tip | None:
    if "repetitive" not in answer.result.advisories:
        return None
    if not (run := _longest(answer, overlap.repeated(_texts(answer)))):
        return None
    return Tip(
        "Say something new",
        f"You said the same things again, such as {answer.quote(run)}. Each idea counts only "
        "once, so add a new reason or an example instead.",
        _NO_ANSWER / 2,
    )


@_of_the_worst
def copying(answer: Answer) -> Tip | None:
    if "restates-prompt" not in answer.result.advisories:
        return None
    task = answer.result.task
    run = _longest(answer, overlap.copied(_texts(answer), [task.prompt or "", task.passage or ""]))
    if not run:
        return None
    return Tip(
        "Use your own words",
        f"Much of your answer came from the task, such as {answer.quote(run)}. Look away from "
        "it, and say the idea as you would to a friend.",
        _NO_ANSWER / 2,
    )


@_of_the_worst
def key_points(answer: Answer) -> Tip | None:
    share, count = answer.result.features.get("key_points"), len(answer.result.task.key_points)
    if share is None or (made := round(share * count)) == count:
        return None
    return Tip(
        "Cover the main points",
        f"We found {f'about {made}' if made else 'none'} of the {counted(count, 'main point')} of "
        "what you read or heard. Write down each point and its example in two or three words, and "
        "go through your notes in order.",
        1.2 * ramp(share, 0.7, 0.1),
    )


@_of_the_worst
def development(answer: Answer) -> Tip | None:
    features, task = answer.result.features, answer.result.task
    used, detail = features.get("time_used"), features.get("specificity")
    if used is None or not answer.meant:
        return None
    short = 1.5 * ramp(used, 0.55, 0.15)
    thin = 0.0 if detail is None else 0.7 * ramp(detail, 0.55, 0.1)
    kinds = marker_kinds(_texts(answer))
    if "reason" not in kinds:
        step = "Give a reason with “because”, and then an example."
    elif "example" not in kinds:
        step = "Add “For example, …”, and say who, where and when."
    else:
        step = "Add one more point, and say who, where and when."
    if short > 0:
        spoken = min(round(answer.analysis.response_seconds), round(used * task.expected_seconds))
        time = (
            f"{spoken} of your {task.time_limit:.0f} seconds"
            if task.time_limit
            else counted(spoken, "second")
        )
        ending = answer.evidence(answer.meant[-1], answer.meant[-1] + 1, 4, 0)
        evidence = f"You spoke for about {time}."
        # Speech that runs into the end of its recording was not ended by the speaker.
        if (
            len(ending) > 2
            and fullness(answer, ending)
            and "cut-short" not in answer.result.advisories
        ):
            evidence = f"You spoke for about {time}, and ended with {answer.quote(ending)}."
    else:
        evidence = f"Your {len(answer.meant)} words gave fewer details than a strong answer does."
        points = [each for each in answer.sentences if 5 <= len(each) <= _LONGEST_QUOTE]
        if sure := [each for each in points if answer.is_statement(each)]:
            longest = max(sure, key=len)
            evidence += f" Tell us more after {answer.quote(longest)}."
    return Tip("Say more", f"{evidence} {step}", max(short, thin))


def _texts(answer: Answer) -> list[str]:
    return [answer.words[at].text for at in answer.meant]


def _content(answer: Answer, places: Sequence[int]) -> list[int]:
    return [
        at
        for at in places
        if is_content(text := answer.words[at].text)
        and trigram.is_known(text)
        and answer.is_sure(at)
    ]


def _longest(answer: Answer, marks: Sequence[bool]) -> list[int]:
    """The longest run of marked words within a sentence. There is a mark for each `meant` word."""
    marked = dict(zip(answer.meant, marks, strict=True))
    runs = (pair for sentence in answer.sentences for pair in groupby(sentence, marked.get))
    found = [list(run) for is_marked, run in runs if is_marked]
    return max(found, key=len, default=[])[:_LONGEST_QUOTE]
