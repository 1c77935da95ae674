"""Write what `train` reads: the passages with their labels, and the published weights."""

import argparse
import gzip
import json
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from oracy.core.analysis import Disfluency
from oracy.core.hub import download
from oracy.language.encoder.pieces import Splitter, vocabulary
from oracy.language.encoder.published import REPO, REVISION, published
from oracy.language.lexicon.pronouncing import pronunciations
from oracy.language.lexicon.word_classes import INTERJECTIONS, is_content
from oracy.language.syntax.edits import CHANGES, INSERTIONS, KEEP, OTHER
from scripts.language import interviews, written
from scripts.language.encoder import corpora
from scripts.language.encoder.batches import UNLABELLED
from scripts.language.encoder.labels import edits_between, unmendable
from scripts.language.encoder.mistakes import Place, mistakes
from scripts.language.encoder.network import rounded
from scripts.language.interviews import Interview, Part

# The encoder, and its teachers. They have the same pieces.
_PUBLISHED = {
    "encoder": (REPO, REVISION),
    "base": ("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"),
    "large": ("FacebookAI/roberta-large", "722cf37b1afa9454edce342e7895e588b6ff1d59"),
}
_COMMON_WORDS, _ALIKE = 7000, 12
_SWAPPED = ("", "NN", "NNS", "VB", "VBP", "VBZ", "VBD", "VBN", "VBG", "JJ", "RB")
# Which of a form's tags the taggers' type of error implies.
_FORMS = {
    "n_": ("NN", "NNS"),
    "v_agr": ("VBZ", "VBP"),
    "v_tns": ("VBD", "VBZ", "VBP"),
    "a": ("JJ", "RB", "JJR", "JJS"),
}
_VERB_FORMS = ("VB", "VBG", "VBN", "VBZ")
# Half of such a correction would be worse than none.
_REORDERED = ("o_odr", "av_pst", "v_qst", "o_uk", "o_uit")


def labels_of(part: Part) -> list[list[int]]:
    """For each word: its insertion, its change, and whether an error starts there."""
    words = part.words
    live = [i for i, word in enumerate(words) if not word.filler and not word.disfluency]
    labels = [[0, 0, 0] for _ in range(len(words) + 1)]
    # A tag closes after those inside it, and so has the last word on what it changes.
    for error in part.errors:
        inside = [i for i in live if error.start <= i < error.end]
        after = next((i for i in live if i >= error.end), len(words))
        said = tuple(words[i].text for i in inside)
        labels[[*inside, after][0]][2] = 1
        if error.tag in _REORDERED:
            edits = unmendable(said, error.correction)
        else:
            forms = next((v for k, v in _FORMS.items() if error.tag.startswith(k)), _VERB_FORMS)
            edits = edits_between(said, error.correction, forms)
        for i, insertion in zip([*inside, after], edits.insertions, strict=True):
            if insertion != KEEP:
                both = f"{INSERTIONS[labels[i][0]]} {insertion}".strip()
                labels[i][0] = INSERTIONS.index(both if both in INSERTIONS else OTHER)
        for i, change in zip(inside, edits.changes, strict=True):
            labels[i][1] = CHANGES.index(change) or labels[i][1]
    return labels[:-1]


class Writer:
    def __init__(self, tagger: corpora.QuickTagger) -> None:
        self._tagger = tagger
        self.words: dict[str, int] = {"a": 0, "an": 1}
        self._sites: dict[tuple, int] = {(): 0}
        self.sites: list[list] = [[]]

    def number(self, word: str) -> int:
        return self.words.setdefault(word, len(self.words))

    def passage(self, sentences: corpora.Passage, *, punctuated: bool = True) -> dict:
        words, tags, ends, sites = [], [], [], []
        for sentence in filter(None, sentences):
            penn = self._tagger(sentence)
            words += map(self.number, sentence)
            tags += [
                _SWAPPED.index(tag) if tag in _SWAPPED and is_content(word) else 0
                for word, tag in zip(sentence, penn, strict=True)
            ]
            ends += [0 if punctuated else UNLABELLED] * (len(sentence) - 1) + [1]
            around, classes = ["", *sentence, "", "", ""], ["", *penn, "", "", ""]
            sites += [
                self._site(
                    Place(
                        around[i],
                        classes[i],
                        word,
                        penn[i],
                        around[i + 2 : i + 5],
                        classes[i + 2 : i + 5],
                    )
                )
                for i, word in enumerate(sentence)
            ]
        known = {"level": UNLABELLED, "correct": True}
        return {"words": words, "tags": tags, "ends": ends, "sites": sites} | known

    def spoken(self, part: Part, level: int, labels: Sequence | None = None) -> dict:
        """Repairs stay in, marked, since some of them will be missed at run time."""
        words = part.words
        kept = [
            i
            for i, word in enumerate(words)
            if not word.filler
            and word.text not in INTERJECTIONS
            and word.disfluency != Disfluency.REPETITION
        ]
        sentences: corpora.Passage = [[]]
        for i, following in zip(kept, [*kept[1:], len(words)], strict=False):
            if not words[i].disfluency:
                sentences[-1].append(words[i].text)
                between = words[i:following]
                if any(w.ends_sentence and w.text not in ("uh", "um") for w in between):
                    sentences.append([])
        meant = self.passage(sentences)
        passage = {"abandoned": [int(bool(words[i].disfluency)) for i in kept]}
        for key in ("tags", "ends", "sites"):
            values = iter(meant[key])
            passage[key] = [0 if gone else next(values) for gone in passage["abandoned"]]
        passage["words"] = [self.number(words[i].text) for i in kept]
        # A role play's topic was chosen by level, and so gives it away.
        passage["level"] = UNLABELLED if part.kind == "role-play" else level
        passage["correct"] = level == interviews.NATIVE
        return passage | ({"labels": [labels[i] for i in kept]} if labels else {})

    def _site(self, place: Place) -> int:
        """The number of the list of mistakes that may be made here."""
        found = [each for each in mistakes(place) if each[0] and each[2] not in (None, place.word)]
        if not found:
            return 0
        right = (place.word, *place.after)[: max(size for _, size, _ in found)]
        key = (right, place.tag, *found)
        if key not in self._sites:
            self._sites[key] = len(self.sites)
            self.sites.append([])
            limits = accumulate(rate for rate, _, _ in found)
            for limit, (_, size, wrong) in zip(limits, found, strict=True):
                said = tuple(wrong.split())
                tags = (place.tag, *place.after_tags[: size - 1], *_VERB_FORMS)
                edits = edits_between(said, right[:size], tags)
                insertions = [INSERTIONS.index(each) for each in edits.insertions]
                changes = [CHANGES.index(each) for each in edits.changes]
                self.sites[-1].append(
                    [round(limit, 4), size, [*map(self.number, said)], insertions, changes]
                )
        return self._sites[key]


def interviewers(interview: Interview) -> corpora.Passage:
    """Their longer sentences. Most are Japanese too, but they make few mistakes."""
    sentences: corpora.Passage = []
    for turn in (turn for part in interview.parts for turn in part.turns if not turn.learner):
        sentences.append([])
        for word in interviews.meant(turn.words):
            sentences[-1] += [word.text] * (word.text not in INTERJECTIONS)
            sentences += [[]] * word.ends_sentence
    return [sentence for sentence in sentences if len(sentence) >= 5]


def answers(writer: Writer) -> list[dict]:
    """Model-written and model-labelled, for the level on subjects that the interviews lack."""
    kinds = ("direct", "story", "long")
    graded = [a for a in written.answers() if a.part == "train" and a.kind in kinds]
    return [
        writer.passage(corpora.sentences_of(answer.text))
        | {
            "level": interviews.CEFR[answer.level][number // 7 % 2],
            "correct": answer.level[0] == "C",
        }
        for number, answer in enumerate(graded)
    ]


def sounding_alike(words: Sequence[str], counts: Counter) -> dict[int, list[int]]:
    """For each common word, the common words that a recogniser might write for it."""
    common = [number for number, _ in counts.most_common(_COMMON_WORDS)]
    sounds = [[phone.rstrip("012") for phone in pronunciations(words[n])[0]] for n in common]
    distances = process.cdist(sounds, sounds, scorer=Levenshtein.distance)
    rarity = -0.2 * np.log([counts[number] for number in common])
    return {
        number: [common[i] for i in np.argsort(row + rarity)[:_ALIKE] if row[i]]
        for number, row in zip(common, distances, strict=True)
    }


def examples(data: Path, nltk: Path) -> dict:
    writer = Writer(corpora.QuickTagger(nltk))
    tagged, natives = interviews.error_tagged(data), interviews.natives(data)
    seen = {each.id for each in tagged}
    learners = [each for each in interviews.learners(data) if each.id not in seen]

    def parts(group: Sequence[Interview]) -> list[tuple[Part, int]]:
        return [(p, each.level) for each in group if each.role == "train" for p in each.parts]

    correct = {
        "ours": corpora.ours(),
        "masc": corpora.masc(nltk),
        "speeches": corpora.speeches(nltk),
        "framenet": corpora.framenet(nltk),
        "wordnet": corpora.wordnet(nltk),
        "interviewers": [interviewers(e) for e in learners if e.role == "train"],
    }
    sources = {name: [*map(writer.passage, passages)] for name, passages in correct.items()}
    sources |= {
        "books": [writer.passage(each, punctuated=False) for each in corpora.books(data)],
        "answers": answers(writer),
        "natives": [writer.spoken(*each) for each in parts(natives)],
        "learners": [writer.spoken(*each) for each in parts(learners)],
        "tagged": [writer.spoken(p, level, labels_of(p)) for p, level in parts(tagged)],
    }
    sources = {name: [p for p in passages if p["words"]] for name, passages in sources.items()}
    for name, passages in sources.items():
        print(f"{name}: {sum(len(each['words']) for each in passages)} words")
    lookups = {"insertions": INSERTIONS, "changes": CHANGES, "sites": writer.sites}
    words = list(writer.words)
    spoken = (p for name in ("learners", "answers", "masc") for p in sources[name])
    alike = sounding_alike(words, Counter(word for each in spoken for word in each["words"]))
    return lookups | {"sources": sources, "words": words, "alike": alike}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds interviews/ and audiobooks/")
    parser.add_argument("nltk", type=Path, help="NLTK's folder corpora/, unzipped")
    parser.add_argument("work", type=Path, help="the folder to write to")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    rows = vocabulary(download(REPO, REVISION, "tokenizer.json"))
    prepared = examples(options.data, options.nltk)
    prepared["pieces"] = [*map(Splitter(rows), prepared["words"])]
    compact = json.dumps(prepared, separators=(",", ":")).encode()
    (options.work / "examples.json.gz").write_bytes(gzip.compress(compact, 4))
    for name, source in _PUBLISHED.items():
        arrays = {}
        for part, array in published(list(rows.values()), *source):
            # Rounded as at run time, so that the updates do not lean on the last bits.
            matrix = array.ndim == 2 and part != "positions"
            arrays |= rounded(part, array) if matrix else {part: array}
        np.savez(options.work / f"{name}.npz", **arrays)


if __name__ == "__main__":
    main()
