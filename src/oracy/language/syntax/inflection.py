"""The other forms of a noun, verb or adjective, by their Penn tags."""

from functools import cache

from oracy.language import stored

# The table's columns. After them a row has the forms that learners make up, such as `teached`.
PARADIGMS = {
    "nouns": ("NN", "NNS"),
    "verbs": ("VB", "VBZ", "VBD", "VBN", "VBG"),
    "adjectives": ("JJ", "JJR", "JJS", "RB"),
}
NO_FORM = "-"
_PLACES = {
    tag: (name, column) for name, tags in PARADIGMS.items() for column, tag in enumerate(tags)
} | {"VBP": ("verbs", 0)}
TAGS = tuple(_PLACES)


def inflect(word: str, tag: str) -> str | None:
    """`taught` for `teaches` or `teached` and `VBD`; None if the word has no such form."""
    name, column = _PLACES[tag]
    row = _rows(name).get(word)
    form = row.split()[column] if row else NO_FORM
    return None if form == NO_FORM else form


def made_up(word: str, tag: str) -> list[str]:
    """The forms that a learner may coin for this word by a rule that it does not follow."""
    name, _ = _PLACES[tag]
    return _rows(name).get(word, "").split()[len(PARADIGMS[name]) :]


@cache
def _rows(name: str) -> dict[str, str]:
    # The commonest word comes first and wins: `found` is of `find`.
    rows = stored.load("inflections")[name]
    return {form: row for row in reversed(rows) for form in row.split() if form != NO_FORM}
