"""The page for a whole batch. It is for staff, so it shows every advisory."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from oracy.core.results import Status
from oracy.reports.classwide import Classwide
from oracy.reports.labels import label_of
from oracy.reports.pages import render

Row = Mapping[str, Any]
PAGE_ROWS = 100
_MOST_NAMES = 60


def render_index(
    response_rows: Iterable[Row],
    test_rows: Iterable[Row] = (),
    traits: Sequence[str] = (),
    classwide: Classwide | None = None,
) -> str:
    """Rows are those of responses.csv and tests.csv, with the address of each in `report`.

    `traits` are the columns of the responses that hold the model's traits.
    """
    responses, classwide = [], classwide or Classwide()
    by_test: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    by_scale = defaultdict(list)
    for row in response_rows:
        scores = {name: row[name] for name in traits if row.get(name) is not None}
        responses.append(_response(row) | {"traits": _shown(scores)})
        for name, score in scores.items():
            by_scale[name, row["scale"].split()[-1]].append(score)
            if row.get("test"):
                by_test[row["test"]][name].append(score)
    means = {test: {n: fmean(v) for n, v in scores.items()} for test, scores in by_test.items()}
    statuses = Counter(row["status"] for row in responses)
    return render(
        "index.html",
        responses=responses,
        tests=[_test(row) | {"traits": _shown(means.get(row["test"], {}))} for row in test_rows],
        traits={name: label_of(name) for name in traits},
        means=[(label_of(name), fmean(scores), top) for (name, top), scores in by_scale.items()],
        shared=list(classwide.shared()),
        most_names=_MOST_NAMES,
        counts={status.value: statuses[status] for status in Status},
        reasons=Counter(
            row["reason"] for row in responses if row["status"] == Status.ANOMALOUS
        ).most_common(),
        alerts=sum("alert" in row["advisories"] for row in responses),
        in_tests=any(row["test"] for row in responses),
        page_rows=PAGE_ROWS,
    )


def _response(row: Row) -> dict[str, Any]:
    cells = _texts(row, "id", "test", "task", "status", "reason", "scale", "report")
    advisories = [name for name in str(row.get("advisories") or "").split(";") if name]
    cause = str(row.get("held_by") or "").removesuffix("_score").replace("_", " ")
    notes = [f"held by {cause}"] if cause else []
    if (row.get("voices") or 0) > 1:
        notes.append(f"voice {row['voice']} of {row['voices']}")
    score = _number(row.get("score"), ".2f")
    return cells | {"score": score, "advisories": advisories, "notes": ", ".join(notes)}


def _test(row: Row) -> dict[str, Any]:
    scores = {name: _number(row.get(name), ".3g") for name in ("scaled", "low", "high")}
    return _texts(row, "test", "status", "responses", "cefr", "scale", "report") | scores


def _shown(scores: Mapping[str, float]) -> dict[str, str]:
    return {name: f"{score:.1f}" for name, score in scores.items()}


def _texts(row: Row, *names: str) -> dict[str, Any]:
    return {name: "" if row.get(name) is None else str(row[name]) for name in names}


def _number(value: Any, form: str) -> str:
    return "" if value in (None, "") else format(float(value), form)
