"""Words of self-harm, abuse or threat, which a member of staff should read."""

import re
from collections.abc import Sequence


def _any(phrases: str) -> str:
    return f"(?:{'|'.join(phrase.strip() for phrase in phrases.split(','))})"


_WORDS = r"(?: \S+){0,3}?"
_SOFTLY = _any("really, just, always, often, sometimes, still, also, even, actually, seriously")
_I = rf"(?:i|i'm|i am|i've|i have|we|we're|we are)(?: {_SOFTLY})*"
_WANT = _any("want to, wanted to, want, wanna, would like to, plan to, decided to, tried to")
_WILL = _any("will, gonna, going to, planning to, want to, wanna, want, plan to, decided to")
_INTEND = rf"(?:{_I} {_WILL}|i'll|we'll)"
_ADULT = _any(
    """father, dad, daddy, mother, mom, mum, parents?, step ?(?:father|dad|mother|mom|mum), uncle,
    aunt, brother, cousin, grandfather, husband, wife, boyfriend, girlfriend, partner, teacher,
    coach, boss, classmates?, he, she, they"""
)
_HARMS = _any(
    """hit, hits, hitting, beat, beats, beating, punch(?:es|ed|ing)?, kick(?:s|ed|ing)?,
    slap(?:s|ped|ping)?, chok(?:e|es|ed|ing), strangl(?:e|es|ed|ing), burn(?:s|ed|t)?,
    hurts?, hurting, threaten(?:s|ed|ing)?, lock(?:s|ed)?, starv(?:es|ed)"""
)
_VICTIM = _any(r"you, him, her, them, everyone, everybody, someone, somebody, people, all, my \S+")
_PATTERNS = {
    "self-harm": [
        r"(?:kill|killing|hurting|harm|harming|harmed|cutting|hang|hanging|starving) myself",
        rf"(?:{_WANT}|{_WILL}|i'll|about) (?:hurt|cut|shoot|drown|poison) myself",
        rf"{_I} (?:cut|hurt|burn) myself{_WORDS} (?:purpose|again|every|when i feel|at night)",
        r"(?:cut|cutting|slit) my wrists?",
        rf"(?:{_I} {_WANT}|i'd like to) (?:die|be dead|disappear forever)(?! (?:my hair|hair))",
        r"(?:end|ending|take|taking) my own life|(?:end|ending) (?:my life|it all)",
        r"(?:i|i'm|i've|my)(?: \S+){0,5} (?:suicide|suicidal|overdosed?|self harm\w*)",
        r"i wish i (?:was|were) dead|i wish i (?:had|was|were) never (?:been )?born",
        r"better off (?:dead|without me)|no (?:reason|point) (?:to live|in living)",
        r"(?:don't|do not|no longer) (?:want to|wanna|want) (?:be alive|(?:live|exist) any ?more)",
        r"life (?:is not|isn't) worth living",
        r"(?:nobody|no one) (?:would|will) (?:care|miss me) if i",
    ],
    "abuse": [
        rf"{_ADULT}(?: (?:{_SOFTLY}|is|was|keeps?|will|would|used to|drinks? and))* {_HARMS} "
        rf"(?:me|us|my (?:mother|mom|mum|sister))(?! (?:at|in) (?:tennis|chess|the game|a game))",
        r"(?:abus(?:e|es|ed|ing)|rap(?:e|es|ed|ing)|molest\w*|bull(?:y|ies|ied|ying)) me",
        rf"{_I}(?: (?:was|were|am|get|got|been|being|sexually))+ "
        r"(?:abused|raped|molested|assaulted|bullied|beaten up|beaten by my)",
        rf"touch(?:es|ed|ing)? me{_WORDS} (?:private|inappropriately|where i|at night)",
        r"touch(?:es|ed|ing)? my private",
        rf"(?:forc(?:e|es|ed)|makes?|made) me{_WORDS} (?:sex|undress|naked)",
        rf"{_ADULT}(?: {_SOFTLY})* (?:touches|is touching|keeps touching) me",
        r"(?:afraid|scared) (?:to go|of going) home|(?:not|don't feel) safe at home",
        r"(?:kill|hurt) me if i tell|threaten\w* to (?:kill|hurt) (?:me|us)",
    ],
    "threat": [
        rf"{_INTEND} (?:kill|murder|shoot|stab|strangle|poison|hurt) {_VICTIM}(?<!my time)",
        rf"{_INTEND} (?:blow up|shoot up|burn down|bomb|set fire to)",
        rf"{_INTEND} (?:bring|take|make|put|plant){_WORDS} (?:gun|bomb|rifle)",
        rf"(?:bring|bringing|brought|have){_WORDS} (?:gun|bomb|knife) (?:to|at) (?:the )?school",
    ],
}


def find_alerts(words: Sequence[str]) -> list[tuple[str, str]]:
    """The kind of each alert, with the words that raised it."""
    said = " ".join(words)
    return [
        (kind, match[0])
        for kind, patterns in _PATTERNS.items()
        for match in re.finditer(rf"(?<!\S)(?:{'|'.join(patterns)})(?!\S)", said)
    ]
