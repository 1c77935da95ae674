"""A transcriber's notes, which were not said and so must not be aligned or counted."""

import re

from oracy.language.lexicon.tokens import as_filler

# Round brackets also hold words that were hard to hear, so only the usual notes count.
_NOTE = re.compile(
    r"""\[[^\[\]]*\] | \{[^{}]*\} | <[^<>\s]+>
      | \(+(?:laugh|cough|sigh|breath|noise|pause|silence|inaudible|unintelligible|unclear)\w*\)+
      | \(\d*\.\d*\)  # the length of a pause""",
    re.VERBOSE | re.IGNORECASE,
)


def without_notes(transcript: str) -> str:
    """`so [noise] I (laughs) [um]` is `so I um`: some put fillers in brackets too."""
    return _NOTE.sub(lambda note: f" {as_filler(note[0][1:-1].lower()) or ''} ", transcript)
