"""A transcriber's notes, which were not said and so must not be aligned or counted."""

import re

from oracy.language.lexicon.tokens import as_filler, split_words

# Round brackets also hold words that were hard to hear, so only the usual notes count.
_NOTE = re.compile(
    r"""\[[^\[\]]*\] | \{[^{}]*\} | <[^<>\s]+>
      | \(+(?:laugh|cough|sigh|breath|noise|pause|silence|inaudible|unintelligible|unclear)\w*\)+
      | \(\d*\.\d*\)  # the length of a pause
      | (?:^|(?<=[.?!]\s))  # who speaks, as in `Examiner:` or `S2:`
        (?:examiner|interviewer|interviewee|teacher|candidate|student|learner|speaker|[a-z])
        \ ?[\dA-D]?:""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)


def without_notes(transcript: str) -> str:
    """`so [noise] I (laughs) [um]` is `so I um`: some put fillers in brackets too."""
    return _NOTE.sub(lambda note: f" {as_filler(note[0][1:-1].lower()) or ''} ", transcript)


def words_as_given(transcript: str) -> list[list[str]]:
    """For each run between spaces, the words that it holds: two in `part-time`, none in a note."""

    def blanked(note: re.Match[str]) -> str:
        return re.sub(r"\S+", f"-{without_notes(note[0]).strip()}-", note[0])

    return [split_words(each) for each in _NOTE.sub(blanked, transcript).split()]
