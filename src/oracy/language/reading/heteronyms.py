"""Words whose sound follows their part of speech: "has read", "we live", "the wind".

The tagger alone is wrong too often to fault a reader, so the words around must agree with it.
"""

import re
from collections.abc import Sequence

from oracy.language.lexicon.pronouncing import Pronunciation, by_part_of_speech, pronunciations
from oracy.language.syntax.tagger import tag

# Only those on which British and American speakers agree: not "import", "address" or "increase".
_HETERONYMS = re.compile(
    "(?:read|live|wind|wound|dove|lead|tear|close|use|excuse|abuse|refuse|record|present|object|"
    "subject|project|produce|conduct|permit|suspect|desert|rebel|convict|convert|insult|reject|"
    "extract|separate|graduate|estimate|delegate|advocate|moderate|duplicate|elaborate)s?|house"
)
_NOUN, _VERB, _PAST = ("NN", "JJ"), ("VB",), ("VBD",)
# Where the dictionary's parts of speech fall short. "A close" may have either sound.
_CORRECTED: dict[tuple[str, tuple[str, ...]], list[Pronunciation]] = {
    ("tear", _VERB): [("T", "EH1", "R")],
    ("tears", _VERB): [("T", "EH1", "R", "Z")],
    ("close", _NOUN): [],
}
_ADVERBS = "(?:(?:not|never|always|often|also|still|just|already|usually|ever|really|all) )*"
_SUBJECT = "(?:i|you|he|she|we|they)"
_MODAL = "(?:can|could|will|would|shall|should|may|might|must)"
_DETERMINER = "(?:an?|the|my|your|his|its|our|their|every)"
_PAST_TIME = re.compile(r"\b(?:yesterday|ago|last (?:night|week|month|year|summer|winter))\b")
# What ends the words before it, in the order in which they are tried.
_CUES = [
    (re.compile(rf"(?:^| )(?:{cue}) {_ADVERBS}$"), part)
    for cue, part in (
        (rf"(?:ha(?:ve|s|d)(?:n't)?)(?: {_SUBJECT})?|\w+'ve|been|being|be", _PAST),
        (rf"(?:{_MODAL}|do|does|did)(?:n't)? {_SUBJECT}|(?:can|won)'t {_SUBJECT}", _VERB),
        (rf"(?!(?:{_DETERMINER}|how|why|when|where) )\S+ {_MODAL}|cannot|\w+'ll", _VERB),
        (r"(?:do|does|did|could|would|should|must)(?:n't| not)|(?:can|won)'t|please|let's", _VERB),
        (
            r"(?:(?:want|like|love|need|learn|hope|start)\w*|tr(?:y|ies|ied)|ha(?:ve|s|d)|how) to",
            _VERB,
        ),
    )
]
_LONGEST_CLAUSE = 12


def heteronym(clause: Sequence[str], at: int) -> tuple[Pronunciation, ...]:
    """The sounds that a word of a clause may have; none where the clause does not settle it."""
    word = clause[at]
    if not _HETERONYMS.fullmatch(word):
        return ()
    first = max(at - _LONGEST_CLAUSE, 0)
    part = _part_of_speech(clause[first : at + _LONGEST_CLAUSE], at - first)
    ways = _CORRECTED.get((word, part), by_part_of_speech(word, *part))
    return tuple(ways) if len(ways) < len(pronunciations(word)) else ()


def _part_of_speech(clause: Sequence[str], at: int) -> tuple[str, ...]:
    tags = {token.word: token.tag for token in reversed(tag(clause))}
    word, before = clause[at], "".join(f"{each} " for each in clause[:at])
    if tags[at].startswith(_NOUN):
        # "The poor live here" looks like "the strong wind", but no "a" stands before a plural.
        adjective = tags.get(at - 1) == "JJ" and re.search(r"\ban? \S+ $", before)
        plural = word.endswith("s") and re.search(r"\b(?:many|several|these|those|of) $", before)
        return _NOUN if adjective or plural or re.search(rf"\b{_DETERMINER} $", before) else ()
    if not tags[at].startswith("VB"):
        return ()
    if part := next((part for cue, part in _CUES if cue.search(before)), ()):
        return () if word.endswith("s") else part
    has_object = tags.get(at + 1) in {"DT", "PRP", "PRP$"}
    if has_object and (not at or clause[at - 1] == "to"):
        return _VERB
    if re.search(rf"\b(?:am|is|are|was|were)(?:n't)? {_SUBJECT} {_ADVERBS}$", before):
        return ()
    subject = re.search(rf"(?:^you|\b(?:i|he|she|we|they)) {_ADVERBS}$", before)
    if not subject or word not in {"read", "wound", "dove"}:
        return _VERB if subject else ()
    if re.search(r"\b(?:suggest|insist|recommend|demand|ask|request|important)", before):
        return ()
    # A time says nothing of this verb if the clause has another: "I read what he wrote yesterday".
    alone = sum(each.startswith(("VB", "MD")) for each in tags.values()) == 1
    dated = alone and _PAST_TIME.search(" ".join(clause))
    return _PAST if dated or subject[0].startswith(("he ", "she ")) else ()
