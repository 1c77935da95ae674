"""`oracy calibrate`: rated recordings to a model on the raters' own scale."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from oracy.batch.features import features
from oracy.core.errors import UsageError
from oracy.core.results import Status
from oracy.evaluation.assessment import TABLES
from oracy.fitting.calibration import NEEDS, Calibration
from oracy.fitting.rated import NoModelError, Rated
from oracy.fitting.validation import cross_validate
from oracy.formats import tables
from oracy.formats.outputs import claim_file
from oracy.formats.tables import TableSource
from oracy.formats.tables.manifest import COLUMNS
from oracy.measures.catalogue import OWN, check_known
from oracy.scoring.model import CONTENT_FEATURES, Model
from oracy.scoring.predictors import Linear, scores_of
from oracy.scoring.rubric import Rubric
from oracy.workbench import fitted, reading
from oracy.workbench.evaluation import write_evaluation
from oracy.workbench.fitted import Training
from oracy.workbench.origin import check_thresholds, is_scripted, origin_of
from oracy.workbench.reading import Names, RatedTable, Roles, Scale, listed
from oracy.workbench.results import claim_results

# Enough for a slope and an intercept.
ADVISED_RESPONSES = 30


def calibrate(
    manifest: TableSource,
    human: Names = (),
    *,
    output: str | Path | None = None,
    report: str | Path | None = None,
    scale: Scale | None = None,
    step: float | None = None,
    group: Names = (),
    outside: Names = (),
    model: Model | str | Path | None = None,
    prompt: str | None = None,
    text: str | None = None,
    recognizer: str = "whisper",
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: str | Path | None = None,
    progress: bool = False,
) -> Training:
    """Bring `model`, by default the shipped one for the task, to the ratings in a manifest.

    A table from `oracy features` does as well as a manifest, and then nothing is heard.
    `human` is by default `human`, and `human2` where there is one. With `output` the model is
    saved there, and its evaluation goes to `report`, by default a folder beside it.
    """
    saving = claim_file(output, manifest, model)
    named = [*listed(human), *listed(group), *listed(outside)]
    frame = tables.as_table(manifest, [*COLUMNS, "human", "human2", *named]).copy()
    if tables.find_column(frame, "voice") and "all" in map(
        str.casefold, tables.texts(frame, "voice")
    ):
        raise UsageError(
            f"{tables.source_of(frame)}: a rating is one person's, so its voice cannot be all. "
            "Give each person a row with their number."
        )
    for name, value in (("prompt", prompt), ("text", text)):
        if value:
            frame[tables.find_column(frame, name) or name] = value
    roles = Roles(reading.raters(frame, human), listed(group), listed(outside))
    rated = RatedTable(frame, roles, scale, step)
    # Whatever is wrong with the ratings is found before hours of listening.
    fitted.rated_responses(rated, {})
    rated.scores(rated.ratings[:, 0])
    scripted = _is_scripted(rated)
    base, _ = _base(model, scripted)

    report = report or (output and report_folder(Path(output)))
    results = claim_results(report, [manifest, model, output], TABLES) if report else None

    measured = frame.drop(columns=[tables.find_column(frame, name) for name in roles.named])
    # A manifest may hold ratings that are named like our features, but never a count of words.
    needed = ["numwds", *(name for name in base.features if name not in CONTENT_FEATURES)]
    expected = (name for name in needed if name not in reading.NEWER_FEATURES)
    if prompt or text or not all(tables.find_column(measured, name) for name in expected):
        if isinstance(manifest, pd.DataFrame):
            raise UsageError(f"The data frame lacks features of {base.name}: see oracy.features().")
        check_known(needed, f"The model {base.name}")
        measured = features(
            manifest,
            prompt=prompt,
            text=text,
            thresholds=base.thresholds,
            words=True,
            recognizer=recognizer,
            jobs=jobs,
            scheduler=scheduler,
            cache=cache,
            progress=progress,
        )
    # Saved analyses bring a text of their own.
    scripted = scripted or bool(is_scripted(measured))
    base, predictor = _base(model, scripted)
    data = _responses(rated, measured, base, predictor, scripted)
    origin = origin_of(manifest, measured, base.features)
    check_thresholds(base, origin, measured)
    origin["scripted"] = scripted
    blank = Model(
        name=fitted.model_name(output, "calibrated"),
        fitted_on=fitted.provenance(rated, data),
        scale=rated.scale,
        judge=predictor,
        filter=base.filter,
        **origin,
    )
    own = tuple(name for name in OWN.get() if name in data.columns)
    calibration = Calibration(base, predictor, blank, reading.directions(), own)
    training = _fit(calibration, rated, data)
    failed = reading.statuses(measured) == Status.UNREADABLE.value
    if failed.any() and "reason" in measured.columns:
        training = replace(training, unreadable=tuple(tables.texts(measured, "reason")[failed]))
    if output is not None:
        with saving:
            training.model.save(output)
    if results:
        write_evaluation(training.evaluation, results)
    return training


def report_folder(output: Path) -> Path:
    return output.with_name(f"{output.stem}-evaluation")


def _base(model: Model | str | Path | None, scripted: bool) -> tuple[Model, Linear | Rubric]:
    base = Model.load(model or ("read-aloud" if scripted else "practice"))
    if isinstance(base.judge, Rubric) and not base.guard:
        return base, base.judge
    if not isinstance(base.judge, Linear):
        raise UsageError(f"The model {base.name} is no weighted sum, so it cannot be calibrated.")
    # As a term, its guard keeps its weight as that of `read-aloud` does.
    gain = base.guard.slope / base.judge.slope if base.guard else 0
    guards = base.guard.terms if base.guard else ()
    terms = [each.model_copy(update={"weight": each.weight * gain}) for each in guards]
    return base, base.judge.model_copy(update={"terms": (*base.judge.terms, *terms)})


def _is_scripted(rated: RatedTable) -> bool:
    if not tables.find_column(rated.table, "text"):
        return False
    has_text = tables.texts(rated.table, "text")[rated.rows] != ""
    if has_text.any() and not has_text.all():
        with_text, without = rated.table.index[rated.rows[[has_text.argmax(), has_text.argmin()]]]
        raise UsageError(
            f"{rated.source}: row {with_text} has a text and row {without} has none. Scripted and "
            "spontaneous responses need a model each: calibrate them from separate manifests."
        )
    return bool(has_text.all())


def _responses(
    rated: RatedTable,
    measured: pd.DataFrame,
    base: Model,
    predictor: Linear | Rubric,
    scripted: bool,
) -> Rated:
    names = reading.feature_names(measured, (), (), scripted=scripted)
    needed = (*predictor.features, *(gate.feature for gate in base.gates))
    columns = {name: np.full(len(measured), np.nan) for name in needed}
    for name in dict.fromkeys((*names, *needed)):
        if tables.find_column(measured, name) or name in reading.NEWER_FEATURES:
            columns[name] = reading.read_numbers(measured, name)
    rated.leave_out_unscored(reading.statuses(measured))
    lacking = np.isnan(scores_of(predictor, columns))
    rated.leave_out(lacking, "the model's features cannot be measured, as with no recording")
    data = fitted.rated_responses(rated, columns)
    if scripted or not tables.find_column(measured, "words"):
        return data
    return replace(data, words=tables.texts(measured, "words")[rated.rows])


def _fit(calibration: Calibration, rated: RatedTable, data: Rated) -> Training:
    try:
        model = calibration.fit(data, data)
    except NoModelError as error:
        raise UsageError(f"{rated.source}: {error}") from None
    notes = [
        f"Method: {calibration.describe(model)}.",
        *(
            f"Your feature {name} has no weight: it is tried from {NEEDS['reweighted'][0]} "
            "responses, and kept if it lowers the held-out error. `oracy train` can force it."
            for name in calibration.own
            if name not in model.features
        ),
        *(
            f"The gate on {gate.feature} was eased: it held down many responses that your "
            "raters did not."
            for gate in calibration.gates
            if gate not in model.gates
        ),
        *rated.account(),
        *fitted.shortcomings(rated, data, ADVISED_RESPONSES),
    ]
    validated = data.take(fitted.rows_to_validate(rated, data))
    held_out = cross_validate(validated, lambda fold: {"": calibration.fit(fold, data)})[""]
    model = fitted.with_intervals(model, validated, held_out)
    model = model.model_copy(update={"notes": tuple(notes)})
    return Training(model, notes, held_out, validated, rated)
