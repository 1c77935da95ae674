"""What a speaker did well. A `need` here is how well: the more, the sooner it is said."""

from itertools import pairwise

from oracy.core.analysis import VOWELS, Outcome, Word
from oracy.core.thresholds import Thresholds
from oracy.feedback.advice.language import LINKS
from oracy.feedback.advice.pronunciation import CLEAR_WORD
from oracy.feedback.advice.tip import (
    Answers,
    Place,
    Tip,
    counted,
    distinct,
    mean_feature,
    quoted,
    ramp,
    word_count,
)
from oracy.feedback.answer import Answer
from oracy.language import lexis
from oracy.language.lexicon import trigram
from oracy.language.lexicon.tokens import split_words
from oracy.language.lexicon.word_classes import SUBJECTS, is_content

_B2, _EVERYDAY = 4, 4.5
_SUBJECTS = SUBJECTS - {"it", "you"}
_CERTAIN = 0.9
_LONGEST_QUOTE = 14


def exact_words(answers: Answers) -> Tip | None:
    found = distinct(
        (
            Place(each, at)
            for each in answers
            for asked in [split_words(f"{each.result.task.prompt} {each.result.task.passage}")]
            for at in each.meant
            if _is_advanced(each.words[at])
            and each.words[at].text not in asked
            and each.words[at].confidence >= _CERTAIN
            and _is_good(each, at)
        ),
        3,
    )
    if len(found) < 3:
        return None
    return Tip("You used advanced words", f"For example, {quoted(found)}.", 0.8)


def _is_advanced(word: Word) -> bool:
    """The lists rank everyday words such as `chips` high, since textbooks seldom have them."""
    level = max(lexis.levels_of([word.text]), default=0)
    syllables = sum(phone.phone in VOWELS for phone in word.phones)
    long = syllables >= (3 if level == _B2 else 2)
    return level >= _B2 and long and trigram.zipf(word.text) < _EVERYDAY


def joined_ideas(answers: Answers) -> Tip | None:
    for answer in answers:
        for sentence in answer.sentences:
            texts = [answer.words[at].text for at in sentence]
            links = [
                link
                for link, following in pairwise(texts[3:-3])
                if link in LINKS and following in SUBJECTS
            ]
            whole = len(sentence) <= _LONGEST_QUOTE + 4 and _stands_clear(answer, sentence)
            if links and whole and _is_good(answer, *sentence):
                said = answer.quote(sentence)
                return Tip("You joined your ideas", f"You used “{links[0]}” in {said}.", 0.7)
    return None


def smooth_run(answers: Answers) -> Tip | None:
    timed = [each for each in answers if each.analysis.timed]
    runs = [(each, _trimmed(each, run)) for each in timed for run in _runs(each)]
    answer, run = max(runs, key=lambda pair: len(pair[1]), default=(answers[0], []))
    if len(run) < 7:
        return None
    said = answer.phrase(run[:_LONGEST_QUOTE]) + " …" * (len(run) > _LONGEST_QUOTE)
    advice = f"You said “{said}” with no stop."
    return Tip("You spoke smoothly", advice, 0.2 + 0.4 * ramp(len(run), 7, 16))


def _trimmed(answer: Answer, run: list[int]) -> list[int]:
    """From where a sentence or a clause starts, to a word that can end one."""
    firsts = {sentence[0] for sentence in answer.sentences}
    starts = (n for n, at in enumerate(run) if at in firsts or answer.words[at].text in _SUBJECTS)
    ends = (n for n, at in enumerate(run, 1) if is_content(answer.words[at].text))
    return run[next(starts, len(run)) : max(ends, default=0)]


def _runs(answer: Answer) -> list[list[int]]:
    runs: list[list[int]] = []
    # A part of a faulty sentence is often faulty too, where we cannot tell.
    for sentence in (each for each in answer.sentences if answer.scripted or answer.is_sound(each)):
        runs.append([])
        for at in sentence:
            gap = answer.words[at].start - answer.words[at - 1].end
            if runs[-1] and (runs[-1][-1] != at - 1 or gap >= Thresholds.chunk):
                runs.append([])
            runs[-1] += [at] * _is_good(answer, at)
    return runs


def kept_going(answers: Answers) -> Tip | None:
    """For a speaker whose words give nothing surer to praise."""
    answer = max(answers, key=lambda each: len(each.meant))
    if not answer.scripted and (answer.result.features.get("time_used") or 0) >= 0.6:
        advice = f"You spoke for about {answer.analysis.response_seconds:.0f} seconds."
        return Tip("You kept going", advice, 0.01)
    count = sum(
        answer.is_sure(at) and not answer.words[at].flagged and not answer.words[at].heard
        for at in answer.meant
    )
    advice = f"We understood {counted(count, 'word')}."
    return Tip("You made a start", advice, 0.01) if count else None


def whole_text(answers: Answers) -> Tip | None:
    right = (Outcome.SAID, Outcome.INSERTED)
    if not all(word.outcome in right for each in answers for word in each.words):
        return None
    count = sum(word.outcome == Outcome.SAID for each in answers for word in each.words)
    if count < 3 or (mean_feature(answers, "pronunciation") or 0) < 7:
        return None
    return Tip("You said the whole text", f"We heard all {count} words, in the right order.", 0.65)


def clear_words(answers: Answers) -> Tip | None:
    clear = [
        Place(each, at)
        for each in answers
        for at in each.meant
        if (each.words[at].score or 0) >= CLEAR_WORD + 1 and _is_good(each, at)
    ]
    hard = [place for place in clear if _is_hard(*place)]
    hard.sort(key=lambda place: -len(place.answer.words[place.at].phones))
    if not (words := distinct(hard, 3)):
        return None
    if words[2:] and len(clear) >= 0.8 * word_count(answers):
        return Tip("Your words were clear", f"For example, {quoted(words)}.", 0.6)
    title, verb = ("Some words were", "were") if words[1:] else ("One word was", "was")
    return Tip(f"{title} very clear", f"{quoted(words)} {verb} easy to understand.", 0.1)


def _is_hard(answer: Answer, at: int) -> bool:
    """It is no small word, and surely the one that was meant."""
    word = answer.words[at]
    if not is_content(word.text):
        return False
    if answer.scripted:
        # Too doubtful to mark as misread is not clear enough to praise.
        return word.text in answer.analysis.recognized.split()
    common = len(word.phones) > 3 and bool(lexis.levels_of([word.text]))
    return common and word.confidence >= _CERTAIN and _stands_clear(answer, [at])


def _stands_clear(answer: Answer, places: list[int]) -> bool:
    """Beside a misheard word, the edge of a quotation may be misheard too."""
    return all(map(answer.is_sure, answer.uttered(places[0], places[-1] + 1, 1, 1)))


def _is_good(answer: Answer, *places: int) -> bool:
    words = (answer.words[at] for at in places)
    return answer.is_sound(places) and not any(word.flagged or word.heard for word in words)
