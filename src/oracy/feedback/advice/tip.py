"""What a check finds, and the words in which all of them say it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from oracy.feedback.answer import ASSENT, Answer
from oracy.language.lexicon.word_classes import is_content

Answers = Sequence[Answer]
_ENOUGH_WORDS = 50
_ODD = 0.5


class Place(NamedTuple):
    answer: Answer
    at: int


@dataclass(frozen=True)
class Tip:
    title: str
    advice: str
    need: float = 0.0
    """0 where nothing is wrong, and 1 where it is as bad as a beginner's."""
    words: tuple[Place, ...] = ()
    """Those to listen to and say again."""


Check = Callable[[Answers], Tip | None]


def ramp(value: float, good: float, poor: float) -> float:
    return min(max((value - good) / (poor - good), 0.0), 1.0)


def mean_feature(answers: Answers, name: str) -> float | None:
    values = [value for each in answers if (value := each.result.features.get(name)) is not None]
    return fmean(values) if values else None


def word_count(answers: Answers) -> int:
    return sum(len(each.meant) for each in answers)


def per_word(count: int, answers: Answers) -> float:
    """A few slips in a few words of free speech are not yet a habit."""
    fewest = 1 if all(each.scripted for each in answers) else _ENOUGH_WORDS
    return count / max(word_count(answers), fewest)


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def listed(items: Iterable[str], most: int = 4) -> str:
    found = list(dict.fromkeys(items))
    *others, final = found if len(found) <= most else [*found[:most], f"{len(found) - most} more"]
    return f"{', '.join(others)} and {final}" if others else final


def distinct(places: Iterable[Place], most: int = 4) -> tuple[Place, ...]:
    """The first place of each word."""
    first: dict[str, Place] = {}
    for place in places:
        first.setdefault(place.answer.words[place.at].text, place)
    return tuple(first.values())[:most]


def fullness(answer: Answer, places: Sequence[int]) -> int:
    """How well a quotation reads: by its words of the message, and not at all if it is garbled."""
    texts = [answer.words[at].text for at in places if at in answer.meant]
    garbled = any(answer.doubts.get(at, 0) >= _ODD for at in places)
    if garbled or len(texts) < 2 or not any(map(is_content, texts)):
        return 0
    return len(texts) * ASSENT.isdisjoint(texts)


def example(phrases: Iterable[tuple[Answer, Sequence[int]]]) -> str:
    """The end of a sentence, with the fullest of these phrases if any reads well."""
    best = max(phrases, key=lambda pair: fullness(*pair), default=None)
    return f", as in {best[0].quote(best[1])}" if best and fullness(*best) > 2 else ""


def when(place: Place, answers: Answers) -> str:
    """For evidence that cannot be quoted: where its speaker can hear it."""
    answer, at = place
    return f"at {answer.clock(at)}" + f" in task {answer.number}" * (len(answers) > 1)


def quoted(places: Iterable[Place]) -> str:
    return listed(answer.quote([at]) for answer, at in places)
