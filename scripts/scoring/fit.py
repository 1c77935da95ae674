"""Rebuild the three shipped models: python -m scripts.scoring.fit DATA ANALYSES"""

from oracy.core.files import MODELS
from oracy.scoring.screening import screen
from scripts.scoring.corpora import Corpora
from scripts.scoring.fit_models import fit_read_aloud, fit_speechrater
from scripts.scoring.fit_practice import fit_practice
from scripts.scoring.simulation import simulated_intervals


def main() -> None:
    corpora = Corpora.from_arguments(__doc__)
    intervals = simulated_intervals()
    models = [
        fit_speechrater(corpora["spontaneous"], intervals),
        fit_practice(corpora.data, corpora["spontaneous"], corpora["native"], intervals),
    ]
    if "read-aloud" in corpora:
        sentences = corpora["read-aloud"]
        models.append(fit_read_aloud(sentences.where([not screen(s) for s in sentences.samples])))
    for model in models:
        model.save(MODELS / f"{model.name}.json")
        print(f"{model.name}: {model.fitted_on}")


if __name__ == "__main__":
    main()
