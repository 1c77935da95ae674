"""The chance that a teacher would correct each word, or put in a missing one before it."""

from collections.abc import Iterator, Sequence

from oracy.language.lexicon import trigram
from oracy.language.lexicon.word_classes import is_content, word_set
from oracy.language.stored import CueWeights, present
from oracy.language.syntax.text import Text

# Words that learners put in one another's place.
_CONFUSED = [
    word_set(each)
    for each in (
        "a an the",
        "in on at to for of with",
        "is are was were",
        "have has had",
        "do does did",
        "don't doesn't didn't",
        "this these",
        "much many",
    )
]
_RIVALS = {word: sorted(group - {word}) for group in _CONFUSED for word in group}
_OFTEN_MISSING = ("a", "the", "to", "is")


def error_probabilities(text: Text) -> list[float]:
    model = CueWeights.load("errors")
    return [model.probability(cues) for cues in error_cues(text)]


def error_cues(text: Text) -> Iterator[dict[str, float]]:
    """For each word: its grammatical setting, and how much likelier each small edit would be."""
    words = text.words
    shapes = [tag if is_content(word) else word for word, tag in zip(words, text.tags, strict=True)]
    shapes = ["^", "^", *shapes, "$", "$"]
    for i, word in enumerate(words):
        far, before, shape, after, beyond = shapes[i : i + 5]
        cues = present(
            [
                shape,
                f"{before} _",
                f"{before} [{shape}]",
                f"[{shape}] {after}",
                f"{far} {before} [{shape}]",
                f"{before} [{shape}] {after}",
                f"[{shape}] {after} {beyond}",
            ]
        )
        said = trigram.fit(words, i, i + 1, [word])
        for edit, fillings in _edits(word):
            gain = max(trigram.fit(words, i, i + 1, filling) for filling in fillings) - said
            cues[f"<{edit}>"] = cues[f"<{edit}> {text.tags[i][:2]}"] = min(max(gain + 3, 0), 9) / 3
        cues["<gain>"] = text.gains[i] / 3
        yield cues


def _edits(word: str) -> Iterator[tuple[str, Sequence[Sequence[str]]]]:
    yield "insert", [(missing, word) for missing in _OFTEN_MISSING]
    if is_content(word):
        forms = [word.removesuffix("s") if word.endswith("s") else f"{word}s"]
        forms.append(f"{word.removesuffix('e')}ed")
        if known := [(form,) for form in forms if trigram.is_known(form)]:
            yield "inflect", known
    else:
        yield "delete", [()]
        if word in _RIVALS:
            yield "swap", [(rival,) for rival in _RIVALS[word]]
