"""Whether a response answers its question, and keeps to it.

A cosine says little by itself, since a story is far from every prompt and a plain answer near to
many. So each is set against those of a few hundred other prompts, as a voice is against a cohort.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from oracy.core.task import Task
from oracy.language import stored
from oracy.language.lexicon.word_classes import is_content, stem, word_set
from oracy.language.meaning.embedding import Vectors, unit
from oracy.language.meaning.topic import Statement, rarity

SPACES = ("questions", "answers")
# `narrow` and `direct` say how near an honest answer tends to come, by the question and by the
# answer: a story may never name its subject. A question or a reply in talk leans on earlier turns.
# The last two say what manner of answer a question tends to get.
QUESTION_TRAITS = ("narrow", "asked in talk", "asks past", "asks personal")
ANSWER_TRAITS = ("direct", "story", "talk")
# `Describe a skill ...` can be answered about sewing or Spanish, with no word in common.
_OPEN = re.compile(
    r"\b(?:(?:describe|about|of|recall|name|choose) (?:an?|one|some)(?: \S+){0,2}?"
    r" (?:person|place|object|item|thing|possession|skill|time|occasion|event|experience|memory"
    r"|moment|decision|goal|problem|challenge|mistake|achievement|activity|hobby|habit|change"
    r"|book|film|movie|gift|day)|(?:describe|about) (?:something|someone|somebody|yourself)"
    r"|what (?:would you (?:like to )?(?:change|improve)"
    r"|do you (?:enjoy|like|love) (?:doing|to do)))\b"
    r"(?! (?:of|in the picture))"
)
_SOURCE = re.compile(
    r"\bthe (?:lecture|talk|conversation|passage|text|article|reading|(?:news )?report"
    r"|professor|lecturer|speaker|student|man|woman)\b",
    re.IGNORECASE,
)
# The opening is a third of a response, and no more than two sentences.
_OPENING_SHARE, _OPENING_WORDS = 0.33, 32
_END = 0.6
_USUAL_WORDS = 80
# A prompt of the cohort that is this near asks about the same thing, and is no rival.
_SAME_SUBJECT = 0.4
_CUTS = (0.15, 0.3, 0.5)
# A story, and one side of a conversation, may be to the point with few of the prompt's words.
_MANNERS = {
    "past": word_set("was were had did didn't said told went came got took wasn't couldn't"),
    "personal": word_set("i my me we our us i'm i've i'd"),
    "addressed": word_set("you your please thank yes sorry"),
}
# What nearness means depends on these, so the fit learns a slope for each pair.
_CONDITIONS = ("story", "talk", "length", "narrow", "open", "rarest")
_CONDITIONED = ("whole near", "opening near", "rest near", "first link", "weakest link")
_PAIRS = (
    *product(_CONDITIONS, _CONDITIONED),
    # A question about `fireworks` is seldom answered without the word, as one about `a day` is.
    ("rarest", "named"),
    ("asks past", "past"),
    ("asks personal", "personal"),
    # Where a source is to be retold, one's own experience is no answer.
    ("retell", "story"),
    ("retell", "personal"),
)


@dataclass(frozen=True)
class Space:
    """Questions, or answers, moved so that an answer lies nearer to its own question."""

    mean: Vectors
    change: Vectors

    def __call__(self, vectors: Vectors) -> Vectors:
        centred = unit(vectors - self.mean)
        return unit(centred + centred @ self.change)


@dataclass(frozen=True)
class Background:
    """What questions and answers are like in general."""

    questions: Space
    answers: Space
    cohort: Vectors
    """Questions on many subjects."""
    of_question: Vectors
    of_answer: Vectors
    """A direction for each of `QUESTION_TRAITS` and of `ANSWER_TRAITS`."""


@dataclass(frozen=True)
class Relevance:
    answers: float
    """The probability that it is an answer to this prompt and not to another."""
    on_topic: float
    """The probability that it is, and does not then leave the question for another subject."""


def judge_relevance(response: Statement, prompt: Statement, task: Task) -> Relevance:
    cues = relevance_cues(response, prompt, task, _background())
    answers, stays = (stored.CueWeights.load(n).probability(cues) for n in ("relevance", "drift"))
    return Relevance(answers, min(answers, stays))


def relevance_cues(
    response: Statement, prompt: Statement, task: Task, usual: Background
) -> dict[str, float]:
    words, meaning = response.words, response.meaning
    count = len(words)
    weights = np.array([rarity(w) if is_content(w) else 0 for w in words], dtype=np.float32)
    piece_of = ((np.arange(count) + 0.5) * len(meaning.pieces) // count).astype(int)
    asked = usual.questions(prompt.question)
    is_rival = usual.cohort @ asked < _SAME_SUBJECT
    likeness = prompt.vectors @ meaning.words.T * (weights > 0)
    given, stems = list(map(stem, prompt.subject)), list(map(stem, words))
    shared = np.array([each in given for each in stems])

    cut = min(int(count * _OPENING_SHARE), _OPENING_WORDS)
    parts = {
        "opening": slice(cut + 1),
        "rest": slice(cut, None),
        "end": slice(int(count * _END), None),
    }
    said = {n: usual.answers(meaning.pieces[piece_of[part]].mean(0)) for n, part in parts.items()}
    parts["whole"], said["whole"] = slice(None), usual.answers(response.whole)
    cues: dict[str, Any] = {}
    for name, part in parts.items():
        near, others = said[name] @ asked, usual.cohort @ said[name]
        cues |= {
            f"{name} near": near,
            f"{name} standing": (near - others.mean()) / others.std(),
            f"{name} rivals": np.sort(others[is_rival])[-3:].mean(),
            f"{name} gist": unit(weights[part] @ meaning.words[part]) @ prompt.gist,
            f"{name} recall": likeness[:, part].max(axis=1) @ prompt.weights,
            f"{name} shared": math.log1p(shared[part].sum()),
        }
    each = usual.answers(meaning.pieces) @ asked
    cues |= {"best piece": each.max(), "median piece": np.median(each), "worst piece": each.min()}
    cues |= _thread_cues(meaning.pieces - usual.answers.mean, meaning.words * weights[:, None])
    cues |= zip(QUESTION_TRAITS, usual.of_question @ asked, strict=True)
    cues |= zip(ANSWER_TRAITS, usual.of_answer @ said["whole"], strict=True)
    cues |= {
        f"rest {name}": value
        for name, value in zip(ANSWER_TRAITS, usual.of_answer @ said["rest"], strict=True)
    }
    cues |= manners(words[cut:])
    cues |= {
        "cosine": response.whole @ prompt.whole,
        "named": prompt.weights @ [each in stems for each in given],
        "rarest": max(map(rarity, prompt.subject)),
        "rarity": weights.sum() / len(response.subject),
        "length": math.log(min(max(count, 20), 300) / _USUAL_WORDS),
        "prompt length": math.log(min(len(prompt.subject), 12)),
        "open": is_open(prompt.words),
        "retell": _asks_to_retell(task),
    }
    cues |= {f"{a}, {b}": cues[a] * cues[b] for a, b in _PAIRS}
    return {name: float(value) for name, value in cues.items()}


def manners(words: Sequence[str]) -> dict[str, float]:
    return {
        name: math.sqrt(sum(word in marks for word in words) / len(words))
        for name, marks in _MANNERS.items()
    }


def is_open(prompt: Sequence[str]) -> bool:
    return bool(_OPEN.search(" ".join(prompt)))


def _asks_to_retell(task: Task) -> bool:
    """Key points alone do not show it, since a personal question may have them too."""
    return bool((task.key_points or task.passage) and _SOURCE.search(task.prompt or ""))


def _thread_cues(pieces: Vectors, weighted: Vectors) -> dict[str, float]:
    """How like what came before it the rest of the response is, at several places."""

    def link(vectors: Vectors, cut: int) -> float:
        return float(unit(vectors[:cut].sum(axis=0)) @ unit(vectors[cut:].sum(axis=0)))

    cues = {f"link at {cut}": link(weighted, int(cut * len(weighted))) for cut in _CUTS}
    links = [link(pieces, cut) for cut in range(1, len(pieces))]
    likeness = unit(pieces) @ unit(pieces).T
    return cues | {
        "one piece": not links,
        "first link": links[0] if links else 0.0,
        "weakest link": min(links, default=0.0),
        "cohesion": float(likeness[np.triu_indices(len(pieces), 1)].mean()) if links else 0.0,
        "steps": float(likeness.diagonal(1).mean()) if links else 0.0,
    }


@cache
def _background() -> Background:
    arrays = stored.load_arrays("relevance")
    spaces = [Space(arrays.pop(f"{n} mean"), arrays.pop(f"{n} change")) for n in SPACES]
    return Background(spaces[0], spaces[1], **arrays)
