"""`oracy train`: a table of features and ratings to a scoring model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from oracy.core.errors import UsageError
from oracy.evaluation.agreement import agreement
from oracy.evaluation.assessment import TABLES
from oracy.evaluation.correlations import compare
from oracy.fitting import scopes
from oracy.fitting.calibration import GUARDS
from oracy.fitting.linear import check_signs
from oracy.fitting.methods import fit_predictor
from oracy.fitting.rated import SCOPES, NoModelError, Rated, Recipe
from oracy.fitting.validation import cross_validate
from oracy.formats import tables
from oracy.formats.outputs import claim_file
from oracy.formats.tables import TableSource
from oracy.scoring.choice import shipped_model
from oracy.scoring.model import Model
from oracy.scoring.predictors import Linear, Vector, scores_of
from oracy.workbench import fitted, reading
from oracy.workbench.evaluation import write_evaluation
from oracy.workbench.fitted import Training
from oracy.workbench.origin import is_scripted, origin_of
from oracy.workbench.reading import Names, RatedTable, Roles, Scale, listed
from oracy.workbench.results import claim_results


def train(
    table: TableSource,
    human: Names = (),
    method: str = "nnls",
    *,
    output: str | Path | None = None,
    report: str | Path | None = None,
    features: Names = (),
    weights: Mapping[str, float] | None = None,
    scale: Scale | None = None,
    step: float | None = None,
    as_given: bool = False,
    rescale: bool = False,
    scope: str = "generic",
    priors: str | Sequence[float] = "mixed",
    criterion: str = "gini",
    speaker: str | None = None,
    prompt: str | None = None,
    prompt_group: str | None = None,
    group: Names = (),
) -> Training:
    """Fit a model to the first column in `human`, and cross-validate it.

    With `output` the model is saved there, and with `report` that folder gets its evaluation.
    """
    weights = dict(weights or {})
    priors = priors if isinstance(priors, str) else tuple(priors)
    recipe = Recipe(method, weights, {}, as_given, rescale, scope, priors, criterion)
    if weights and features and set(listed(features)) != set(weights):
        raise UsageError("--features and --weights must name the same features.")
    saving = claim_file(output, table)
    named = [*listed(human), *listed(group), *filter(None, (speaker, prompt))]
    frame = tables.as_table(table, [*named, "human", *listed(features), *weights])
    roles = Roles(reading.raters(frame, human), listed(group), speaker=speaker, prompt=prompt)
    rated = RatedTable(frame, roles, scale, step)
    # Left to choose the features of readings, we must not choose the text's, nor drop its guard.
    is_reading = not (weights or features) and bool(is_scripted(frame))
    names = reading.feature_names(
        frame, list(weights) or features, roles.human, scripted=is_reading
    )
    results = claim_results(report, [table, output], TABLES) if report else None
    if not names:
        raise reading.no_features(frame)
    data = _responses(rated, names, as_given, prompt_group)
    if scope != "generic" and data.prompts is None:
        raise UsageError(f"--scope {scope} needs the column of prompts: name it with --prompt.")
    recipe = replace(
        recipe,
        weights=dict(zip(names, weights.values(), strict=False)),
        directions=reading.directions(),
        step=rated.step,
    )
    fields: dict[str, Any] = origin_of(table, frame, names) | {
        "name": fitted.model_name(output, method),
        "method": method,
        "fitted_on": fitted.provenance(rated, data),
        "scale": rated.scale,
        # Asked to do nothing but the regression, and told no scale, we trim nothing.
        "bounded": scale is not None or not as_given,
        "prompt_column": prompt or "prompt",
    }
    guard = _miscues(rated.scale) if is_reading else None
    if guard:
        guarded = {name: reading.read_numbers(frame, name)[rated.rows] for name in guard.features}
        data = replace(data, columns={**data.columns, **guarded})

    def fit(responses: Rated, wanted: Sequence[str], notes: list[str]) -> dict[str, Model]:
        if guard:
            columns = {k: v for k, v in responses.columns.items() if k not in guard.features}
            unguarded = responses.human - scores_of(guard, responses.columns)
            responses = replace(responses, columns=columns, human=unguarded)
        generic = Model(judge=fit_predictor(responses, recipe, notes), guard=guard, **fields)
        return {each: _scoped(generic, each, responses, recipe) for each in wanted}

    notes = rated.account() + fitted.shortcomings(rated, data)
    try:
        if not as_given:
            check_signs(data, recipe)
        model = fit(data, [scope], notes)[scope]
    except NoModelError as error:
        raise UsageError(f"{rated.source}: {error}") from None
    notes += _remarks(model, data, scope)

    validated = data.take(fitted.rows_to_validate(rated, data))
    by_prompt = bool(scopes.rows_by(data.prompts, scopes.FEWEST_FOR_INTERCEPT) or prompt_group)
    compared = SCOPES if by_prompt else (scope,)
    held_out = cross_validate(validated, lambda responses: fit(responses, compared, []))
    model = fitted.with_intervals(model, validated, held_out[scope])
    model = model.model_copy(update={"notes": tuple(notes)})
    comparison = _comparison(validated, held_out, rated.step) if by_prompt else pd.DataFrame()
    training = Training(model, notes, held_out[scope], validated, rated, comparison)
    if results:
        write_evaluation(training.evaluation, results)
    if output is not None:
        with saving:
            model.save(output)
    return training


def _miscues(scale: Scale) -> Linear:
    """Rated sets hold too few half-read or misread texts to teach their cost: `read-aloud`'s."""
    shipped = shipped_model("read-aloud")
    assert isinstance(shipped.judge, Linear)
    terms = tuple(each for each in shipped.judge.terms if each.feature in GUARDS)
    slope = shipped.judge.slope * (scale[1] - scale[0]) / (shipped.scale[1] - shipped.scale[0])
    return Linear(terms=terms, intercept=0, slope=slope)


def _responses(rated: RatedTable, names: list[str], as_given: bool, family: str | None) -> Rated:
    columns = {name: reading.read_numbers(rated.table, name) for name in names}
    rated.leave_out_unscored(reading.statuses(rated.table))
    absent = np.isnan(list(columns.values()))
    rated.leave_out(np.logical_and.reduce(absent), "every feature is empty")
    if as_given:
        for name, rows in zip(names, absent, strict=True):
            rated.leave_out(rows, f"{name} is empty")
    data = fitted.rated_responses(rated, columns)
    if family is None:
        return data
    if data.prompts is None:
        raise UsageError("--prompt-group needs the column of prompts too: name it with --prompt.")
    families = tables.unified(tables.texts(rated.table, family))[rated.rows]
    first: dict[str, str] = {}
    for row, prompt, own in zip(rated.rows, data.prompts, families, strict=True):
        if first.setdefault(prompt, own) != own:
            fault = f'is a second group for a prompt that is already in "{first[prompt]}".'
            raise tables.cell_error(rated.table, family, row, fault)
    return replace(data, families=families)


def _scoped(generic: Model, scope: str, data: Rated, recipe: Recipe) -> Model:
    if scope == "intercept":
        return scopes.with_intercepts(generic, data)
    if scope == "prompt":
        return scopes.with_specific_models(
            generic, data, lambda own: fit_predictor(own, recipe, [])
        )
    return generic


def _remarks(model: Model, data: Rated, scope: str) -> list[str]:
    notes = [
        f"{name} is empty in {count:,} rows, where it counts as typical."
        for name in model.features
        if (count := int(np.isnan(data.columns[name]).sum()))
    ]
    prompts = scopes.rows_by(data.prompts, 1)
    if scope != "generic" and (generic := len(prompts) - len(model.prompts)):
        notes.append(
            f"{generic} of {len(prompts)} prompts get the generic model, since they have under "
            f"{scopes.FEWEST_FOR_INTERCEPT} responses."
        )
    if scope == "prompt" and (shifted := sum(r.judge is None for r in model.prompts.values())):
        notes.append(
            f"{shifted} of {len(prompts)} prompts get only an intercept: a model of their own "
            f"needs {scopes.FEWEST_FOR_MODEL} responses, and features that predict their ratings."
        )
    return notes


def _comparison(data: Rated, held_out: dict[str, Vector], step: float) -> pd.DataFrame:
    """`t` and `p` are Williams's test of each scope's correlation against the generic one's."""
    rows = []
    for scope in SCOPES:
        found = agreement(data.human, held_out[scope], step)
        t, p = compare(data.human, held_out[scope], held_out["generic"])[2:]
        row = {"scope": scope} | {key: found[key] for key in ("pearson", "qwk_rounded", "rmse")}
        rows.append(row if scope == "generic" else row | {"t": t, "p": p})
    return pd.DataFrame(rows)
