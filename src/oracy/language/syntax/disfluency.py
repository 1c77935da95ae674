"""Words that a speaker said again or replaced, found from the words alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from oracy.core.analysis import Disfluency, Kind, Outcome, Word
from oracy.language.lexicon import trigram
from oracy.language.lexicon.word_classes import (
    AUXILIARIES,
    CONNECTIVES,
    DETERMINERS,
    PREPOSITIONS,
    PRONOUNS,
    is_content,
    word_set,
)
from oracy.language.stored import CueWeights, present

LONGEST_REPETITION = 8
LONGEST_REPAIR = 5
# Taking away a word that was meant costs more than leaving one that was not.
_SURE = 0.65
# English doubles these on purpose.
_DOUBLED = word_set("very really had bye no far")
_CLASSES = {
    word: name
    for name, words in {
        "joining": CONNECTIVES,
        "determiner": DETERMINERS,
        "preposition": PREPOSITIONS,
        "auxiliary": AUXILIARIES,
        "pronoun": PRONOUNS,
    }.items()
    for word in words
}


def mark_disfluencies(words: Sequence[Word]) -> tuple[Word, ...]:
    """The same words, with each abandoned stretch marked. Marks that are already set stay."""
    marked = mark_repetitions(words)
    model = CueWeights.load("repairs")
    for span, cues in list(repair_candidates(marked)):
        if model.probability(cues) >= _SURE:
            _mark(marked, span, Disfluency.REPAIR)
    # Taking out a repair can bring two copies together.
    return tuple(mark_repetitions(marked))


def mark_repetitions(words: Sequence[Word]) -> list[Word]:
    """Mark the earlier of two copies of a stretch, whose last word may be broken off."""
    marked = list(words)
    live = _live(words)
    texts = [words[i].text for i in live]
    # From the end, so that each copy is compared with what is kept of the words after it.
    onset = len(live) - 1
    while onset > 0:
        for size in range(min(LONGEST_REPETITION, onset), 0, -1):
            if _is_copy(texts[onset - size : onset], texts[onset : onset + size]):
                _mark(marked, live[onset - size : onset], Disfluency.REPETITION)
                del texts[onset - size : onset], live[onset - size : onset]
                onset -= size
                break
        else:
            onset -= 1
    return marked


def repair_candidates(words: Sequence[Word]) -> Iterator[tuple[list[int], dict[str, float]]]:
    """Each stretch that the words after it resemble, with the cues that it was abandoned."""
    live = _live(words)
    texts = [words[i].text for i in live]
    hesitated = [False, *(words[i + 1].kind == Kind.FILLER for i, _ in pairwise(live))]
    repeated = [False, *(bool(words[i - 1].disfluency) for i in live[1:])]
    for onset in range(1, len(live)):
        for start in range(max(0, onset - LONGEST_REPAIR), onset):
            old, new = texts[start:onset], texts[onset : onset + onset - start + 2]
            if old == new[: len(old)]:
                continue  # An exact copy that is still here is doubled on purpose.
            if old[0] in new[:3] or new[0] in old or _likeness(old[0], new[0]) != "unlike":
                cues = _repair_cues(texts, start, onset)
                cues["filler"] = hesitated[onset]
                cues["filler inside"] = any(hesitated[start + 1 : onset])
                cues["filler after"] = any(hesitated[onset + 1 : onset + 2])
                cues["repetition"] = repeated[onset]
                yield live[start:onset], cues


def _repair_cues(texts: Sequence[str], start: int, onset: int) -> dict[str, float]:
    size = onset - start
    old, new = texts[start:onset], texts[onset : onset + size + 2]
    likeness = [_likeness(a, b) for a, b in zip(old, new, strict=False)]
    first, last, resumed = _shape(old[0]), _shape(old[-1]), _shape(new[0])
    before = _shape(texts[start - 1]) if start else "^"
    cues = present(
        [
            f"size {size} {likeness[0]}",
            f"pattern {' '.join(likeness[:3])} of {min(size, 4)}",
            f"end {likeness[-1]} {min(size, 3)}",
            f"first {first} {min(size, 2)}",
            f"last {last}",
            f"resumed {resumed} {likeness[0]}",
            f"swap {first} {resumed} {min(size, 2)}",
            f"join {last} {resumed}",
            f"before {before}",
        ]
    )
    history = texts[max(0, onset - 2) : onset]
    join = trigram.log_probability(new[0], history) - trigram.log_frequency(new[0])
    cut = trigram.fit(texts, start, onset, ()) - trigram.fit(texts, onset, onset, ())
    reused = sum(word in new for word in old) / size
    return cues | {
        "join gain": join / 3,
        "cut gain": min(max(cut, -9), 9) / 3,
        "reused": reused,
        "all reused": reused == 1,
        "last reused": old[-1] in new,
        "joined": any(word in CONNECTIVES for word in old[1:]),
        "content lost": sum(is_content(word) and word not in new for word in old),
    }


def _is_copy(old: Sequence[str], new: Sequence[str]) -> bool:
    if len(old) != len(new) or old[:-1] != new[:-1]:
        return False
    if old[-1] == new[-1]:
        return len(old) > 1 or not (old[0] in _DOUBLED or old[0][0].isdigit())
    return new[-1].startswith(old[-1]) and _is_fragment(old[-1])


def _is_fragment(word: str) -> bool:
    if len(word) == 1:
        return word.isalpha() and word not in "ai"
    return word.isalpha() and trigram.zipf(word) < (5 if len(word) == 2 else 3.5) and len(word) < 5


def _likeness(old: str, new: str) -> str:
    if old == new:
        return "same"
    if new.startswith(old):
        return "extended"
    if old.startswith(new) or old[:3] == new[:3]:
        return "related"
    if _is_fragment(old):
        return "fragment"
    kind = _CLASSES.get(old.partition("'")[0])
    return "alike" if kind and kind == _CLASSES.get(new.partition("'")[0]) else "unlike"


def _shape(word: str) -> str:
    return "FRAGMENT" if _is_fragment(word) else "WORD" if is_content(word) else word


def _live(words: Sequence[Word]) -> list[int]:
    return [
        i
        for i, word in enumerate(words)
        if word.kind == Kind.WORD and not word.disfluency and word.outcome != Outcome.OMITTED
    ]


def _mark(words: list[Word], span: Sequence[int], disfluency: Disfluency) -> None:
    for i in span:
        # A word of the text to be read was meant, however often the text has it.
        if words[i].outcome in (None, Outcome.INSERTED):
            words[i] = replace(words[i], disfluency=disfluency)
