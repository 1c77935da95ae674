"""Fit the error model on the error-tagged interviews, and check it by learner-grouped CV."""

import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold

from oracy.language.syntax.accuracy import error_cues
from oracy.language.syntax.text import WINDOW, Text
from scripts.language import interviews
from scripts.language.fitting import data_folder, fit_logistic, save, vectorize

STRENGTH = 0.15


def main() -> None:
    data = data_folder(__doc__)
    tagged = interviews.groundwork(data)
    rows, errors, speakers = [], [], []
    for speaker, interview in enumerate(tagged):
        for part in interview.parts:
            words = interviews.meant(part.words)
            rows += error_cues(Text(word.text for word in words))
            errors += [word.error for word in words]
            speakers += [speaker] * len(words)
    matrix, names = vectorize(rows, fewest=12)
    truth, groups = np.array(errors), np.array(speakers)

    predicted = np.zeros(len(truth))
    for train, test in GroupKFold(5).split(matrix, groups=groups):
        model = fit_logistic(matrix[train], names, truth[train], STRENGTH)
        predicted[test] = [model.probability(rows[i]) for i in test]
    save("errors", interviews.CREDIT, **vars(fit_logistic(matrix, names, truth, STRENGTH)))

    levels = np.array([each.level for each in tagged])[groups]
    bands = {"1-3": (1, 3), "4": (4, 4), "5-6": (5, 6), "7-9": (7, 9), "native": (10, 10)}
    for name, (low, high) in bands.items():
        band = (low <= levels) & (levels <= high)
        print(f"{name}: tagged {truth[band].mean():.1%}, predicted {predicted[band].mean():.1%}")
    learner = levels < interviews.NATIVE
    truth, predicted, groups = truth[learner], predicted[learner], groups[learner]
    print(f"{len(set(groups))} learners, {len(truth)} words, {truth.mean():.1%} with an error")
    print(f"AUC by word: {roc_auc_score(truth, predicted):.3f}")
    for name, units in {"learner": groups, "100 words": np.arange(len(truth)) // WINDOW}.items():
        rates = [np.bincount(units, values) / np.bincount(units) for values in (predicted, truth)]
        print(f"r with the tagged error rate, by {name}: {np.corrcoef(rates)[0, 1]:.3f}")


if __name__ == "__main__":
    main()
