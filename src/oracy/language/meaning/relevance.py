"""Whether a response answers its question, and keeps to it."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from oracy.core.task import Task
from oracy.language import stored
from oracy.language.lexicon.word_classes import is_content, stem, word_set
from oracy.language.meaning.embedding import Vectors, unit
from oracy.language.meaning.topic import Statement, rarity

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
# Our answers to open prompts cover fewer subjects than people's will.
_OPEN_LOG_ODDS = 1.6
# The benefit of the doubt, in log odds, for a plain answer and for a story or a role play.
_BENEFIT = (0.55, 1.3)
# Each genre's cue in a plain answer, and in a typical one of that genre.
_INDIRECT = {"story": (0.1, 0.45), "role-play": (0.03, 0.18)}
GENRES = ("story", "role-play", "picture")
_PARTS = {
    "whole": (0.0, 1.0),
    "opening": (0.0, 0.25),
    "rest": (0.3, 1.0),
    "middle": (0.3, 0.75),
    "end": (0.6, 1.0),
    "close": (0.8, 1.0),
}
_USUAL_WORDS = 80
_GROWING = ("rest expected", "end expected", "median piece", "weakest link", "cohesion")
# These are lower in any story, so the fit learns what they mean in one.
_IN_A_STORY = (
    *(f"whole {cue}" for cue in ("asked", "expected", "gist", "recall", "nearest", "shared")),
    "best piece",
    "close asked",
)
_CUTS = (0.15, 0.3, 0.5)
# A story, and one side of a conversation, may be to the point with few of the prompt's words.
_MANNERS = {
    "past": word_set("was were had did didn't said told went came got took wasn't couldn't"),
    "personal": word_set("i my me we our us i'm i've i'd"),
    "addressed": word_set("you your please thank yes sorry"),
}


@dataclass(frozen=True)
class Background:
    """What questions and answers are like in general."""

    reference: Vectors
    """Some sixty ordinary questions."""
    question: Vectors
    answer: Vectors
    """The mean question and the mean answer."""
    encode: Vectors
    decode: Vectors
    """Their product maps a question to the answer that it tends to get, both less their means."""
    genres: Vectors
    """For each of `GENRES`, the direction in which it differs from a plain answer."""


@dataclass(frozen=True)
class Relevance:
    answers: float
    """The probability that it is an answer to this prompt and not to another."""
    on_topic: float
    """The probability that it is, and does not then leave the question for another subject."""


def judge_relevance(response: Statement, prompt: Statement, task: Task) -> Relevance:
    cues = relevance_cues(response, prompt, task, _background())
    return weigh(cues, *map(stored.CueWeights.load, ("relevance", "drift")))


def weigh(
    cues: Mapping[str, float], answers: stored.CueWeights, drift: stored.CueWeights
) -> Relevance:
    open_odds = _OPEN_LOG_ODDS * cues["open"]
    benefit = max(np.interp(cues[genre], limits, _BENEFIT) for genre, limits in _INDIRECT.items())
    to_the_point = answers.probability(cues, open_odds + float(benefit))
    # A speaker who chose the subject may still leave it.
    stays = drift.probability(cues, open_odds / 2)
    return Relevance(answers.probability(cues, open_odds), min(to_the_point, stays))


def relevance_cues(
    response: Statement, prompt: Statement, task: Task, usual: Background
) -> dict[str, float]:
    words, meaning = response.words, response.meaning
    count = len(words)
    weights = np.array([rarity(w) if is_content(w) else 0 for w in words], dtype=np.float32)
    weighted = meaning.words * weights[:, None]
    pieces = meaning.pieces - usual.answer
    piece_of = ((np.arange(count) + 0.5) * len(pieces) // count).astype(int)
    asked = unit(prompt.question - usual.question)
    expected = unit((prompt.question - usual.question) @ usual.encode @ usual.decode)
    likeness = prompt.vectors @ meaning.words.T * (weights > 0)
    stems = set(map(stem, prompt.subject))
    shared = np.array([stem(word) in stems for word in words])

    cues: dict[str, Any] = {}
    for name, (start, end) in _PARTS.items():
        part = slice(int(start * count), max(int(start * count) + 1, int(end * count)))
        said = unit(pieces[piece_of[part]].sum(axis=0))
        cues[f"{name} asked"], cues[f"{name} expected"] = said @ asked, said @ expected
        cues[f"{name} gist"] = unit(weighted[part].sum(axis=0)) @ prompt.gist
        cues[f"{name} recall"] = likeness[:, part].max(axis=1) @ prompt.weights
        if name in ("whole", "rest"):
            cues[f"{name} rivals"] = np.sort(usual.reference @ said)[-3:].mean()
            cues[f"{name} shared"] = math.log1p(shared[part].sum())
            cues[f"{name} nearest"] = np.sort(likeness[:, part].max(axis=0))[-5:].mean()
    each = unit(pieces) @ expected
    cues |= {"best piece": each.max(), "median piece": np.median(each), "worst piece": each.min()}
    cues |= _thread_cues(pieces, weighted)
    rest = words[int(_PARTS["rest"][0] * count) :]
    for name, marks in _MANNERS.items():
        cues[name] = math.sqrt(sum(word in marks for word in rest) / len(rest))
    cues |= dict(zip(GENRES, usual.genres @ meaning.whole, strict=True))
    cues |= {
        "rarity": weights.sum() / len(response.subject),
        "length": math.log(min(count, 200)),
        "prompt length": math.log(min(len(prompt.subject), 12)),
        "open": bool(_OPEN.search(" ".join(prompt.words))),
    }
    story = np.interp(cues["story"], _INDIRECT["story"], (0, 1))
    cues |= {f"story {name}": story * cues[name] for name in _IN_A_STORY}
    # Where a source is to be retold, one's own experience is no answer.
    cues["retell"] = retell = _asks_to_retell(task)
    cues |= {f"retell {name}": retell * cues[name] for name in ("story", "role-play", "personal")}
    # The more words there are, the more it means that they are unlike the prompt or each other.
    extent = max(0.0, math.log(min(count, 300) / _USUAL_WORDS))
    cues |= {f"long {name}": extent * cues[name] for name in _GROWING} | {"long": extent}
    return {name: float(value) for name, value in cues.items()}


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
    return Background(**stored.load_arrays("relevance"))
