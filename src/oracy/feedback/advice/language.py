"""Grammar, the kinds of sentence, and the choice of words."""

from collections import defaultdict
from itertools import pairwise
from math import fsum

from oracy.feedback.advice.tip import (
    Answers,
    Place,
    Tip,
    counted,
    example,
    mean_feature,
    per_word,
    ramp,
    times,
    word_count,
)
from oracy.feedback.corrections import by_pattern, corrections
from oracy.language.lexicon.word_classes import word_set

FEWEST_WORDS = 20
LINKS = word_set("because although though while whereas unless if when whenever which who where")
_WIDE_RANGE = 7.0
_STRONG = {"language_use": _WIDE_RANGE, "proficiency": 8.5}
_SHORT_CLAUSE = 7.0
_SURE = 0.55
# Each example has its own noun, since it may not suit the speaker's.
_PLAIN = {
    "good": "a good meal is “delicious”, and good advice is “useful”",
    "nice": "a nice person is “kind”, and a nice chair is “comfortable”",
    "bad": "a bad film is “boring”, and a bad rule is “unfair”",
    "big": "a big river is “wide”, and a big problem is “serious”",
    "fun": "a fun game is “exciting”, and a fun story is “amusing”",
    "happy": "you are “proud” after a success, and “excited” before a trip",
    "very": "“very big” is “huge”, and “very small” is “tiny”",
    "really": "“really good” is “excellent”, and “really tired” is “exhausted”",
} | dict.fromkeys(("thing", "things", "stuff"), "give each thing its name")
_KINDS = (
    (word_set("because cause since"), "“because”", "I like it because …"),
    (word_set("which who whose that"), "“which”, “who” or “that”", "I have a friend who …"),
    (word_set("although though whereas"), "“although”", "Although it is hard, …"),
    (word_set("if unless"), "“if”", "If I had more time, I would …"),
)


def grammar(answers: Answers) -> Tip | None:
    found = [one for each in answers for one in corrections(each)]
    # A doubtful correction, or just one in a strong answer, is left to the transcript.
    strong = any((mean_feature(answers, name) or 0) >= level for name, level in _STRONG.items())
    if fsum(each.finding.confidence for each in found) < _SURE * (1 + strong):
        return None
    (pattern, group), *rest = by_pattern(found)
    best = max(group, key=lambda each: each.finding.confidence)
    others = len(found) - len(group)
    more = f" We marked {counted(others, 'other mistake')} below."
    return Tip(
        pattern.title,
        f"{pattern.summary(len(group))}. You said “{best.said}”. Say “{best.better}”. "
        f"{best.reason}{more if rest else ''}",
        # We find about one error in three.
        1.2 * ramp(per_word(len(found), answers), 0.005, 0.05),
    )


def sentences(answers: Answers) -> Tip | None:
    said = [each.words[at].text for each in answers for at in each.meant]
    # A short answer gets a low level whatever its sentences are.
    if len(said) < FEWEST_WORDS or (mean_feature(answers, "time_used") or 1) < 0.4:
        return None
    level = mean_feature(answers, "language_use") or _WIDE_RANGE
    links = sum(word in LINKS for word in said)
    subordination = mean_feature(answers, "subordination") or 0
    short = (mean_feature(answers, "clause_length") or 0) < _SHORT_CLAUSE
    if short and links <= len(said) / 80 and subordination < 0.2:
        return _join(answers, links, 0.75 * ramp(level, _WIDE_RANGE + 1, 3.0))
    unused = [(name, model) for words, name, model in _KINDS if not words & set(said)][:2]
    if len(unused) < 2:
        return None
    return Tip(
        "Try new kinds of sentence",
        f"We heard no sentence with {', and none with '.join(name for name, _ in unused)}. Give "
        f"your answer again, and add one like this: “{unused[0][1]}”",
        0.45 * ramp(level, _WIDE_RANGE, 3.0),
    )


def _join(answers: Answers, links: int, need: float) -> Tip:
    pairs = (
        f", such as {each.quote(first)} and {each.quote(second)},"
        for each in answers
        for first, second in pairwise(each.sentences)
        if all(3 <= len(one) <= 9 and each.is_statement(one) for one in (first, second))
    )
    used = "never said “because”, “when” or “which”"
    if links:
        used = f"said a word like “because” or “which” only {times(links)}"
    return Tip(
        "Join your ideas",
        f"You {used}. Take two of your sentences{next(pairs, '')} and make them one.",
        need,
    )


def plain_words(answers: Answers) -> Tip | None:
    uses = defaultdict(list)
    for each in answers:
        for at in each.meant:
            text = each.words[at].text
            # `Very very` is one use.
            if text in _PLAIN and each.is_sure(at) and not (at and each.words[at - 1].text == text):
                uses[text].append(Place(each, at))
    word = max(uses, key=lambda text: len(uses[text]), default="")
    if len(uses[word]) < 3 or word_count(answers) < FEWEST_WORDS:
        return None
    phrases = [(each, each.evidence(at, at + 1, 2, 1)) for each, at in uses[word]]
    return Tip(
        "Choose more exact words",
        f"You said “{word}” {times(len(uses[word]))}{example(phrases)}. Say just what you mean: "
        f"{_PLAIN[word]}.",
        0.9 * ramp(per_word(sum(map(len, uses.values())), answers), 0.035, 0.13),
    )
