"""`oracy train-filter`: a model that also turns away what a user's raters would not score."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from oracy.core.errors import UsageError
from oracy.evaluation.scores import person_codes
from oracy.fitting.filters import filter_metrics, fit_filter, held_out_rejections
from oracy.fitting.rated import NoModelError, Rated
from oracy.formats import tables
from oracy.formats.outputs import claim_file
from oracy.formats.tables import TableSource
from oracy.scoring.model import Model
from oracy.scoring.screening import FEATURES
from oracy.workbench import fitted, reading
from oracy.workbench.origin import check_thresholds, origin_of
from oracy.workbench.reading import Names, RatedTable, Roles, listed

FEWEST_OF_EACH = 5
_LABELS = {
    **dict.fromkeys(("1", "yes", "y", "true", "anomalous"), 1.0),
    **dict.fromkeys(("0", "no", "n", "false", "scorable", "scored"), 0.0),
    "": np.nan,
}


@dataclass(frozen=True)
class FilterTraining:
    model: Model
    metrics: dict[str, float]
    """Accuracy, precision, recall and false-positive rate, in percent, on held-out speakers."""
    notes: list[str]


def train_filter(
    table: TableSource,
    anomalous: str,
    *,
    model: Model | str | Path = "practice",
    output: str | Path | None = None,
    features: Names = (),
    false_positives: float = 1.0,
    speaker: str | None = None,
) -> FilterTraining:
    """A copy of `model` with a filter, fitted to a column that says which rows are anomalous.

    The filter turns away at most `false_positives` percent of the scorable training rows.
    """
    if not 0 <= false_positives < 100:
        raise UsageError("--false-positives is a percentage, from 0 to under 100.")
    saving = claim_file(output, table, model)
    base, wanted = Model.load(model), listed(features) or list(FEATURES)
    frame = tables.as_table(table, [anomalous, *wanted]).copy()
    check_thresholds(base, origin_of(table, frame, wanted), frame)
    cells = [cell.casefold() for cell in tables.texts(frame, anomalous)]
    if unknown := [row for row, cell in enumerate(cells) if cell not in _LABELS]:
        raise tables.cell_error(frame, anomalous, unknown[0], "is not yes or no, nor 1 or 0.")
    frame[str(tables.find_column(frame, anomalous))] = [_LABELS[cell] for cell in cells]
    rated = RatedTable(frame, Roles([anomalous], speaker=speaker))
    names = reading.feature_names(frame, wanted, [anomalous])
    columns = {name: reading.read_numbers(frame, name) for name in names}
    absent = np.isnan(list(columns.values()))
    rated.leave_out(np.logical_and.reduce(absent), "every feature is empty")

    is_anomalous = rated.ratings[:, 0] == 1
    counts = f"{is_anomalous.sum():,} anomalous and {(~is_anomalous).sum():,} scorable responses"
    if min(is_anomalous.sum(), (~is_anomalous).sum()) < FEWEST_OF_EACH:
        raise UsageError(f"{rated.source}: {counts}. A filter needs {FEWEST_OF_EACH} of each.")
    data = Rated(
        {name: values[rated.rows] for name, values in columns.items()},
        1.0 - is_anomalous,
        person_codes(rated.labels("speaker"), len(is_anomalous)),
    )
    try:
        own = fit_filter(data, false_positives / 100)
    except NoModelError as error:
        raise UsageError(f"{rated.source}: {error}") from None
    metrics = filter_metrics(is_anomalous, held_out_rejections(data, false_positives / 100))
    notes = [*rated.account(), f"The filter was fitted on {counts}."]
    name = fitted.model_name(output, base.name)
    result = base.model_copy(update={"name": name, "filter": own, "notes": (*base.notes, *notes)})
    if output is not None:
        with saving:
            result.save(output)
    return FilterTraining(result, metrics, notes)
