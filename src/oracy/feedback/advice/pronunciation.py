"""Unclear words, word stress, and the words of a text that were misread or left out."""

from collections.abc import Iterator
from itertools import groupby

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
from oracy.feedback.spelling import heard_instead
from oracy.language.lexicon.pronouncing import is_listed
from oracy.language.lexicon.word_classes import is_content

CLEAR_WORD, _WEAK_WORD, _NATIVE = 8.0, 7.5, 8.5
_LONGEST_QUOTE = 12


def unclear_words(answers: Answers) -> Tip | None:
    rating = mean_feature(answers, "pronunciation")
    # A clear but wrong word is flagged too, and is another tip's.
    hard = sum(w.flagged and was_attempted(w) for each in answers for w in each.analysis.spoken)
    weak = sorted(
        (Place(each, at) for each in answers for at in _weak(each)),
        key=lambda place: place.answer.words[place.at].score or 0,
    )
    if rating is None or (not weak and hard < 2):
        return None
    flagged = [place for place in weak if place.answer.words[place.at].flagged]
    if words := distinct(flagged or (weak if hard < 2 else [])):
        how = "hard to understand" if flagged else "less clear than your other words"
        verb, them = ("were", "each word") if words[1:] else ("was", "it")
        advice = f"{quoted(words)} {verb} {how}. Listen to {them}, say it slowly, "
        advice += "and then say it in a sentence."
    else:
        advice = (
            f"{hard} words were so unclear that we may have misheard them. They are red below. "
            "Listen to each, look up the word that you meant, and say it slowly."
        )
    need = max(ramp(rating, 8.6, 5.5), 0.8 * ramp(per_word(hard, answers), 0.01, 0.12))
    return Tip("Say some words more clearly", advice, need, words)


def _weak(answer: Answer) -> Iterator[int]:
    """A word that was misheard, or that no dictionary has, is none to practise."""
    for at in answer.meant:
        word = answer.words[at]
        if (
            (word.flagged or (word.score is not None and word.score < _WEAK_WORD))
            and answer.is_sure(at)
            and (answer.scripted or is_content(word.text))
            and is_listed(word.text)
            and was_attempted(word)
        ):
            yield at


def stress(answers: Answers) -> Tip | None:
    found = [(each, one) for each in answers for one in each.findings(FindingKind.STRESS)]
    if not found:
        return None
    found.sort(key=lambda pair: -pair[1].confidence)
    # Natives differ, and we err. In free speech as clear as theirs, one slip is not counted.
    free = [each for each in answers if not each.scripted]
    count = len(found) - ((mean_feature(free, "pronunciation") or 0) >= _NATIVE)
    pairs = list(dict.fromkeys(f"Say “{one.suggestion}”, not “{one.said}”." for _, one in found))
    return Tip(
        "Stress the right part of the word",
        f"{' '.join(pairs[:2])} Make the part in capitals longer, louder and higher.",
        0.6 * ramp(per_word(count, answers), 0.008, 0.05),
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
        phrases = [each.quote(run) for each in whole for run in _left_out(each)]
        advice = (
            f"We did not hear {listed(phrases)}. Take the text in groups of three or four words, "
            "and say every word of each group."
        )
    # A word that is left out costs four times what a misread one does.
    share = len(missed) / (word_count(whole) + len(missed))
    return Tip("Say every word", advice, 1.5 * ramp(share, 0.008, 0.15))


def _left_out(answer: Answer) -> Iterator[list[int]]:
    places = range(len(answer.words))
    for omitted, run in groupby(places, lambda at: answer.words[at].outcome == Outcome.OMITTED):
        if omitted:
            yield list(run)[:_LONGEST_QUOTE]


def misreadings(answers: Answers) -> Tip | None:
    found = [
        Place(each, at) for each in answers for at, word in enumerate(each.words) if word.heard
    ]
    if not found:
        return None
    words = distinct(found)
    pairs = listed(f"{heard_instead(each.words[at])} for {each.quote([at])}" for each, at in found)
    return Tip(
        "Say the words of the text",
        f"We heard {pairs}. Listen to the right word, and then say it in its sentence.",
        ramp(per_word(len(found), answers), 0.015, 0.12),
        words,
    )
