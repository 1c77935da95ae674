"""A run of words, with what several measures need to know about them worked out once."""

import math
from collections.abc import Iterable
from functools import cached_property

from oracy.language.encoder.network import Encoded, encode
from oracy.language.lexicon import trigram
from oracy.language.lexicon.word_classes import is_content
from oracy.language.syntax.tagger import TaggedWord, tag

WINDOW = 100


class Text:
    def __init__(self, words: Iterable[str]) -> None:
        self.words = tuple(words)
        self._whole: tuple[Text, slice] | None = None

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def tokens(self) -> list[TaggedWord]:
        return tag(self.words)

    @cached_property
    def tags(self) -> list[str]:
        """One for each word; a contraction has its parts' tags joined, as in `PRP+VBZ`."""
        parts: list[list[str]] = [[] for _ in self.words]
        for token in self.tokens:
            parts[token.word].append(token.tag)
        return ["+".join(each) for each in parts]

    @cached_property
    def encoded(self) -> Encoded:
        if self._whole is None:
            return encode(self.words)
        whole, words = self._whole
        return whole.encoded[words]

    @cached_property
    def log_probabilities(self) -> list[float]:
        return trigram.log_probabilities(self.words)

    @cached_property
    def gains(self) -> list[float]:
        """Nats by which the two words before it make each word likelier than it is alone."""
        pairs = zip(self.words, self.log_probabilities, strict=True)
        return [in_context - trigram.log_frequency(word) for word, in_context in pairs]

    @cached_property
    def content(self) -> list[str]:
        """Content words that are English: a misheard or foreign word is no rare word."""
        return [word for word in self.words if is_content(word) and trigram.is_known(word)]

    @cached_property
    def windows(self) -> list["Text"]:
        """The fewest evenly spaced runs of 100 words that cover it; a shorter text is its own."""
        spare = len(self) - WINDOW
        if spare <= 0:
            return [self]
        steps = math.ceil(spare / WINDOW)
        starts = (round(step * spare / steps) for step in range(steps + 1))
        return [self._part(start, start + WINDOW) for start in starts]

    def _part(self, start: int, end: int) -> "Text":
        part = Text(self.words[start:end])
        part._whole = self, slice(start, end)
        part.tokens = [
            token._replace(word=token.word - start)
            for token in self.tokens
            if start <= token.word < end
        ]
        return part
