"""Which phones were wrong, and what was made of them, by a network fitted on altered phones."""

from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from oracy.core.analysis import VOWELS
from oracy.core.probability import softmax
from oracy.language.lexicon.dialects import NOTHING, is_native_variant
from oracy.language.lexicon.near_misses import near_miss
from oracy.language.lexicon.pronouncing import PHONES
from oracy.language.lexicon.word_classes import is_content
from oracy.speech import network
from oracy.speech.frames.posteriors import CLASSES
from oracy.speech.network import Array, Dropout, Floats, Parameters, dense, relu
from oracy.speech.rate.inputs import RaterInputs
from oracy.speech.slips.judged import Judged

MADE = (*PHONES, NOTHING)
# With more wrong than this, it was hardly an attempt at the word.
_MOST_IN_A_WORD = 2
_FEWEST_FRAMES = 3
# Of 2: raters give 1 to a heavy accent. They pass a clear wrong sound, which the network finds.
_RATED_WRONG = 1.1
# The made phone's share among all but the right one, and its own probability, for it to be named.
_NAMED_SHARE, _NAMED_CHANCE = 0.8, 0.5
# Less will do where another word was heard, and it has that phone.
_IF_MISREAD = 0.25


def sound_evidence(inputs: RaterInputs) -> Floats:
    """The learner head was taught to hear these learners' phones as the text's, so it is left out.

    So are the phones around: they would give an altered phone away, but no real error.
    """
    around = np.pad(np.log1p(-inputs.gop), 1)
    edges = np.zeros((len(inputs.kinds), 2))
    edges[inputs.words[:, 0], 0] = edges[inputs.words[:, 1] - 1, 1] = 1
    wanted = np.eye(len(CLASSES))[inputs.kinds]
    parts: list[Array] = [wanted, inputs.native, inputs.prosody, edges, around[:-2], around[2:]]
    return np.column_stack(parts).astype(np.float32)


def made_logits(parameters: Parameters, evidence: Array, drop: Dropout = network.keep_all) -> Array:
    x = relu(dense(parameters, "input", network.standardized(parameters, "evidence", evidence)))
    return dense(parameters, "made", drop(x + relu(dense(parameters, "hidden", drop(x)))))


def wrong_sounds(
    parameters: Parameters, inputs: RaterInputs, scores: Floats, words: Sequence[Judged]
) -> dict[int, tuple[str | None, float]]:
    """For the row of each phone that was surely wrong: what was made, if clear, and how sure."""
    chances = softmax(made_logits(parameters, sound_evidence(inputs)))
    chances[inputs.kinds[:, None] == np.arange(len(MADE))] = 0
    rivals, best = chances.argmax(axis=1), chances.max(axis=1)
    shares = best / (chances.sum(axis=1) + 1e-9)
    found: dict[int, tuple[str | None, float]] = {}
    for word in words:
        errors: dict[int, tuple[str | None, float]] = {}
        in_other_word = set(_differences(word)) if word.heard else set()
        for place, row in enumerate(word.rows):
            made = MADE[rivals[row]]
            is_named = shares[row] >= _NAMED_SHARE and best[row] >= _NAMED_CHANCE
            if word.heard:
                is_sure = is_named = (place, made) in in_other_word and best[row] >= _IF_MISREAD
            else:
                is_sure = scores[row] < _RATED_WRONG or best[row] >= parameters["sure_from"]
                is_sure = is_sure and _can_be_told(word, place, made, inputs)
            if is_sure and _is_error(word, place, made):
                precision = float(parameters["precision"])
                errors[row] = (made, precision * shares[row]) if is_named else (None, precision)
        found |= errors if len(errors) <= _MOST_IN_A_WORD else {}
    return found


def _can_be_told(word: Judged, place: int, made: str, inputs: RaterInputs) -> bool:
    """In quick speech the aligner squeezes right sounds to nothing, most of all inside a word."""
    if made == NOTHING:
        return place in (0, len(word.phones) - 1)
    start, stop = inputs.spans[word.rows[place]]
    return bool(stop - start >= _FEWEST_FRAMES)


def _is_error(word: Judged, place: int, made: str) -> bool:
    wanted = word.phones[place].rstrip("012")
    # A vowel for a consonant, or the other way, is a fault of the alignment.
    if made == wanted or (made and (made in VOWELS) != (wanted in VOWELS)):
        return False
    return not is_native_variant(word.text, word.phones, place, made, word.after)


def _differences(word: Judged) -> Iterator[tuple[int, str]]:
    """(place, made) by the word that was heard. `she` for `he` is a slip of the eye."""
    heard = word.heard or ""
    if (is_content(word.text) or is_content(heard)) and (said := near_miss(word.phones, heard)):
        wanted = [phone.rstrip("012") for phone in word.phones]
        for edit in Levenshtein.editops(wanted, said):
            if edit.tag != "insert":
                made = said[edit.dest_pos] if edit.tag == "replace" else NOTHING
                yield edit.src_pos, made
