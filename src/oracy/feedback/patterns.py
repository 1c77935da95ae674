"""The patterns that grammar errors fall into, and the reason for each, in words for a B1 reader.

A reason is specific only where the words prove it, since a wrong one teaches a wrong rule.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from oracy.core.findings import Finding
from oracy.language.lexicon.word_classes import PREPOSITIONS, SUBJECTS, is_content, word_set
from oracy.language.syntax.inflection import inflect, made_up

_NUMBERS = ("One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten")
_INDEFINITE = word_set("a an")
_UNCOUNTABLE = word_set(
    """advice baggage equipment evidence feedback furniture homework housework information
    knowledge luggage money music news pollution progress research scenery software stuff traffic
    weather"""
)
_MODALS = word_set(
    "can can't cannot could couldn't will won't would wouldn't should shouldn't must may might"
)
_DO = word_set("do does did don't doesn't didn't")
_HAVE = word_set("have has had haven't hasn't hadn't i've we've they've you've")
_UNREAL = word_set("if unless wish wished rather")
_AMOUNTS = word_set("few little lot couple bit hundred thousand million dozen")
_SINGULAR_VERBS = word_set("is isn't has hasn't does doesn't")
_PAST = word_set("was were wasn't weren't did didn't had hadn't could couldn't")

_QUANTIFIERS = {
    "much": "Use “much” for what you cannot count.",
    "many": "Use “many” for things that you can count.",
    "these": "Use “this” for one, and “these” for more.",
    "those": "Use “that” for one, and “those” for more.",
    "another": "Use “another” for one more, and “other” with a plural.",
    "other": "Use “another” for one more, and “other” with a plural.",
}


@dataclass(frozen=True)
class Pattern:
    name: str
    """For a teacher."""
    title: str
    """Of the tip."""
    noun: str
    fault: str

    def summary(self, count: int) -> str:
        """Such as "Five verbs needed the past tense"."""
        number = _NUMBERS[count - 1] if count <= len(_NUMBERS) else count
        return f"{number} {self.noun}{'s' * (count > 1)} {self.fault}"


class _Setting(NamedTuple):
    before: str
    earlier: Sequence[str]
    after: str


_PAST_TENSE = Pattern("The past tense", "Use the past tense", "verb", "needed the past tense")
_OTHER = Pattern("Other grammar", "Check your grammar", "phrase", "needed a different word")
_PATTERNS = {
    "article": Pattern(
        "Articles", "Check “a” and “the”", "phrase", "had a mistake with “a”, “an” or “the”"
    ),
    "plural": Pattern(
        "Singular and plural",
        "Check singular and plural",
        "noun",
        "had a mistake with singular or plural",
    ),
    "agreement": Pattern(
        "Agreement", "Match the verb to its subject", "verb", "did not match the subject"
    ),
    "tense": Pattern("Tenses", "Check your tenses", "verb", "needed another tense"),
    "verb-form": Pattern("Verb forms", "Check your verb forms", "verb", "needed another form"),
    "preposition": Pattern(
        "Prepositions",
        "Check words like “in” and “to”",
        "phrase",
        "had a mistake with a word like “in”, “to” or “for”",
    ),
    "pronoun": Pattern(
        "Pronouns",
        "Check words like “it” and “they”",
        "phrase",
        "had a mistake with a word like “it” or “they”",
    ),
    "missing-verb": Pattern(
        "Missing verbs", "Give each sentence a verb", "phrase", "needed a verb"
    ),
    "quantifier": Pattern(
        "Quantifiers",
        "Check words like “much” and “these”",
        "phrase",
        "had a mistake with a word like “much” or “these”",
    ),
    "comparison": Pattern(
        "Comparisons", "Check how you compare", "comparison", "needed another form"
    ),
    "word-form": Pattern(
        "Word forms", "Check the form of each word", "word", "needed another form"
    ),
}


def pattern_of(finding: Finding) -> Pattern:
    if _is_past(finding):
        return _PAST_TENSE
    return _PATTERNS.get(finding.type, _OTHER)


def reason_for(finding: Finding, before: Sequence[str], after: str = "") -> str:
    """`before` is the words of its sentence that lead up to it, and `after` the next one."""
    said, better = finding.said, finding.suggestion
    specific = _REASONS.get(finding.type)
    if specific and (
        reason := specific(finding, _Setting(before[-1] if before else "", before[:-1], after))
    ):
        return reason
    if not said:
        return f"This phrase needs “{better}”."
    if not better:
        return f"This phrase does not need “{said}”."
    return f"This phrase takes “{better}”, not “{said}”."


def _is_past(finding: Finding) -> bool:
    said, better = (words.split()[-1:] for words in (finding.said, finding.suggestion))
    if not said or not better or finding.type != "tense":
        return False
    was_past = said[0] in _PAST or inflect(said[0], "VBD") == said[0]
    return not was_past and (better[0] in _PAST or inflect(better[0], "VBD") == better[0])


def _is_coined(finding: Finding) -> bool:
    return finding.said.endswith("ed") and finding.said in made_up(finding.said, "VBD")


def _article(finding: Finding, setting: _Setting) -> str | None:
    said, better = finding.said, finding.suggestion
    if {said, better} == _INDEFINITE:
        return "Use “an” before a vowel sound, and “a” before other sounds."
    if setting.after in _AMOUNTS or not is_content(setting.after):
        return None
    if better in _INDEFINITE and said in ("", "the"):
        if said:
            return f"Use “{better}” for one of many, when your listener does not know which."
        return f"A singular noun needs a word like “{better}” before it."
    if better == "the":
        return "Use “the” for a thing that is known, or is the only one."
    if said in _INDEFINITE and not better:
        return f"“{said.capitalize()}” is only for one thing that you can count."
    if said == "the" and not better:
        return "There is no “the” before things in general, most names, and some fixed phrases."
    return None


def _plural(finding: Finding, setting: _Setting) -> str | None:
    said, better = finding.said, finding.suggestion
    if (noun := better.rpartition(" ")[2]) in _UNCOUNTABLE:
        return f"We do not count “{noun}”, so it has no plural."
    if said in made_up(said, "NNS") and better == inflect(said, "NNS"):
        return f"The plural of “{inflect(said, 'NN')}” is “{better}”."
    if better == inflect(said, "NNS"):
        return "This means more than one, so it needs the plural."
    if (before := setting.before) in ("a", "an", "one", "each", "every", "another"):
        return f"After “{before}”, use the singular."
    return "This phrase takes the singular." if better == inflect(said, "NN") else None


def _agreement(finding: Finding, setting: _Setting) -> str | None:
    better, subject = finding.suggestion, setting.before
    singular = better in _SINGULAR_VERBS or better == inflect(finding.said, "VBZ")
    plural = better in ("are", "were", "aren't", "weren't")
    fitting = {"i": not singular and not plural, "he": singular, "she": singular}
    fitting |= dict.fromkeys(("you", "we", "they"), not singular)
    if fitting.get(subject) and (singular or "and" not in setting.earlier[-1:]):
        return f"With “{subject.replace('i', 'I')}”, use “{better}”."
    if singular and subject not in fitting:
        return f"For one person or thing, use “{better}”."
    if plural and setting.after != "you" and subject != "you":
        return f"For more than one, use “{better}”."
    return "The verb must match its subject."


def _verb(finding: Finding, setting: _Setting) -> str | None:
    said, better, before = finding.said, finding.suggestion, setting.before
    if not said or not better:
        return None
    if _is_coined(finding) and better in (inflect(said, "VBD"), inflect(said, "VBN")):
        return f"“{str(inflect(said, 'VB')).capitalize()}” is irregular: it does not take -ed."
    if before in SUBJECTS and setting.earlier and setting.earlier[-1] in _MODALS | _DO:
        before = setting.earlier[-1]
    if before in _MODALS | _DO | {"to"} and better == inflect(said, "VB"):
        return f"After “{before}”, use the basic form of the verb."
    if before in _HAVE and better == inflect(said, "VBN"):
        return "After “have”, “has” or “had”, use the past participle."
    if before in PREPOSITIONS - {"to"} and better == inflect(said, "VBG"):
        return f"After “{before}”, use the -ing form."
    if _is_past(finding) and _UNREAL.isdisjoint(setting.earlier):
        return "If it happened in the past, use the past form."
    return None


def _preposition(finding: Finding, setting: _Setting) -> str | None:
    if (finding.said, finding.suggestion) == ("since", "for"):
        return "Use “for” with a length of time, and “since” with its start."
    if finding.said and finding.suggestion:
        return f"English uses “{finding.suggestion}” here. Learn the phrase as a whole."
    return None


def _quantifier(finding: Finding, setting: _Setting) -> str | None:
    return _QUANTIFIERS.get(finding.suggestion) if finding.said else None


_REASONS: dict[str, Callable[[Finding, _Setting], str | None]] = {
    "article": _article,
    "plural": _plural,
    "agreement": _agreement,
    "tense": _verb,
    "verb-form": _verb,
    "preposition": _preposition,
    "quantifier": _quantifier,
}
