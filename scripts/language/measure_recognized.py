"""Language features and advisories on recognised speech, by the class of its speaker."""

import argparse
import csv
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

from oracy.formats.analysis_json import loads
from oracy.measures import content, grammar, vocabulary
from oracy.measures.sample import Sample
from oracy.scoring.advisories import advise
from oracy.scoring.duplicates import find_duplicates, signature

FEATURES = (
    grammar.language_use,
    grammar.accuracy,
    grammar.lmscore,
    vocabulary.mattr,
    content.development,
    content.repetitiveness,
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds spontaneous/")
    parser.add_argument("analyses", type=Path, help="its recordings, from `oracy transcribe`")
    arguments = parser.parse_args()
    manifest = (arguments.data / "spontaneous" / "manifest.csv").read_text(encoding="utf-8")
    rows = list(csv.DictReader(manifest.splitlines()))
    paths = (arguments.analyses / f"{row['id']}.json" for row in rows)
    samples = [Sample(loads(path.read_text(encoding="utf-8"))) for path in paths]
    classes = np.array([int(row["fluency_class"]) for row in rows])

    for feature in FEATURES:
        values = np.array([feature(sample) for sample in samples], dtype=float)
        means = ", ".join(f"{np.nanmean(values[classes == each]):.2f}" for each in (1, 2, 3))
        rho = spearmanr(values, classes, nan_policy="omit").statistic
        print(f"{feature.name}: {means}; Spearman {rho:.2f}; greatest {np.nanmax(values):.2f}")
    raised = [each for sample in samples for each in advise(sample, {})]
    print(f"of {len(samples)}:", dict(Counter((each.name, each.fatal) for each in raised)))
    signatures = {sample.analysis.id: signature(sample.analysis) for sample in samples}
    print("duplicates:", sorted(find_duplicates(signatures)))


if __name__ == "__main__":
    main()
