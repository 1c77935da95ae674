"""Topic development: whether a response answers the task, and how far it takes its ideas."""

from collections import Counter
from functools import partial
from statistics import fmean

import numpy as np

from oracy.core.task import USUAL_SECONDS
from oracy.language.lexicon.word_classes import content_stems, is_content
from oracy.language.meaning import nonsense, overlap, polarity, stock, topic
from oracy.language.meaning.discourse import marker_kinds
from oracy.language.meaning.relevance import Relevance, judge_relevance
from oracy.language.syntax.connectedness import connectedness
from oracy.measures.declaration import Better, Needs, Trait, feature
from oracy.measures.message import message, message_words
from oracy.measures.sample import Sample

# What a well-developed answer reaches in 45 seconds. More than that is only longer.
FULL_DEVELOPMENT = 40
FULL_SPECIFICITY = 25
# A longer answer comes back to its words, so its ideas grow more slowly than its time.
GROWTH = 0.75
# Between these, doubt goes from none to full: the number of words, and the recogniser's mean
# confidence in the content words. What it makes of a weak speaker is nonsense, and off the topic.
ENOUGH_WORDS = (10, 20)
HEARD_CLEARLY = (0.65, 0.82)
# A few wrong words look like mild nonsense, so it takes more evidence where there may be some.
# Nonsense itself makes the recogniser unsure of content words, so this is its confidence in all.
HEARD_EXACTLY, MISHEARD_LOG_ODDS = (0.8, 0.88), 1.2
# One reversal may be our own mistake, so it never counts as half of the points.
FEWEST_POINTS = 3

content = partial(feature, Trait.CONTENT, needs=Needs.WORDS, better=Better.HIGHER, source="ours")
fitted = partial(
    content, unit="probability", source="fitted on NICT JLE and on model-written answers"
)


@fitted()
def relevance(sample: Sample) -> float | None:
    """Answering the question: the probability that the response is an answer to this prompt and
    not to another."""
    found = sample.derived(_relevance)
    return found.answers if found else None


@fitted()
def on_topic(sample: Sample) -> float | None:
    """Keeping to the question: the probability that the response answers the prompt and does not
    leave it for another subject. Few or badly heard words get the benefit of the doubt."""
    found = sample.derived(_relevance)
    return _if_evident(found.on_topic, _enough(sample) * _heard(sample)) if found else None


@fitted()
def sense(sample: Sample) -> float:
    """Making sense: the probability that the words mean something together. Few or badly heard
    words get the benefit of the doubt."""
    response = sample.derived(_response)
    if not response:
        return 1.0
    confidence = fmean(word.confidence for word in message_words(sample))
    doubt = float(np.interp(confidence, HEARD_EXACTLY, (MISHEARD_LOG_ODDS, 0)))
    found = nonsense.sense(message(sample), response, doubt)
    return _if_evident(found, _enough(sample) * _heard(sample))


@fitted()
def originality(sample: Sample) -> float:
    """Your own words: the probability that the response is no memorised template, made of stock
    phrases that would fit any question."""
    response = sample.derived(_response)
    if not response:
        return 1.0
    # Mishearing makes nonsense, but no stock phrases.
    return _if_evident(stock.originality(response, sample.task), _enough(sample))


@content(unit="0 to 1")
def specificity(sample: Sample) -> float:
    """Being specific: distinct content words that are neither the task's nor in stock phrases,
    rarer ones counting more, against a full answer in the time allowed and at most 1, times the
    probability that the words are connected speech."""
    response = sample.derived(_response)
    if not response:
        return 0.0
    ideas = stock.own_ideas(response, sample.task, stock.stock_words(response))
    full = FULL_SPECIFICITY * (sample.task.expected_seconds / USUAL_SECONDS) ** GROWTH
    return min(1.0, float(ideas / full)) * sample.derived(_connectedness)


@content(unit="cosine", source="all-MiniLM-L6-v2")
def prompt_similarity(sample: Sample) -> float | None:
    """Closeness to the question: the cosine between the sentence embeddings of the response and
    the prompt."""
    pair = _with_prompt(sample)
    return topic.similarity(*pair) if pair else None


@content(unit="cosine", source="all-MiniLM-L6-v2")
def coherence(sample: Sample) -> float | None:
    """Keeping to a thread: the mean cosine between the embeddings of neighbouring pieces of at
    most 30 words."""
    response = sample.derived(_response)
    return topic.coherence(response) if response else None


@content(unit="count")
def discourse_markers(sample: Sample) -> float:
    """Linking ideas: how many of eight kinds of link (order, reason, result, contrast, addition,
    example, view, summary) are used in 100 words."""
    return fmean(len(marker_kinds(window.words)) for window in message(sample).windows)


@content(unit="share")
def key_points(sample: Sample) -> float | None:
    """Key points: the mean, over the task's key points, of how fully each is made, from 0 to 1.
    One that is denied, or given its opposite, has 0. Swapped roles are not noticed."""
    coverage = sample.derived(key_point_coverage)
    return fmean(coverage.values()) if coverage else None


@content(unit="0 to 1")
def faithfulness(sample: Sample) -> float | None:
    """Getting the points right: 1 − the key points that are denied or given their opposite / their
    number, or 3 if that is more."""
    points = sample.derived(_key_points)
    wrong = sum(made is None for made in points.values())
    return 1 - wrong / max(len(points), FEWEST_POINTS) if points else None


@content(unit="0 to 1")
def development(sample: Sample) -> float:
    """Developing ideas: distinct content words that are not copied from the prompt, over 40 and at
    most 1, times the probability that the words are connected speech."""
    text = message(sample)
    taken = overlap.copied(text.words, [sample.task.prompt or ""])
    own = (word for word, copy in zip(text.words, taken, strict=True) if not copy)
    return min(1.0, len(set(content_stems(own))) / FULL_DEVELOPMENT) * sample.derived(
        _connectedness
    )


@content(unit="share", better=Better.LOWER, source="Breyer et al. 2014, Table 1")
def repetitiveness(sample: Sample) -> float:
    """Saying it again: the share of words that are in a run of three that was said before, with
    repetitions left in."""
    return fmean(overlap.repeated([word.text for word in sample.analysis.spoken]))


@content(unit="share", better=Better.LOWER, source="Breyer et al. 2014, Table 1")
def prompt_copying(sample: Sample) -> float | None:
    """Copying the task: the share of words that are in a run of three from its prompt or
    passage."""
    given = [each for each in (sample.task.prompt, sample.task.passage) if each]
    return fmean(overlap.copied(message(sample).words, given)) if given else None


def key_point_coverage(sample: Sample) -> dict[str, float]:
    """How fully each key point is made, from 0 to 1."""
    return {each: made or 0.0 for each, made in sample.derived(_key_points).items()}


def _key_points(sample: Sample) -> dict[str, float | None]:
    """None for one that is stated the wrong way round."""
    points = {each: point for each in sample.task.key_points if (point := topic.read_point(each))}
    response = sample.derived(_response) if points else None
    if not response:
        return dict.fromkeys(points, 0.0)
    counts = Counter(each for p in points.values() for each in set(content_stems(p.words)))
    common = stock.given_stems(sample.task) | {each for each, n in counts.items() if n > 1}
    return {
        each: None if polarity.contradicts(response, p) else topic.coverage(response, p, common)
        for each, p in points.items()
    }


def _if_evident(probability: float, evidence: float) -> float:
    return 1 - evidence * (1 - probability)


def _enough(sample: Sample) -> float:
    return float(np.interp(len(message(sample)), ENOUGH_WORDS, (0, 1)))


def _heard(sample: Sample) -> float:
    confidences = [word.confidence for word in message_words(sample) if is_content(word.text)]
    return float(np.interp(fmean(confidences or [1.0]), HEARD_CLEARLY, (0, 1)))


def _connectedness(sample: Sample) -> float:
    return connectedness(message(sample))


def _response(sample: Sample) -> topic.Statement | None:
    return topic.read(message(sample).words)


def _relevance(sample: Sample) -> Relevance | None:
    pair = _with_prompt(sample)
    return judge_relevance(*pair, sample.task) if pair else None


def _with_prompt(sample: Sample) -> tuple[topic.Statement, topic.Statement] | None:
    prompt = topic.read_task(sample.task)
    response = sample.derived(_response) if prompt else None
    return (response, prompt) if response and prompt else None
