"""`oracy predict`: a table of features and a model to scores."""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from oracy.core.errors import UsageError
from oracy.core.results import Status
from oracy.fitting.content import content_columns
from oracy.fitting.rated import Rated
from oracy.formats import tables
from oracy.formats.outputs import claim_file
from oracy.formats.tables import TableSource
from oracy.scoring.model import CONTENT_FEATURES, Model
from oracy.scoring.predictors import Vector
from oracy.workbench.origin import check_thresholds, origin_of
from oracy.workbench.reading import prompt_keys, read_numbers, some_rows, statuses


def predict(
    table: TableSource,
    model: Model | str | Path,
    *,
    output: str | Path | None = None,
    column: str = "predicted",
    prompt: str | None = None,
) -> pd.DataFrame:
    """The table again, with the model's scores, and their intervals where it has them.

    A row that cannot be scored gets no score, and a note that says why.
    """
    if output is not None:
        tables.check_writable(Path(output))
    saving = claim_file(output, table, model)
    model = Model.load(model)
    frame = tables.as_table(table, hints=model.features)
    _check_origin(model, table, frame)
    data = _responses(frame, model, prompt)
    columns = data.columns | content_columns(model, data)
    scores = model.predict(columns, None if data.prompts is None else data.prompts.tolist())

    notes = np.full(len(frame), "", dtype=object)
    for name, values in data.columns.items():
        notes[np.isnan(values) & np.isnan(scores)] += f"no {name}; "
    if model.filter:
        notes[model.filter.rejects(columns)] = "anomalous, by the model's filter"
    found = statuses(frame)
    for status in (Status.ANOMALOUS, Status.UNREADABLE):
        notes[found == status.value] = status.value
    scores[notes != ""] = np.nan

    added: dict[str, object] = {column: scores}
    if model.intervals:
        added[f"{column}_low"], added[f"{column}_high"] = model.bounds(scores)
    if rows := frame.index[notes != ""].tolist():
        added[f"{column}_note"] = [note.removesuffix("; ") for note in notes]
        message = f"{len(rows):,} of {len(frame):,} rows have no score ({some_rows(rows)})"
        warnings.warn(f"{message}. The column {column}_note says why.", stacklevel=2)
    if taken := next(filter(None, (tables.find_column(frame, name) for name in added)), None):
        raise UsageError(
            f"{tables.source_of(frame)}: it already has a column {taken}. "
            "Give the new one another name, with --column."
        )
    new = pd.DataFrame(added, index=frame.index)
    result = pd.concat([frame if frame is table else tables.typed(frame), new], axis=1)
    if output is not None:
        as_written = Path(output).suffix.lower() != ".parquet"
        with saving:
            tables.write_table(
                pd.concat([frame, new], axis=1) if as_written else result, Path(output)
            )
    return result


def _responses(frame: pd.DataFrame, model: Model, prompt: str | None) -> Rated:
    nothing = np.full(len(frame), np.nan)
    columns: dict[str, Vector] = {
        name: read_numbers(frame, name)
        for name in model.features
        if not (model.content and name in CONTENT_FEATURES)
    }
    prompts = words = None
    if model.prompts or model.content:
        name = prompt or tables.find_column(frame, model.prompt_column)
        if name is None:
            message = f"There is no column {model.prompt_column}, so every row gets the generic"
            warnings.warn(f"{message} model. --prompt names the column.", stacklevel=3)
        prompts = prompt_keys(tables.texts(frame, name)) if name else None
    if model.content and set(CONTENT_FEATURES) & set(model.features):
        if not tables.find_column(frame, "words"):
            raise UsageError(
                f"{tables.source_of(frame)}: the model {model.name} has content vectors, which "
                "need a column words. Use `oracy score`, or oracy.features(..., words=True)."
            )
        words = tables.texts(frame, "words")
    return Rated(columns, nothing, np.arange(len(frame)), prompts, words=words)


def _check_origin(model: Model, table: TableSource, frame: pd.DataFrame) -> None:
    origin = origin_of(table, frame, model.features)
    check_thresholds(model, origin, frame)
    if model.scripted is not None and origin.get("scripted") == (not model.scripted):
        raise UsageError(
            f"{tables.source_of(frame)}: the model {model.name} is only for responses "
            f"{'with' if model.scripted else 'without'} a text, and these are of the other kind."
        )
    for key in ("recognizer", "feature_version"):
        theirs, ours = origin.get(key), getattr(model, key)
        if theirs and ours and str(theirs) != str(ours):
            warnings.warn(
                f"The model {model.name} was fitted with {key.replace('_', ' ')} {ours}, and the "
                f"table was made with {theirs}, so its scores may be shifted.",
                stacklevel=3,
            )
