"""Correct English on many subjects, as passages of sentences of words; and planted errors."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from random import Random

from oracy.language.lexicon.tokens import as_filler, split_words
from oracy.language.syntax import inflection
from scripts.hearing.corpora import rows
from scripts.language.interviews import Error, Part, Tagged, Turn

Sentence = list[str]
Passage = list[Sentence]

FRAMENET_SENTENCES = 95_000
_UNEDITED = ("spam", "twitter", "email", "telephone", "face-to-face", "movie-script")
_CLITIC = re.compile(r" (n't|'(?:s|m|re|ve|ll|d))\b")
_NOT_SPEECH = re.compile(r"[()\[\]/@=*#_<>|]|\.\.\.|…")


def ours() -> list[Passage]:
    return [sentences_of(line) for line in _lines("texts.txt")]


def planted(role: str) -> list[tuple[str, Part]]:
    """Passages with errors: as written for a voice to say, and tagged like an interview's."""
    passages = []
    for line in _lines("planted.txt")[role == "test" :: 2]:
        words, errors = [], []
        for plain, said, right in re.findall(r"([^{]*)(?:\{(.*?)\|(.*?)\})?", line):
            words += split_words(plain)
            start = len(words)
            words += split_words(said)
            if said or right:
                errors.append(Error(start, len(words), tuple(split_words(right)), "planted"))
        starts = {error.start for error in errors}
        tagged = [Tagged(word, False, None, i in starts) for i, word in enumerate(words)]
        script = " ".join(re.sub(r"\{(.*?)\|.*?\}", r"\1", line).split())
        passages.append((script, Part("talk", "", [Turn(True, tagged, errors)])))
    return passages


def books(data: Path) -> list[Passage]:
    """They have no punctuation, so each passage stands as one sentence."""
    return [[split_words(row.text)] for row in rows(data, "audiobooks") if row.fold]


def masc(nltk: Path) -> list[Passage]:
    listing = (nltk / "masc_tagged" / "categories.txt").read_text(encoding="utf-8")
    names = [n for n, kind in map(str.split, listing.splitlines()) if kind not in _UNEDITED]
    return [
        _spoken(
            re.sub(r"_\S+", "", line) for line in _read(nltk / "masc_tagged" / name).split("\n")
        )
        for name in names
        if (nltk / "masc_tagged" / name).exists()
    ]


def speeches(nltk: Path) -> list[Passage]:
    paths = sorted((nltk / "state_union").glob("*.txt"))
    return [sentences_of(_read(path).replace("(Applause.)", "")) for path in paths]


def framenet(nltk: Path) -> list[Passage]:
    found = set()
    for path in (nltk / "framenet_v17" / "lu").glob("*.xml"):
        found.update(re.findall(rb"<text>([A-Z][^<`\d]{15,170}[.?!]) *<", path.read_bytes()))
    sentences = _spoken(html.unescape(each.decode()) for each in sorted(found))
    return _shuffled(sentences, FRAMENET_SENTENCES)


def wordnet(nltk: Path) -> list[Passage]:
    glosses = "".join(_read(path) for path in sorted((nltk / "wordnet").glob("data.*")))
    # Many examples are only a phrase. A sentence shows by its capital, or by its subject.
    examples = re.findall(r'[;:] "((?:[A-Z]|(?:he|she|it|we|they|you) )[^"]*)"', glosses)
    return _shuffled(_spoken(examples), len(examples))


class QuickTagger:
    """Penn tags from MASC's counts. Rougher than the product's tagger, and fifty times as fast."""

    def __init__(self, nltk: Path) -> None:
        self._by_word, self._next, self._all = defaultdict(Counter), defaultdict(Counter), Counter()
        for path in sorted((nltk / "masc_tagged").glob("*/*.txt")):
            joined = re.sub(r"_\S+ n't_\S+", "n't_MD", _read(path))
            before = "."
            for word, tag in re.findall(r"(\S+)_(\S+)", re.sub(r"_PRP ('\w+_)", r"\1", joined)):
                self._by_word[word.lower()][tag] += 1
                self._next[before][tag] += 1
                self._all[tag] += 1
                before = before if tag == "RB" else tag
        self._best = cache(self._best)

    def __call__(self, sentence: Sentence) -> list[str]:
        tags, before = [], "."
        for word in sentence:
            tags.append(tag := self._best(before, word))
            before = before if tag == "RB" else tag
        return tags

    def _best(self, before: str, word: str) -> str:
        forms = {tag: 0.3 for tag in inflection.TAGS if inflection.inflect(word, tag) == word}
        counts = self._by_word[word] + Counter(forms) or {"NNP": 1}
        return max(counts, key=lambda t: counts[t] * (self._next[before][t] + 1) / self._all[t])


def _spoken(sentences: Iterable[str]) -> list[Sentence]:
    """Without the headings, references and tables that nobody says."""
    found = (split_words(_CLITIC.sub(r"\1", s)) for s in sentences if not _NOT_SPEECH.search(s))
    return [[w for w in words if not as_filler(w)] for words in found if 4 <= len(words) <= 45]


def sentences_of(writing: str) -> list[Sentence]:
    return _spoken(re.split(r"(?<=[a-z\d]{2}[.?!])(?<!Mr\.)(?<!Mrs\.)\s+|\n", writing))


def _shuffled(sentences: list[Sentence], most: int) -> list[Passage]:
    Random(0).shuffle(sentences)
    return [sentences[start : start + 200] for start in range(0, min(most, len(sentences)), 200)]


def _lines(name: str) -> list[str]:
    return [line for line in _read(Path(__file__).with_name(name)).splitlines() if line[0] != "#"]


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
