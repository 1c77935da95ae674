"""The words that the language features read."""

from oracy.core.analysis import Word
from oracy.language.lexicon.word_classes import INTERJECTIONS
from oracy.language.syntax.text import Text
from oracy.measures.sample import Sample


def message_words(sample: Sample) -> list[Word]:
    """Without fillers, repetitions, repairs and interjections, unless that leaves nothing."""
    analysis = sample.analysis
    words = [word for word in analysis.message if word.text not in INTERJECTIONS]
    return words or list(analysis.spoken)


def message(sample: Sample) -> Text:
    return sample.derived(_text)


def _text(sample: Sample) -> Text:
    return Text(word.text for word in message_words(sample))
