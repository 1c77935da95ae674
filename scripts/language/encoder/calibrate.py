"""Fit how sure a correction is, and how sure it is that its words were heard right."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import roc_auc_score

from oracy.feedback.grammar import candidates, hearing_cues
from scripts.language import interviews
from scripts.language.encoder import corpora, judging
from scripts.language.fitting import fit_logistic, save, vectorize

# About seven in ten are then the taggers' own. A lower one finds more, and teaches more wrong.
LEAST_RIGHT = 0.55
LEAST_HEARD = 0.6
# Real errors are few among the words that were heard, but they are what the guard is asked about.
ERROR_WEIGHT = 5


def fit(name: str, credit: str, rows: Sequence[dict], truth: Sequence[bool], least: float) -> None:
    model = fit_logistic(*vectorize(rows, fewest=1), truth, strength=0.5)
    save(name, credit, least=least, **vars(model))
    area = roc_auc_score(truth, [model(row) for row in rows])
    print(f"{name}: {len(rows)} cases, {np.mean(truth):.0%} right, AUC {area:.2f} as fitted")


def main() -> None:
    data, analyses = judging.folders(__doc__)
    speakers = interviews.error_tagged(data) + interviews.natives(data)
    rows, truth = [], []
    # Those on other subjects are few, so they count three times.
    for part in judging.parts(speakers, "dev") + 3 * [part for _, part in corpora.planted("dev")]:
        tags = judging.Tags(part)
        for finding, cues in candidates(judging.transcript(part)):
            rows.append(cues)
            truth.append(tags.judge(finding)[1])
    fit("corrections", interviews.CREDIT, rows, truth, LEAST_RIGHT)

    # The recogniser doubts a word that is wrong, however clearly it is said. The planted errors
    # teach that such doubt, with sounds that match, is no sign of mishearing.
    cases = [
        (analysis, said, set()) for analysis, said in judging.read_aloud(data, analyses, "dev")
    ]
    for analysis, part in judging.spoken(analyses, "dev"):
        cases.append((analysis, [w.text for w in part.words], {e.start for e in part.errors}))
    rows, truth = [], []
    for analysis, said, errors in cases:
        found = judging.sources(analysis, said)
        for i, source in enumerate(found):
            times = ERROR_WEIGHT if source in errors else 1
            rows += [hearing_cues(analysis, i, i + 1)] * times
            truth += [judging.heard_right(found, i - 1, i + 2)] * times
    fit("heard-right", "speechocean762 (Zhang et al. 2021), CC BY 4.0", rows, truth, LEAST_HEARD)


if __name__ == "__main__":
    main()
