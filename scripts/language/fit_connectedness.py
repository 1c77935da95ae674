"""Fit the model that tells speech from shuffles and lists. `measure_advisories` checks it."""

from random import Random

from oracy.language import stored
from oracy.language.syntax.connectedness import order_cues
from oracy.language.syntax.text import WINDOW, Text
from scripts.language import interviews
from scripts.language.fitting import data_folder, fit_logistic, misheard, save, vectorize

FEWEST_WORDS = 8


def word_list(size: int, rng: Random, levels: tuple[str, ...] = ("B2", "C1", "C2")) -> list[str]:
    forms = stored.load("levels")["forms"]
    return rng.sample(forms[rng.choice(levels)].split(), size)


def main() -> None:
    rng = Random(0)
    group = interviews.groundwork(data_folder(__doc__))
    pool = [word.text for each in group[::10] for word in interviews.meant(each.words)]
    rows, truth = [], []
    for interview in group:
        # The weakest speakers are the ones at risk, and the fewest.
        for part in interview.parts * (4 if interview.level <= 3 else 1):
            words = [word.text for word in interviews.meant(part.words)]
            words = words[: rng.randint(FEWEST_WORDS, WINDOW)]
            if len(words) < FEWEST_WORDS:
                continue
            listed = word_list(len(words), rng, ("A2", "B1", "B2", "C1", "C2"))
            if rng.random() < 0.4:
                listed[1::2] = rng.choices(("and", "and", "the", "is", "of"), k=len(listed) // 2)
            strung = rng.sample(words, len(words)) if rng.random() < 0.7 else listed
            for each, connected, worst in ((words, True, 0.4), (strung, False, 0.1)):
                rows.append(order_cues(Text(misheard(each, rng.uniform(0, worst), pool, rng))))
                truth.append(connected)
    model = fit_logistic(*vectorize(rows, fewest=1), truth, strength=1)
    save("connectedness", interviews.CREDIT, **vars(model))
    print(f"{len(rows)} runs of words: {model}")


if __name__ == "__main__":
    main()
