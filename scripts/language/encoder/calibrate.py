"""Fit how sure a correction is, and how sure it is that its words were heard right.

The cutoff rests on the development speakers alone. WORK is that of `scripts.fit_hearing`, and keeps
what is heard here too. ANALYSES is from `scripts.hear_corpora`.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.metrics import roc_auc_score

from oracy.feedback.grammar import HEARD_RIGHT, candidates, rated
from oracy.feedback.mishearing import hearing_cues, is_guesswork
from oracy.language import stored
from scripts.hearing.stages import arguments, gathered
from scripts.language import interviews
from scripts.language.encoder import corpora, judging, misspoken
from scripts.language.fitting import fit_logistic, save, vectorize
from scripts.language.interviews import Interview, Part

# At a tagged error, the taggers' own, and errors found.
FLOORS = np.array([0.80, 0.68, 0.20])
FOLDS = 6
WORDING, HEARING = 0.025, 0.15
# The encoder is surer of the tags that it learnt from, so their cases get weights of their own.
LEARNT, _TELLING = "learnt", ("edit", "error", "doubt", "errors all round")


class Case(NamedTuple):
    speaker: int
    cues: dict[str, float]
    right: bool
    errors: frozenset = frozenset()
    """The tagged errors that it is at."""
    shown: bool = True
    """It would be, if its words were heard right."""
    guess: bool = False


def judged(job: tuple[int, Part]) -> list[Case]:
    speaker, part = job
    tags, cases = judging.Tags(part), []
    for finding, cues in candidates(judging.transcript(part)):
        at, own = tags.judge(finding)
        cases.append(Case(speaker, cues, own, frozenset((tuple(tags.words), n) for n in at)))
    return cases


def cases_of(speakers: Sequence[Interview], *, by_turn: bool = False) -> list[Case]:
    parts = ((n, judging.parts([each], each.role)) for n, each in enumerate(speakers))
    jobs = [(n, one) for n, own in parts for one in (judging.turns(own) if by_turn else own)]
    return gathered(judged, jobs)


def as_learnt(case: Case) -> Case:
    # Larger cues are held back less by the penalty.
    own = {LEARNT: 3.0} | {f"{LEARNT} {name}": 3 * case.cues[name] for name in _TELLING}
    return case._replace(cues=case.cues | own)


def fit(cases: Sequence[Case], strength: float) -> stored.CueWeights:
    """An error may be mended in several ways, so another way than the taggers' is half right."""
    matrix, names = vectorize([each.cues for each in cases] * 2, fewest=1)
    truth = [each.right for each in cases] + [each.right or bool(each.errors) for each in cases]
    model = fit_logistic(matrix, names, truth, strength)
    weights = {name: w for name, w in model.weights.items() if not name.startswith(LEARNT)}
    return stored.CueWeights(model.intercept, weights)


def held_out(cases: Sequence[Case], others: Sequence[Case], strength: float) -> np.ndarray:
    """Each case's probability by a fit that lacks its speaker."""
    models = [
        fit([each for each in (*cases, *others) if each.speaker % FOLDS != fold], strength)
        for fold in range(FOLDS)
    ]
    return np.array([models[each.speaker % FOLDS].probability(each.cues) for each in cases])


def safest_cutoff(cases: Sequence[Case], sure: np.ndarray, errors: Sequence[int]) -> float:
    """The one that leaves the nearest of the three floors the most standard errors away."""
    size = len(errors)
    draws = np.random.default_rng(0).multinomial(size, np.ones(size) / size, 2000)
    margins = {}
    for cutoff in np.arange(0.4, 0.85, 0.01).round(2):
        kept = [[] for _ in errors]
        for case in (each for each, p in zip(cases, sure, strict=True) if p >= cutoff):
            kept[case.speaker].append(case)
        counts = [
            (
                sum(bool(each.errors) for each in own),
                sum(each.right for each in own),
                len(frozenset().union(*(each.errors for each in own))),
                *(len(own), len(own), tagged),
            )
            for own, tagged in zip(kept, errors, strict=True)
        ]
        totals = draws @ np.array(counts)
        shares = totals[:, :3] / totals[:, 3:]
        margins[cutoff] = (shares.mean(0) - FLOORS) / shares.std(0), shares.mean(0)
    # The mean with its neighbours, so that no lucky step is chosen.
    least = np.convolve([z.min() for z, _ in margins.values()], np.ones(5) / 5, "valid")
    best = list(margins)[2 + least.argmax()]
    print(f"From {best}: {margins[best][1].round(3)}, by {margins[best][0].round(1)} errors")
    return float(best)


def heard(job: tuple[int, misspoken.Reading]) -> list[Case]:
    number, (analysis, said) = job
    least = stored.load("corrections")["least"]
    return [
        Case(
            number,
            hearing_cues(analysis, finding),
            judging.was_said(analysis, said, finding),
            shown=finding.confidence >= least,
            guess=is_guesswork(analysis, finding),
        )
        for finding in rated(analysis)
    ]


def fit_wording(data: Path) -> None:
    tagged = interviews.error_tagged(data)
    learners, natives, learnt = (
        [each for each in group if each.role == role]
        for group, role in ((tagged, "dev"), (interviews.natives(data), "dev"), (tagged, "train"))
    )
    cases = cases_of(learners)
    # Those on other subjects are few, so they count three times.
    planted = gathered(judged, [(n, part) for n, (_, part) in enumerate(corpora.planted("dev"))])
    others = cases_of(learners, by_turn=True) + cases_of(natives) + 3 * planted
    others += map(as_learnt, cases_of(learnt))
    errors = [sum(len(part.errors) for part in each.parts) for each in learners]
    least = safest_cutoff(cases, held_out(cases, others, WORDING), errors)
    save("corrections", interviews.CREDIT, least=least, **vars(fit(cases + others, WORDING)))


def fit_hearing(data: Path, work: Path, analyses: Path) -> None:
    said = misspoken.voiced(data, work, "dev") + misspoken.planted(work, "dev")
    sources = {
        "read": misspoken.read_aloud(data, analyses, "dev"),
        "spliced": misspoken.spliced(data, work, analyses),
        "voiced": [(each.analysis, [word.text for word in each.part.words]) for each in said],
    }
    found = {name: gathered(heard, list(enumerate(each))) for name, each in sources.items()}
    cases = [case for own in found.values() for case in own]
    clear = held_out(cases, (), HEARING)
    right, shown, guess = np.array([(each.right, each.shown, each.guess) for each in cases]).T
    print(f"{len(cases)} cases, AUC {roc_auc_score(right, clear):.2f}")
    passed, names = (clear >= HEARD_RIGHT) & ~guess, np.array([n for n in found for _ in found[n]])
    for name in found:
        for kind, own in {"real": right, "invented": ~right}.items():
            own = own & shown & (names == name)
            print(f"{name}: {passed[own].sum()} of {own.sum()} {kind} errors pass")
    credit = f"speechocean762 (Zhang et al. 2021), CC BY 4.0; {interviews.CREDIT}"
    save("heard-right", credit, **vars(fit(cases, HEARING)))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("analyses", type=Path)
    parser.add_argument("--only", choices=("wording", "hearing"), help="keep the other fit")
    options = parser.parse_args()
    if options.only != "hearing":
        fit_wording(options.data)
    if options.only != "wording":
        fit_hearing(options.data, options.work, options.analyses)


if __name__ == "__main__":
    main()
