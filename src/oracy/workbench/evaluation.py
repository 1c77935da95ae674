"""`oracy evaluate`: a table of machine and human scores to a verdict."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from oracy.core.errors import UsageError
from oracy.evaluation.assessment import Evaluation, assess
from oracy.evaluation.scores import Scores
from oracy.fitting.levels import on_levels, trimmed
from oracy.formats import tables
from oracy.formats.outputs import Outputs
from oracy.formats.tables import TableSource
from oracy.formats.tables.grids import header_key
from oracy.scoring.predictors import Vector
from oracy.workbench.reading import (
    Names,
    RatedTable,
    Roles,
    Scale,
    feature_names,
    listed,
    read_numbers,
    some_rows,
)
from oracy.workbench.results import claim_results, write_results


def evaluate(
    table: TableSource,
    machine: str,
    human: Names,
    *,
    output: str | Path | None = None,
    scale: Scale | None = None,
    step: float | None = None,
    group: Names = (),
    outside: Names = (),
    features: Names = (),
    cuts: Sequence[float] = (),
    total_cuts: Sequence[float] = (),
    speaker: str | None = None,
    prompt: str | None = None,
    test: str | None = None,
    task: str | None = None,
    interval: tuple[str, str] | None = None,
) -> Evaluation:
    """Hold the machine's scores against the first rater's. The arguments name columns.

    With `output`, that folder gets `metrics.json`, `report.html` and the tables.
    """
    roles = Roles(listed(human), listed(group), listed(outside), speaker, prompt, test, task)
    if header_key(machine) in map(header_key, roles.human):
        raise UsageError(f"The column {machine} cannot be both --machine and --human.")
    frame = tables.as_table(table, [machine, *roles.named])
    scores = read_numbers(frame, machine)
    rated = RatedTable(frame, roles, scale, step)
    rated.leave_out(np.isnan(scores), f"no score in {machine}")
    scores, notes = scores[rated.rows], []
    if scale:
        held = trimmed(scores, rated.scale, rated.step)
        if moved := frame.index[rated.rows[held != scores]].tolist():
            notes.append(
                f"Trimmed {len(moved):,} machine scores to the scale ({some_rows(moved)})."
            )
        scores = held
    rated.check_levels(scores, rated.step)

    used = [machine, *roles.named]
    names = feature_names(frame, features, used) if roles.group else []
    evaluation = assess_rated(
        rated,
        rated.scores(
            scores,
            features={name: read_numbers(frame, name)[rated.rows] for name in names},
            bounds=_bounds(rated, machine, interval),
        ),
        notes,
        {"machine": machine},
        cuts=cuts,
        total_cuts=total_cuts,
    )
    if output is not None:
        write_evaluation(evaluation, claim_results(output, [table], evaluation.tables))
    return evaluation


def assess_rated(
    rated: RatedTable,
    scores: Scores,
    notes: Sequence[str],
    about: dict[str, Any],
    *,
    cuts: Sequence[float] = (),
    total_cuts: Sequence[float] = (),
) -> Evaluation:
    """An evaluation whose metrics also say what was evaluated, and what was left out."""
    evaluation = assess(scores, cuts=cuts, total_cuts=total_cuts, about=about)
    notes = [*rated.account(), *notes]
    if not on_levels(scores.human, scores.step):
        notes.append(
            f"Some ratings lie between levels {scores.step:g} apart. They are rounded for exact "
            "and adjacent agreement and the rounded kappas; --step sets the distance."
        )
    if len(rated.roles.human) > 1 and scores.second is None:
        notes.append("Fewer than two responses have a second rating, so it was not used.")
    if total_cuts and "totals" not in evaluation.metrics:
        notes.append("The cuts for totals were not used: no column puts responses into tests.")
    metrics = evaluation.metrics | {
        "source": Path(rated.table.attrs.get("source", "a data frame")).name,
        "human": list(rated.roles.human),
        "scale": rated.given_scale,
        "rows": len(rated.table),
        "left_out": {reason: len(rows) for reason, rows in rated.left_out.items()},
        "notes": notes,
    }
    return replace(evaluation, metrics=metrics)


def write_evaluation(evaluation: Evaluation, outputs: Outputs) -> None:
    from oracy.reports.evaluation import render_evaluation

    page = render_evaluation(evaluation)
    write_results(outputs, evaluation.metrics, evaluation.tables, page)


def _bounds(
    rated: RatedTable, machine: str, given: tuple[str, str] | None
) -> tuple[Vector, Vector] | None:
    """The named interval, or the one that `predict` or `score` wrote beside the scores."""
    ours = ("low", "high") if machine in ("score", "scaled") else ()
    for names in [given] if given else [(f"{machine}_low", f"{machine}_high"), ours]:
        if names and (given or all(tables.find_column(rated.table, name) for name in names)):
            low, high = (read_numbers(rated.table, name)[rated.rows] for name in names)
            return low, high
    return None
