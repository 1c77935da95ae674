"""A response's words as a page shows them, with its pauses, its corrections and others' turns."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from oracy.core.analysis import Kind, Outcome, Span, Turn, Word
from oracy.core.findings import Finding, FindingKind
from oracy.core.thresholds import Thresholds
from oracy.feedback.advice.pronunciation import CLEAR_WORD
from oracy.feedback.answer import Answer
from oracy.feedback.corrections import Correction, by_pattern, corrections
from oracy.feedback.patterns import Pattern
from oracy.feedback.sounds import ipa
from oracy.feedback.spelling import WITHHELD, capitalized, heard_instead, plain
from oracy.language.lexicon.pronouncing import pronunciations

_OF_SOUND = (FindingKind.SOUND, FindingKind.STRESS)


@dataclass(frozen=True)
class ShownWord:
    id: str
    word: Word
    text: str
    before: str
    after: str
    look: str
    remark: str
    phones: str
    """IPA for the page's script. `θ!s` is a θ that sounded like s; `t!` is a t left out."""
    heard: str
    say: str
    """What a synthetic voice may say for it, if it is a word to practise."""
    correction: str
    """The id of the correction that strikes it out."""
    kind = "word"


@dataclass(frozen=True)
class BetterWords:
    """What a correction puts in."""

    text: str
    after: str
    correction: str
    kind = "better"


@dataclass(frozen=True)
class Pause:
    seconds: float
    kind = "pause"

    @property
    def is_long(self) -> bool:
        return self.seconds >= Thresholds.long_pause


@dataclass(frozen=True)
class OtherTurn:
    voice: int
    text: str
    kind = "other"


Item = ShownWord | BetterWords | Pause | OtherTurn


@dataclass(frozen=True)
class Transcript:
    items: list[Item]
    patterns: list[tuple[Pattern, list[tuple[str, Correction]]]]
    """The corrections, each with its id."""


def word_id(answer: Answer, at: int) -> str:
    return f"w{answer.number}-{at}"


def look(word: Word) -> str:
    """The class that colours a word."""
    if word.outcome == Outcome.OMITTED:
        return "omitted"
    if word.kind == Kind.FILLER:
        return "filler"
    if word.flagged or word.outcome == Outcome.MISPRONOUNCED:
        return "flagged"
    if word.score is None:
        return "unrated"
    return "clear" if word.score >= CLEAR_WORD else "fair"


def to_say(answer: Answer, at: int) -> str:
    """What a synthetic voice is given. Alone, it could not tell "REcord" from "reCORD"."""
    ways = pronunciations(answer.words[at].text)
    stressed = {next((phone for phone in way if phone.endswith("1")), "") for way in ways}
    reach = 2 * (len(stressed) > 1)
    return answer.phrase(answer.around(at, at + 1, reach, reach))


def transcript(answer: Answer) -> Transcript:
    fixes = corrections(answer)
    ids = {each: f"c{answer.number}-{n}" for n, each in enumerate(fixes)}
    analysis = answer.analysis
    gaps: list[Span | Turn] = [*analysis.pauses(Thresholds.pause), *analysis.others]
    gaps = sorted(gaps, key=lambda gap: -gap.start) if analysis.timed else []
    items: list[Item] = []
    for word, shown in _corrected(answer, ids):
        while gaps and word.outcome != Outcome.OMITTED and gaps[-1].start < word.start:
            items.append(_between(gaps.pop(), answer.candid))
        items += shown
    items += [_between(gap, answer.candid) for gap in reversed(gaps)]
    groups = by_pattern(fixes)
    return Transcript(items, [(name, [(ids[fix], fix) for fix in group]) for name, group in groups])


def _corrected(answer: Answer, ids: dict[Correction, str]) -> Iterator[tuple[Word, list[Item]]]:
    """Each word, with what corrections put before and after it."""
    struck: dict[int, str] = {}
    ahead: dict[int, list[Item]] = defaultdict(list)
    behind: dict[int, list[Item]] = defaultdict(list)
    for fix, id in ids.items():
        start, end = fix.finding.word_start, fix.finding.word_end
        struck |= dict.fromkeys(range(start, end), id)
        if fix.finding.suggestion:
            place = ahead[start] if start == end < len(answer.words) else behind[end - 1]
            place.append(_better(answer, fix.finding, id))
    own = defaultdict(list)
    for finding in answer.result.findings:
        own[finding.word_start].append(finding)
    for at, (word, spelt) in enumerate(zip(answer.words, answer.spelt, strict=True)):
        shown = ShownWord(
            word_id(answer, at),
            word,
            _opening(spelt.text) if spelt.opens and not ahead[at] else spelt.text,
            spelt.before,
            " " if behind[at] else spelt.after,
            _look(word, own[at], struck=at in struck),
            _remark(word, own[at]),
            "" if spelt.text == WITHHELD else _phones(word, own[at]),
            heard_instead(word) if word.heard else "",
            to_say(answer, at) if _is_to_practise(answer, at) else "",
            struck.get(at, ""),
        )
        yield word, [*ahead[at], shown, *behind[at]]


def _better(answer: Answer, finding: Finding, id: str) -> BetterWords:
    text, first = capitalized(finding.suggestion), answer.spelt[finding.word_start :][:1]
    after = answer.spelt[finding.word_end - 1].after if finding.said or not first else " "
    return BetterWords(_opening(text) if first and first[0].opens else text, after, id)


def _between(gap: Span | Turn, candid: bool) -> Item:
    if isinstance(gap, Span):
        return Pause(gap.duration)
    return OtherTurn(gap.voice, _opening(" ".join(plain(w, candid=candid) for w in gap.words)))


def _opening(words: str) -> str:
    return words[:1].upper() + words[1:]


def _is_to_practise(answer: Answer, at: int) -> bool:
    weak = look(answer.words[at]) in ("fair", "flagged", "omitted") or at in answer.faulted
    return weak and answer.spelt[at].text != WITHHELD


def _look(word: Word, own: list[Finding], *, struck: bool) -> str:
    name = look(word)
    if name in ("clear", "unrated") and any(each.kind in _OF_SOUND for each in own):
        name = "fair"
    aside = word.disfluency or word.outcome == Outcome.INSERTED
    return "struck" if struck else f"{name} aside" if aside else name


def _remark(word: Word, own: list[Finding]) -> str:
    if word.outcome in (Outcome.OMITTED, Outcome.INSERTED):
        return "not heard" if word.outcome == Outcome.OMITTED else "not in the text"
    if word.heard:
        return f"we heard {heard_instead(word)}"
    if word.kind == Kind.FILLER:
        return "a filler"
    if word.disfluency:
        return "said again" if word.disfluency == "repetition" else "then corrected"
    stressed = (each for each in own if each.kind == FindingKind.STRESS)
    return next((f"say {each.suggestion}, not {each.said}" for each in stressed), "")


def _phones(word: Word, own: list[Finding]) -> str:
    faults = {
        each.start: "!?" if each.type == "unclear" else f"!{each.said}"
        for each in own
        if each.kind == FindingKind.SOUND
    }
    return " ".join(ipa(phone) + faults.get(phone.start, "") for phone in word.phones)
