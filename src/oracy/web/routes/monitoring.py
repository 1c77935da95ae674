"""The monitoring page."""

from fastapi import APIRouter, Response

from oracy.web.refusals import Code, Refusal
from oracy.web.routes.teacher import Desk

router = APIRouter(prefix="/teacher")
PERIODS = ("day", "week", "month")


@router.get("/monitor")
def monitoring(desk: Desk, period: str = "") -> Response:
    # Here, since pandas and SciPy would slow every start and only this page needs them.
    from oracy.evaluation.drift import monitor
    from oracy.evaluation.drift_history import Period
    from oracy.reports.monitor import page_values
    from oracy.web.history import read_history

    if period not in ("", *PERIODS):
        raise Refusal(Code.INVALID, f"The period must be one of {', '.join(PERIODS)}.")
    found = monitor(read_history(desk.services.store), Period(period) if period else None)
    return desk.page("monitoring.html", periods=PERIODS, **page_values(found))
