"""The page for a whole batch. It is for staff, so it shows every advisory."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from oracy.core.results import Status
from oracy.reports.pages import render

Row = Mapping[str, Any]
PAGE_ROWS = 100


def render_index(response_rows: Iterable[Row], test_rows: Iterable[Row] = ()) -> str:
    """Rows are those of responses.csv and tests.csv, with the address of each in `report`."""
    responses = [_response(row) for row in response_rows]
    statuses = Counter(row["status"] for row in responses)
    return render(
        "index.html",
        responses=responses,
        tests=[_test(row) for row in test_rows],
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
    return cells | {"score": _number(row.get("score"), ".2f"), "advisories": advisories}


def _test(row: Row) -> dict[str, Any]:
    scores = {name: _number(row.get(name), ".3g") for name in ("scaled", "low", "high")}
    return _texts(row, "test", "status", "responses", "cefr", "scale", "report") | scores


def _texts(row: Row, *names: str) -> dict[str, Any]:
    return {name: "" if row.get(name) is None else str(row[name]) for name in names}


def _number(value: Any, form: str) -> str:
    return "" if value in (None, "") else format(float(value), form)
