"""The monitoring page."""

from fastapi import APIRouter, Response

from oracy.web.refusals import Code, Refusal
from oracy.web.routes.teacher import Desk

router = APIRouter(prefix="/teacher")
PERIODS = ("day", "week", "month")


@router.get("/monitor")
def monitoring(desk: Desk, period: str = "") -> Response:
    # Here, since pandas and SciPy would slow every start and only this page needs them.
    from oracy.monitoring.drift import monitor
    from oracy.monitoring.history import Period
    from oracy.monitoring.report import page_values
    from oracy.web.storage.history import read_history

    if period not in ("", *PERIODS):
        raise Refusal(Code.INVALID, f"The period must be one of {', '.join(PERIODS)}.")
    found = monitor(read_history(desk.services.store), Period(period) if period else None)
    return desk.page("monitoring.html", periods=PERIODS, **page_values(found))
