"""Writing to words: one spelling for each, whatever the punctuation, quotes or capitals."""

import re
import unicodedata

_APOSTROPHES = str.maketrans("’‘ʼ`´", "'''''")
WORD = re.compile(
    r"""[$£€]?\d+(?:[.,:]\d+)*(?:%|'?[^\W\d_]+)?  # 25, $4.50, 10:30, 21st, 1990s
      | (?:[^\W\d_]\.){2,}(?![^\W\d_])            # u.s., p.m.
      | [^\W\d_]+(?:'[^\W\d_]+)*
      | &""",
    re.VERBOSE,
)
_UH = re.compile(r"u+h+|e+r|a+h+|e+h+")
_UM = re.compile(r"u+h*m+|e+r+m+|e+h+m+|h+m+|m{2,}")


def split_words(writing: str) -> list[str]:
    return ["and" if word == "&" else word for word in WORD.findall(normalized(writing).lower())]


def normalized(writing: str) -> str:
    return unicodedata.normalize("NFKC", writing.translate(_APOSTROPHES))


def as_filler(word: str) -> str | None:
    """`uh` or `um` if the word is a way to spell a filled pause."""
    return "uh" if _UH.fullmatch(word) else "um" if _UM.fullmatch(word) else None
