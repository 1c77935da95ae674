"""The closed classes of English words, and what is left when they are set aside."""

from collections.abc import Iterable
from functools import lru_cache

import Stemmer


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


SUBJECTS = word_set("i you he she it we they there")
PRONOUNS = SUBJECTS | word_set(
    """me him her us them my your his its our their mine yours hers ours theirs myself yourself
    himself herself itself ourselves themselves someone somebody something anyone anybody anything
    everyone everybody everything nobody nothing one"""
)
DETERMINERS = word_set(
    """a an the this that these those some any no every each all both either neither another other
    others such many much more most few less least several enough"""
)
PREPOSITIONS = word_set(
    """about above across after against along among around at before behind below beside besides
    between beyond by despite down during except for from in inside into like near of off on onto
    out outside over through throughout to toward towards under until up upon with within without"""
)
WH_WORDS = word_set("who whom whose which what where when why how whatever whenever wherever")
SUBORDINATORS = word_set(
    "because if although though while whereas unless since until before after once as whether that"
)
CONNECTIVES = word_set("and but or nor so then also however therefore yet")
AUXILIARIES = word_set(
    """am is are was were be been being have has had having do does did can cannot could will would
    shall should may might must gonna wanna gotta"""
)
INTERJECTIONS = word_set("oh ooh yeah yep huh mhm wow okay ok")
FUNCTION_WORDS = (
    PRONOUNS
    | DETERMINERS
    | PREPOSITIONS
    | WH_WORDS
    | SUBORDINATORS
    | CONNECTIVES
    | AUXILIARIES
    | INTERJECTIONS
    | word_set("not than very too just only even here now yes well really maybe let")
)


def is_content(word: str) -> bool:
    grammatical = word.partition("'")[0] in FUNCTION_WORDS or word.endswith("n't")
    return len(word) > 1 and word[0].isalpha() and not grammatical


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    # A stemmer cannot be shared between threads, and costs little to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


def content_stems(words: Iterable[str]) -> list[str]:
    return [stem(word) for word in words if is_content(word)]
