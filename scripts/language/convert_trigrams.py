"""Write `models/language/trigrams.npz` from the US English model in PocketSphinx.

    python -m scripts.language.convert_trigrams

PocketSphinx has no wheels for every Python that we support, so we ship that one model, with
nothing rounded. The result is then compared with PocketSphinx's own answers. Two
differ: they are out of order in its file, so its search misses them.
"""

import random
from pathlib import Path

import numpy as np
import pocketsphinx

from oracy.language.lexicon.ngrams import FORMAT_VERSION, LOW_BITS, Ngrams
from oracy.language.lexicon.trigram import PATH

HEADER = b"Trie Language Model\x03"
CODE_BITS = 16
RANDOM_QUERIES = 1_000_000


class Trie:
    """PocketSphinx's binary format. It leads from a word back through the words before it."""

    def __init__(self, content):
        if not content.startswith(HEADER):
            raise SystemExit("This is not a trigram model in PocketSphinx's binary format.")
        self._content, self._at = content, len(HEADER)
        size, bigrams, trigrams, _ = self._take("<u4", 4).tolist()
        levels = self._take("<f4", 3 << CODE_BITS).reshape(3, -1)
        unigrams = self._take([("score", "<f4"), ("backoff", "<f4"), ("next", "<u4")], size + 1)
        self.unigrams = unigrams[:-1]
        word_bits, used = size.bit_length(), unigrams["next"][-1]

        widths = [word_bits, CODE_BITS, CODE_BITS, trigrams.bit_length()]
        before, backoff, score, onward = self._fields(bigrams, widths)
        last = np.repeat(np.arange(size), np.diff(unigrams["next"]))
        self.bigrams = np.column_stack([before[:used], last])
        self.bigram_scores, self.bigram_backoffs = (
            levels[0][score[:used]],
            levels[1][backoff[:used]],
        )

        before, score = self._fields(trigrams, [word_bits, CODE_BITS])
        endings = np.repeat(self.bigrams, np.diff(onward[: used + 1]), axis=0)
        self.trigrams = np.column_stack([before[:trigrams], endings])
        self.trigram_scores = levels[2][score[:trigrams]]
        self.words = content[self._at + 4 :].decode().split("\0")[:size]

    def _take(self, kind, count):
        values = np.frombuffer(self._content, kind, count, self._at)
        self._at += values.nbytes
        return values

    def _fields(self, count, widths):
        total = (count + 1) * sum(widths)
        bits = np.unpackbits(self._take("u1", (total + 7) // 8 + 8), count=total, bitorder="little")
        fields = np.split(bits.reshape(count + 1, -1), np.cumsum(widths)[:-1], axis=1)
        return [field @ (1 << np.arange(field.shape[1])) for field in fields]


def table(name, keys, values, limit):
    order = keys.argsort(kind="stable")
    levels, codes = np.unique(values[order], return_inverse=True)
    highs, lows = np.divmod(keys[order], 1 << LOW_BITS)
    return {
        f"{name}.starts": highs.searchsorted(np.arange((limit >> LOW_BITS) + 2)).astype("<u4"),
        f"{name}.lows": lows.astype("<u2"),
        f"{name}.codes": codes.astype("<u2"),
        f"{name}.levels": levels,
    }


def arrays(trie):
    # The commonest words get the smallest numbers, so that git and the wheel pack them better.
    order = (-trie.unigrams["score"]).argsort(kind="stable")
    number, size = order.argsort(), len(order)
    pairs = number[trie.bigrams] @ [size, 1]
    openings = number[trie.trigrams[:, :2]] @ [size, 1]
    costly = trie.bigram_backoffs != 0
    histories = np.union1d(openings, pairs[costly])
    backoffs = np.zeros(len(histories), np.float32)
    backoffs[histories.searchsorted(pairs[costly])] = trie.bigram_backoffs[costly]
    triples = histories.searchsorted(openings) * size + number[trie.trigrams[:, 2]]
    return {
        "format_version": FORMAT_VERSION,
        "words": np.frombuffer(" ".join(trie.words[n] for n in order).encode(), np.uint8),
        "unigrams": trie.unigrams["score"][order],
        "backoffs": trie.unigrams["backoff"][order],
        **table("bigrams", pairs, trie.bigram_scores, size * size),
        **table("histories", histories, backoffs, size * size),
        **table("trigrams", triples, trie.trigram_scores, len(histories) * size),
    }


def queries(trie):
    """Every n-gram of the model, then pairs of it with a word that may not follow them."""
    yield from ([word] for word in trie.words)
    for rows in (trie.bigrams, trie.trigrams):
        yield from ([trie.words[n] for n in row] for row in rows.tolist())
    chance = random.Random(0)
    for _ in range(RANDOM_QUERIES):
        words = [trie.words[n] for n in chance.choice(trie.bigrams)]
        other = trie.words[chance.choice(trie.bigrams)[0]] if chance.random() < 0.9 else "?"
        words.insert(chance.randrange(2 if other == "?" else 3), other)
        yield words


def main():
    source = pocketsphinx.get_model_path("en-us/en-us.lm.bin")
    trie = Trie(Path(source).read_bytes())
    np.savez(PATH, **arrays(trie))
    ours, theirs = Ngrams(PATH), pocketsphinx.NGramModel.readfile(source)
    asked = 0
    for words in queries(trie):
        asked += 1
        if (got := ours.score(words[-1], words[:-1])) != (wanted := theirs.prob(words[::-1])):
            print(f"{' '.join(words)}: {got}, but {wanted} in PocketSphinx")
    print(f"Compared {asked:,} queries.")


if __name__ == "__main__":
    main()
