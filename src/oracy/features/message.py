"""The words that the language features read."""

from oracy.analysis import Word
from oracy.features.sample import Sample
from oracy.language.text import Text
from oracy.language.word_classes import INTERJECTIONS


def message_words(sample: Sample) -> list[Word]:
    """Without fillers, repetitions, repairs and interjections, unless that leaves nothing."""
    analysis = sample.analysis
    words = [word for word in analysis.message if word.text not in INTERJECTIONS]
    return words or list(analysis.spoken)


def message(sample: Sample) -> Text:
    return sample.derived(_text)


def _text(sample: Sample) -> Text:
    return Text(word.text for word in message_words(sample))
