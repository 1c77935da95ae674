"""Fit the repair model, and measure repetitions, repairs and clause edges on other speakers."""

from collections.abc import Sequence

import numpy as np

from oracy.core.analysis import Disfluency
from oracy.language.syntax.clauses import find_clauses
from oracy.language.syntax.disfluency import mark_disfluencies, mark_repetitions, repair_candidates
from oracy.language.syntax.text import Text
from scripts.language import interviews
from scripts.language.fitting import data_folder, fit_logistic, save, vectorize

MEASURED_LEARNERS = 100


def turns(group: Sequence[interviews.Interview]) -> list[list[interviews.Tagged]]:
    return [turn.words for each in group for p in each.parts for turn in p.turns if turn.learner]


def fit(group: Sequence[interviews.Interview]) -> None:
    rows, truth = [], []
    for turn in turns(group):
        for span, cues in repair_candidates(mark_repetitions(interviews.verbatim(turn))):
            rows.append(cues)
            truth.append(all(turn[i].disfluency for i in span))
    model = fit_logistic(*vectorize(rows, fewest=15), truth, strength=0.3)
    save("repairs", interviews.CREDIT, **vars(model))


def measure(name: str, group: Sequence[interviews.Interview]) -> None:
    pairs = [
        (tagged.disfluency, word.disfluency)
        for turn in turns(group)
        for tagged, word in zip(turn, mark_disfluencies(interviews.verbatim(turn)), strict=True)
        if not tagged.filler
    ]
    print(f"{name}: {len(group)} speakers, {len(pairs)} words")
    for kind in Disfluency:
        right = np.mean([bool(tag) for tag, mark in pairs if mark == kind])
        same = np.mean([tag == kind for tag, mark in pairs if mark == kind])
        found = np.mean([bool(mark) for tag, mark in pairs if tag == kind])
        print(f"  {kind}: tagged {right:.1%} (as this kind {same:.1%}), found {found:.1%}")
    lost = np.mean([bool(mark) for tag, mark in pairs if not tag])
    print(f"  untagged words taken out: {lost:.2%}")
    hits = []
    for turn in turns(group):
        words = interviews.meant(turn)
        starts = {clause.start for clause in find_clauses(Text(word.text for word in words))}
        # `Yes.` and the like are sentences with no clause, so only longer ones count.
        ends = [0] + [i + 1 for i, word in enumerate(words) if word.ends_sentence]
        hits += [
            end in starts
            for before, end, after in zip(ends, ends[1:], ends[2:], strict=False)
            if min(end - before, after - end) >= 4
        ]
    print(f"  sentence breaks that are clause edges: {np.mean(hits):.1%} of {len(hits)}")


def main() -> None:
    data = data_folder(__doc__)
    fitted = interviews.groundwork(data)
    fit(fitted)
    seen = {each.id for each in fitted}
    others = [each for each in interviews.learners(data) if each.id not in seen]
    measure("learners", others[:: len(others) // MEASURED_LEARNERS][:MEASURED_LEARNERS])
    measure("natives", [each for each in interviews.natives(data) if each.id not in seen])


if __name__ == "__main__":
    main()
