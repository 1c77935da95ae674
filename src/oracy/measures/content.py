"""Topic development: whether a response answers the task, and how far it takes its ideas."""

from functools import partial
from statistics import fmean

from oracy.language.lexicon.word_classes import content_stems
from oracy.language.meaning import overlap, topic
from oracy.language.meaning.discourse import marker_kinds
from oracy.language.syntax.connectedness import connectedness
from oracy.measures.declaration import Better, Needs, Trait, feature
from oracy.measures.message import message
from oracy.measures.sample import Sample

# What a well-developed answer reaches in 45 seconds. More than that is only longer.
FULL_DEVELOPMENT = 40

content = partial(feature, Trait.CONTENT, needs=Needs.WORDS, better=Better.HIGHER, source="ours")


@content(unit="probability", source="fitted on the NICT JLE interviews")
def relevance(sample: Sample) -> float | None:
    """Answering the question: the probability that the response is an answer to this prompt and
    not to another."""
    pair = _with_prompt(sample)
    return topic.relevance(*pair) if pair else None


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
    """Key points: the mean, over the task's key points, of how fully each is made, from 0 to 1."""
    coverage = sample.derived(key_point_coverage)
    return fmean(coverage.values()) if coverage else None


@content(unit="0 to 1")
def development(sample: Sample) -> float:
    """Developing ideas: distinct content words that are not copied from the prompt, over 40 and at
    most 1, times the probability that the words are connected speech."""
    text = message(sample)
    taken = overlap.copied(text.words, [sample.task.prompt or ""])
    own = (word for word, copy in zip(text.words, taken, strict=True) if not copy)
    return min(1.0, len(set(content_stems(own))) / FULL_DEVELOPMENT) * connectedness(text)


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
    points = {each: point for each in sample.task.key_points if (point := topic.read_point(each))}
    response = sample.derived(_response) if points else None
    return {
        each: topic.coverage(response, point) if response else 0.0 for each, point in points.items()
    }


def _response(sample: Sample) -> topic.Statement | None:
    return topic.read(message(sample).words)


def _with_prompt(sample: Sample) -> tuple[topic.Statement, topic.Statement] | None:
    task = sample.task
    if not task.prompt or task.scripted:
        return None
    # An integrated task's prompt may only point at its sources, which then say the subject.
    prompt = topic.read_prompt(" ".join([task.prompt, *(task.key_points or [task.passage or ""])]))
    response = sample.derived(_response) if prompt else None
    return (response, prompt) if response and prompt else None
