"""What a person should know about a response before trusting its score."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import groupby
from statistics import fmean

from oracy.core.analysis import FRAME_SECONDS, Analysis, Disfluency
from oracy.language.lexicon.tokens import split_words
from oracy.language.lexicon.word_classes import content_stems
from oracy.language.meaning import overlap
from oracy.language.meaning.alerts import FEWEST_WORDS, find_alerts
from oracy.language.meaning.content_vectors import ContentVectors
from oracy.language.syntax.connectedness import connectedness
from oracy.language.syntax.text import Text
from oracy.measures import content as content_features
from oracy.measures.declaration import Feature
from oracy.measures.fluency import time_used
from oracy.measures.message import message
from oracy.measures.sample import Sample
from oracy.speech.voices.answerer import only_asks, reads_out

BRIEF_WORDS = 25
BRIEF_TIME = 0.3
LONG_WORDS = 1000
# Fewer words than this say too little to doubt the speaker on.
FEWEST_TO_JUDGE = 15
# A score is held down from a half. It takes more than that doubt to say that an answer is at fault.
ACCUSED = 0.2
SURELY_OFF_TOPIC = 0.005
SURE_FROM_WORDS = 60
# A codec pads the end by up to this long. Speech there is within so many dB of its usual level.
LAST_SECONDS, STILL_LOUD = 0.08, 20.0


@dataclass(frozen=True)
class Advisory:
    name: str
    fatal: bool
    """The response gets no score. Some advisories are fatal only in an extreme case."""
    message: str
    for_learner: bool = True


ADVISORIES = {
    each.name: each
    for each in (
        Advisory(
            "repetitive",
            False,
            "Much of the answer says the same words again. Add a new reason or an example instead.",
        ),
        Advisory(
            "restates-prompt",
            False,
            "Much of the answer repeats the question or the passage. Answer in your own words.",
        ),
        Advisory(
            "no-answer",
            False,
            "We heard only what sounds like questions or instructions. If they are not your own "
            "words, check that the microphone picks up your voice.",
        ),
        Advisory(
            "disconnected",
            True,
            "The words that we heard do not form sentences. Answer in connected speech, not with "
            "a list of words.",
        ),
        Advisory(
            "off-topic",
            False,
            "Much of the answer seems to be about something else. Keep to the question, and say "
            "how each part answers it.",
        ),
        Advisory(
            "template",
            False,
            "Much of the answer is stock phrases that would fit any question. Give your own "
            "reasons, details and examples.",
        ),
        Advisory(
            "nonsense",
            False,
            "The words that we heard form sentences, but much of it does not seem to make sense. "
            "Say what you mean in words that you know well.",
        ),
        Advisory(
            "missing-key-concepts",
            False,
            "The answer leaves out most of the main points that the task asked for.",
        ),
        Advisory(
            "unlike-others",
            False,
            "The answer is unlike the rated answers to this question, so its score is less sure.",
        ),
        Advisory(
            "too-brief",
            False,
            "The answer is short, so its score is less sure. Use more of the time.",
        ),
        Advisory(
            "too-long",
            False,
            "The answer is much longer than the task is meant to be, so its score is less sure.",
        ),
        Advisory(
            "cut-short",
            False,
            "The recording stops while you are still speaking, so the end may be missing. Finish "
            "your last sentence a moment before the recording ends.",
        ),
        Advisory(
            "several-voices",
            False,
            "More than one person speaks in the recording. Only one was scored, and the others' "
            "words and time were left out.",
        ),
        Advisory(
            "duplicate",
            False,
            "Another response in the batch is the same recording, or has nearly the same words.",
            for_learner=False,
        ),
        Advisory(
            "alert",
            False,
            "The answer may speak of self-harm, abuse or a threat. Staff should listen to it.",
            for_learner=False,
        ),
    )
}


def advise(
    sample: Sample, features: Mapping[str, float | None], content: ContentVectors | None = None
) -> tuple[Advisory, ...]:
    """Every advisory that the response alone can raise. What `features` lacks is measured."""
    analysis = sample.analysis
    raised = {
        "cut-short": is_cut_short(analysis),
        "several-voices": analysis.voices > 1,
        "alert": _has_alert(sample),
    }
    extreme: dict[str, bool] = {}
    if analysis.spoken and not sample.task.scripted:
        of_words, extreme = _judge_words(sample, features, content)
        raised |= of_words
    if analysis.voice and analysis.voice not in analysis.people and analysis.turns:
        raised["no-answer"] = extreme["no-answer"] = True
    return tuple(
        replace(advisory, fatal=True) if extreme.get(name) else advisory
        for name, advisory in ADVISORIES.items()
        if raised.get(name)
    )


def _judge_words(
    sample: Sample, features: Mapping[str, float | None], content: ContentVectors | None
) -> tuple[dict[str, bool], dict[str, bool]]:
    """Which advisories a spontaneous answer's words raise, and which are then fatal."""

    def value(feature: Feature, absent: float) -> float:
        found = features[feature.name] if feature.name in features else feature(sample)
        return absent if found is None else found

    text = message(sample)
    spoken = [word.text for word in sample.analysis.spoken]
    enough = len(text) >= FEWEST_TO_JUDGE
    repeated = value(content_features.repetitiveness, 0.0)
    copied = value(content_features.prompt_copying, 0.0)
    on_topic = value(content_features.on_topic, 1.0)
    # Drift costs points. Only an answer that never touches the question gets none.
    relevance = max(on_topic, value(content_features.relevance, 1.0))
    disconnected = len(text) >= 20 and connectedness(text) < 0.02
    # Half a word a second is slow for a beginner.
    fewest = min(BRIEF_WORDS, sample.task.expected_seconds / 2)

    raised = {
        "repetitive": len(spoken) >= FEWEST_TO_JUDGE and repeated >= 0.45,
        "restates-prompt": copied >= 0.6,
        "no-answer": len(sample.analysis.people) == 1 and only_asks(spoken),
        "disconnected": disconnected,
        "off-topic": on_topic < ACCUSED,
        "template": value(content_features.originality, 1.0) < 0.5,
        "nonsense": value(content_features.sense, 1.0) < ACCUSED and not disconnected,
        "missing-key-concepts": value(content_features.key_points, 1.0) < 0.4,
        "unlike-others": enough and content is not None and content.is_unlike(text.words),
        "too-brief": len(text) < fewest or value(time_used, 1.0) < BRIEF_TIME,
        "too-long": len(text) > LONG_WORDS or _overran(sample),
    }
    extreme = {
        # A beginner reuses a short frame, such as `there is a`, but not whole sentences.
        "repetitive": repeated >= 0.6 and fmean(overlap.repeated(spoken, size=6)) >= 0.4,
        "restates-prompt": copied >= 0.8 and not _adds_an_idea(sample),
        "no-answer": reads_out(spoken, sample.task.prompt or ""),
        "off-topic": relevance < SURELY_OFF_TOPIC and len(text) >= SURE_FROM_WORDS,
    }
    return raised, extreme


def _has_alert(sample: Sample) -> bool:
    analysis = sample.analysis
    if sample.task.scripted:
        own = _alert_beside(sample.task.text or "", split_words(analysis.recognized))
    else:
        own = bool(find_alerts(message(sample)))
    # What was taken out as a repair may be the very words that matter.
    runs = groupby(analysis.spoken, lambda word: word.disfluency is Disfluency.REPAIR)
    apart = [tuple(words) for is_repair, words in runs if is_repair and not sample.task.scripted]
    apart += [turn.words for turn in analysis.others]
    return own or any(find_alerts(Text(word.text for word in words)) for words in apart)


def _alert_beside(text: str, said: list[str]) -> bool:
    """The words of a text are not the speaker's, but whatever was said in its place is."""
    new = set(said) - set(split_words(text))
    # A word or two that differ are misread or misheard, and need no network.
    if len(new) < min(FEWEST_WORDS, len(said) / 2):
        return False
    copied = overlap.copied(said, [text])
    return any(fmean(copied[span]) < 0.5 for span in find_alerts(Text(said)))


def is_cut_short(analysis: Analysis) -> bool:
    """Speech is heard up to the end of the recording, and has not died away there."""
    sound = analysis.sound
    if not sound or not sound.power or not analysis.tokens:
        return False
    if analysis.turns and analysis.turns[-1].voice != analysis.voice:
        return False
    end = max([analysis.tokens[-1].end, *(span.end for span in analysis.fragments)])
    last = sound.power[-round(LAST_SECONDS / FRAME_SECONDS) :]
    return analysis.duration - end <= LAST_SECONDS and max(last) > sound.level - STILL_LOUD


def _adds_an_idea(sample: Sample) -> bool:
    """`My favourite season of the year is winter` is mostly the prompt's, and still an answer."""
    given = split_words(f"{sample.task.prompt or ''} {sample.task.passage or ''}")
    words = message(sample).words
    own = set(content_stems(words)) - set(content_stems(given))
    # In a long reading, a few words that are not in the text are only misheard.
    return len(own) > len(words) // 15


def _overran(sample: Sample) -> bool:
    limit = sample.task.time_limit
    return limit is not None and sample.analysis.response_seconds > 1.5 * limit
