"""Unclear words, word stress, and the words of a text that were misread or left out."""

from collections.abc import Iterator

from oracy.core.analysis import Outcome
from oracy.core.findings import FindingKind
from oracy.feedback.advice.tip import (
    Answers,
    Place,
    Tip,
    counted,
    distinct,
    listed,
    mean_feature,
    per_word,
    quoted,
    ramp,
    word_count,
)
from oracy.feedback.answer import Answer
from oracy.feedback.sounds import was_attempted
from oracy.feedback.spelling import heard_instead, is_withheld
from oracy.language.lexicon.pronouncing import is_listed
from oracy.language.lexicon.word_classes import is_content

CLEAR_WORD = 8.0


def unclear_words(answers: Answers) -> Tip | None:
    rating = mean_feature(answers, "pronunciation")
    weak = sorted(
        (Place(each, at) for each in answers for at in _weak(each)),
        key=lambda place: place.answer.words[place.at].score or 0,
    )
    if rating is None or not weak:
        return None
    flagged = [place for place in weak if place.answer.words[place.at].flagged]
    words = distinct(flagged or weak)
    how = "hard to understand" if flagged else "less clear than your other words"
    subject, each = ("were", "each word") if words[1:] else ("was", "it")
    return Tip(
        "Say some words more clearly",
        f"{quoted(words)} {subject} {how}. Listen to {each}, say it slowly, and then say it in "
        "a sentence.",
        max(ramp(rating, 8.0, 4.5), 0.8 * ramp(per_word(len(flagged), answers), 0.02, 0.2)),
        words,
    )


def _weak(answer: Answer) -> Iterator[int]:
    """A word that was misheard, or that no dictionary has, is none to practise."""
    for at in answer.meant:
        word = answer.words[at]
        if (
            (word.flagged or (word.score is not None and word.score < CLEAR_WORD))
            and answer.is_sure(at)
            and (answer.scripted or is_content(word.text))
            and not is_withheld(word)
            and is_listed(word.text)
            and was_attempted(word)
        ):
            yield at


def stress(answers: Answers) -> Tip | None:
    found = [(each, one) for each in answers for one in each.findings(FindingKind.STRESS)]
    if not found:
        return None
    found.sort(key=lambda pair: -pair[1].confidence)
    pairs = list(dict.fromkeys(f"Say “{one.suggestion}”, not “{one.said}”." for _, one in found))
    return Tip(
        "Stress the right part of the word",
        f"{' '.join(pairs[:2])} Make the part in capitals longer, louder and higher.",
        0.6 * ramp(per_word(len(found), answers), 0.008, 0.05),
        distinct((Place(each, one.word_start) for each, one in found), 2),
    )


def omissions(answers: Answers) -> Tip | None:
    # A recording that broke off has no `completeness`.
    whole = [each for each in answers if each.result.features.get("completeness") is not None]
    missed = [
        Place(each, at)
        for each in whole
        for at, word in enumerate(each.words)
        if word.outcome == Outcome.OMITTED
    ]
    if not missed:
        return None
    unread = {each: len(each.words) - 1 - each.meant[-1] for each in whole if each.meant}
    answer = max(unread, key=unread.__getitem__, default=None)
    if answer and unread[answer] > max(2, len(missed) / 2):
        last = answer.meant[-1]
        advice = (
            f"You stopped after {answer.quote(answer.around(last, last + 1, 2, 0))}, with "
            f"{counted(unread[answer], 'word')} left. Go on to the end, even if a word is hard."
        )
    else:
        advice = (
            f"We did not hear {quoted(distinct(missed))}. Take the sentence in groups of three or "
            "four words, and say every word of each group."
        )
    # A word that is left out costs four times what a misread one does.
    share = len(missed) / (word_count(whole) + len(missed))
    return Tip("Say every word", advice, 1.5 * ramp(share, 0.008, 0.15))


def misreadings(answers: Answers) -> Tip | None:
    found = [
        Place(each, at) for each in answers for at, word in enumerate(each.words) if word.heard
    ]
    if not found:
        return None
    words = distinct(found)
    pairs = listed(f"{heard_instead(each.words[at])} for {each.quote([at])}" for each, at in words)
    return Tip(
        "Say the words of the text",
        f"We heard {pairs}. Listen to the right word, and then say it in its sentence.",
        ramp(per_word(len(found), answers), 0.01, 0.12),
        words,
    )
