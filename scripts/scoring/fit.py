"""Rebuild the three shipped models: python -m scripts.scoring.fit DATA ANALYSES"""

from oracy.core.files import MODELS
from oracy.scoring.screening import screen
from scripts.scoring.corpora import Corpora
from scripts.scoring.fit_models import PRACTICE, SPEECHRATER, fit_read_aloud, fit_spontaneous
from scripts.scoring.simulation import simulated_intervals


def main() -> None:
    corpora = Corpora.from_arguments(__doc__)
    intervals, sentences = simulated_intervals(), corpora["read-aloud"]
    for model in (
        fit_spontaneous("speechrater", SPEECHRATER, corpora["spontaneous"], intervals),
        fit_spontaneous("practice", PRACTICE, corpora["spontaneous"], intervals),
        fit_read_aloud(sentences.where([not screen(each) for each in sentences.samples])),
    ):
        model.save(MODELS / f"{model.name}.json")
        print(f"{model.name}: {model.fitted_on}")


if __name__ == "__main__":
    main()
