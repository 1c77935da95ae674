"""Delivery for docs/validation.md, from the out-of-fold analyses of `scripts.hear_corpora`.

python -m scripts.measure_delivery DATA ANALYSES
"""

import argparse
from dataclasses import astuple, fields
from pathlib import Path

import numpy as np
import pandas as pd

from oracy.core.analysis import Outcome, Ratings
from oracy.formats.analysis_json import loads
from oracy.speech.align.segments import phone_class
from scripts.hearing.corpora import rated_words, rows
from scripts.hearing.examples import rated_phones
from scripts.hearing.ratings import FAULTED

NAMES = [field.name for field in fields(Ratings)]
PREDICTIONS = Path(__file__).parents[1] / "docs" / "read-aloud-out-of-fold.csv"


def analysis_of(folder, name):
    return loads((folder / f"{name}.json").read_text(encoding="utf-8"))


def ratings_of(analysis):
    return astuple(analysis.ratings) if analysis.ratings else (np.nan,) * len(NAMES)


def sentence_tables(sentences, with_text, without):
    human = pd.DataFrame([row.ratings for row in sentences], columns=NAMES)
    machine = {
        name: pd.DataFrame(map(ratings_of, analyses), columns=NAMES)
        for name, analyses in (("with text", with_text), ("without", without))
    }
    print(
        "Sentences with no rating:", {k: int(v.delivery.isna().sum()) for k, v in machine.items()}
    )
    print(pd.DataFrame({name: table.corrwith(human) for name, table in machine.items()}).round(3))
    ages = pd.cut([int(row.cells["age"]) for row in sentences], [0, 9, 15, 99])
    for name, table in machine.items():
        both = pd.DataFrame({"machine": table.delivery, "human": human.delivery})
        for groups in (ages, np.array([row.cells["gender"] for row in sentences])):
            print(name, both.groupby(groups).apply(_errors).round(2), sep="\n")
    kept = pd.DataFrame({"id": [row.id for row in sentences], "fold": [r.fold for r in sentences]})
    kept = kept.join(machine["with text"]).join(machine["without"].add_suffix("_no_text"))
    kept.to_csv(PREDICTIONS, index=False, float_format="%.2f")


def _errors(both):
    error = both.machine - both.human
    figures = len(both), error.mean(), (error**2).mean() ** 0.5, both.machine.corr(both.human)
    return pd.Series(figures, ["n", "bias", "rmse", "r"])


def word_tables(data, sentences, analyses):
    words, phones = [], []
    for row, analysis in zip(sentences, analyses, strict=True):
        read = [word for word in analysis.words if word.outcome is not Outcome.INSERTED]
        for word, (total, names, scores) in zip(read, rated_words(data)[row.id], strict=True):
            words.append((word.score, total, word.flagged, word.outcome is Outcome.OMITTED))
            ours = [phone.score for phone in word.phones]
            places = rated_phones([phone_class(phone.phone) for phone in word.phones], names)
            # A phone that our dictionary lacks gets its word's mean; an omitted word's get 0.
            for place, score in zip(places, scores, strict=True):
                phones.append((np.mean(ours or [0]) if place is None else ours[place], score))
    score, total, flagged, omitted = np.array(words).T
    faulted, flagged = total <= FAULTED, flagged > 0
    print(f"phones r {np.corrcoef(np.array(phones).T)[0, 1]:.3f} (n {len(phones)})")
    print(f"words r {np.corrcoef(score, total)[0, 1]:.3f} (n {len(words)})")
    print(f"flags: precision {faulted[flagged].mean():.3f}, recall {flagged[faulted].mean():.3f}")
    print(f"called omitted {omitted.mean():.4f}, which raters gave {total[omitted > 0].mean():.1f}")


def other_accents(data, analyses):
    groups = {
        "native": [("native", row) for row in rows(data, "native")],
        "unseen readers": [("audiobooks", r) for r in rows(data, "audiobooks") if r.fold == 0],
    }
    for row in sorted(rows(data, "spontaneous"), key=lambda row: row.cells["fluency_class"]):
        groups.setdefault(f"class {row.cells['fluency_class']}", []).append(("spontaneous", row))
    for name, members in groups.items():
        ratings = [ratings_of(analysis_of(analyses / folder, row.id)) for folder, row in members]
        print(
            name, len(members), dict(zip(NAMES, np.mean(ratings, 0).round(2).tolist(), strict=True))
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("analyses", type=Path)
    options = parser.parse_args()
    sentences = rows(options.data, "read-aloud")
    with_text, without = (
        [analysis_of(options.analyses / folder, row.id) for row in sentences]
        for folder in ("read-aloud", "read-aloud-no-text")
    )
    sentence_tables(sentences, with_text, without)
    word_tables(options.data, sentences, with_text)
    other_accents(options.data, options.analyses)


if __name__ == "__main__":
    main()
