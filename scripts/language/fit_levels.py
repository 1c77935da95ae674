"""Derive a CEFR level for each inflected form that the trigram model knows."""

import csv

from lemminflect import getAllInflections

from oracy.language.lexicon import trigram
from oracy.language.lexicon.tokens import split_words
from oracy.language.lexicon.word_classes import is_content
from oracy.language.lexis import LEVELS
from scripts.language.fitting import data_folder, save

CREDIT = "CEFR-J Wordlist 1.5 (Y. Tono, TUFS); Octanove Vocabulary Profile C1/C2, CC BY-SA 4.0"
PARTS = {"noun": "NOUN", "verb": "VERB", "adjective": "ADJ"}


def main() -> None:
    levels: dict[str, str] = {}
    for path in sorted((data_folder(__doc__) / "word-levels").glob("*.csv")):
        for row in csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()):
            for headword in row["headword"].lower().split("/"):
                inflected = getAllInflections(headword, PARTS.get(row["pos"], "ADV")).values()
                for form in {headword}.union(*inflected):
                    if split_words(form) == [form] and is_content(form) and trigram.is_known(form):
                        # The easiest sense, since we cannot tell which one was meant.
                        levels[form] = min(levels.get(form, "C2"), row["CEFR"])
    forms = {level: sorted(form for form in levels if levels[form] == level) for level in LEVELS}
    save("levels", CREDIT, forms={level: " ".join(each) for level, each in forms.items()})
    print({level: len(each) for level, each in forms.items()})


if __name__ == "__main__":
    main()
