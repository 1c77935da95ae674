"""Words that a response takes from itself, or from what the task gave."""

from collections.abc import Iterable, Sequence

from oracy.language.lexicon.tokens import split_words

RUN = 3


def repeated(words: Sequence[str], size: int = RUN) -> list[bool]:
    """For each word, whether it is in a run of `size` that was said before."""
    first: dict[tuple[str, ...], int] = {}
    starts = [i for i, run in enumerate(runs(words, size)) if first.setdefault(run, i) != i]
    return _covered(starts, len(words), size)


def copied(words: Sequence[str], sources: Iterable[str]) -> list[bool]:
    """For each word, whether it is in a run of three that one of the sources has."""
    given = {run for source in sources for run in runs(split_words(source))}
    return _covered([i for i, run in enumerate(runs(words)) if run in given], len(words))


def runs(words: Sequence[str], size: int = RUN) -> list[tuple[str, ...]]:
    return [tuple(words[i : i + size]) for i in range(len(words) - size + 1)]


def _covered(starts: Iterable[int], length: int, size: int = RUN) -> list[bool]:
    inside = {start + offset for start in starts for offset in range(size)}
    return [i in inside for i in range(length)]
