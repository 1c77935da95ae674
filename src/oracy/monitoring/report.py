"""Monitoring as a page, as JSON, as a table and as a few lines of text."""

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from oracy.evaluation.acceptance.thresholds import MAX_GROUP_SMD, MAX_SMD, MIN_PEARSON, MIN_QWK
from oracy.measures.catalogue import catalogue
from oracy.monitoring import TEMPLATES, signals
from oracy.monitoring.charts import Chart, chart
from oracy.monitoring.drift import MOST_SUBSETS, ModelWatch, Monitoring, Row
from oracy.monitoring.measures import Gap
from oracy.monitoring.signals import Severity
from oracy.reports.pages import environment

FORMAT = {"format": "oracy-monitoring", "version": 1}
HEADLINES = {
    Severity.UNKNOWN: ("Too little data to judge", ""),
    Severity.STEADY: ("No sign that it needs recalibrating", "good"),
    Severity.WATCH: ("Keep an eye on this model", "warn"),
    Severity.RECALIBRATE: ("Recalibrate this model", "bad"),
}


def render_monitoring(found: Monitoring) -> str:
    return environment(TEMPLATES).get_template("monitor.html").render(page_values(found))


def page_values(found: Monitoring) -> dict[str, Any]:
    """What `monitor_body.html` needs."""
    return {
        "found": found,
        "headlines": HEADLINES,
        "Level": Severity,
        "charts": _charts,
        "plainly": plainly,
        "shown": shown,
        "span": _span,
        "label": lambda name: catalogue()[name].label if name in catalogue() else name,
        "limits": {
            "prompt": MAX_SMD,
            "group": MAX_GROUP_SMD,
            "qwk": MIN_QWK,
            "pearson": MIN_PEARSON,
        },
        "feature_limit": signals.MAX_FEATURE_SHIFT,
        "most_subsets": MOST_SUBSETS,
    }


def plainly(gap: Gap | None) -> str:
    """How often the raters agreed with the machine, and by how much it is higher."""
    if gap is None:
        return "There is no rating to compare with, so nobody knows if these scores match yours."
    step = "1 point" if gap.step == 1 else f"{gap.step:g} points"
    side = f"{abs(gap.higher):.1f} points {'higher' if gap.higher > 0 else 'lower'} than you"
    return (
        f"You agreed with the machine on {gap.same:,} of {gap.rated:,} "
        f"({gap.same / gap.rated:.0%}), and were within {step} on {gap.near:,}. "
        f"On average it scores {side if abs(gap.higher) >= 0.05 else 'the same as you'}."
    )


def shown(value: float, spec: str = ".2f") -> str:
    return "–" if math.isnan(value) else f"{value:{spec}}".replace("-", "−")


def _span(periods: list[str]) -> str:
    return " to ".join(dict.fromkeys((periods[0], periods[-1])))


def _charts(watch: ModelWatch) -> list[Chart]:
    rows = watch.periods
    baseline = watch.score.before if watch.score else None
    return [
        chart("Responses", rows, "responses", spec=",.0f", reach=(0, 4), bars=True),
        chart("Anomalous share", rows, "anomalous", spec=".0%", reach=(0, 0.1)),
        chart(
            "Mean score",
            rows,
            "mean",
            remark="95% intervals" + ("; dashed, the baseline" if watch.score else ""),
            guide=baseline,
            margin="margin",
        ),
        *(
            chart(
                title, rows, key, remark=f"At least {least:.2f}", reach=(1,), limits=(least, None)
            )
            for title, key, least in (
                ("Quadratic kappa", "qwk_rounded", MIN_QWK),
                ("Correlation", "pearson", MIN_PEARSON),
            )
        ),
        chart(
            "Machine minus raters",
            rows,
            "smd",
            remark=f"In SD; within ±{MAX_SMD:.2f}",
            limits=(-MAX_SMD, MAX_SMD),
        ),
    ]


def as_json(found: Monitoring) -> Any:
    return FORMAT | _plain(asdict(found))


def _plain(value: Any) -> Any:
    match value:
        case dict():
            return {key: _plain(each) for key, each in value.items()}
        case list():
            return [_plain(each) for each in value]
        case Severity():
            return str(value)
        case float():
            return value if math.isfinite(value) else None
    return value


def as_rows(found: Monitoring) -> Iterator[Row]:
    """Each period: for the whole of a model, and within each prompt and group."""
    for watch in found.models:
        parts = [("all", "", watch.periods)]
        for kind, subsets in (("prompt", watch.prompts), (found.group_name, watch.groups)):
            parts += [(kind, each["name"], each["periods"]) for each in subsets]
        for kind, name, periods in parts:
            for row in periods:
                place = {"model": watch.model, "by": kind, "name": name, "period": row["name"]}
                yield place | {key: value for key, value in row.items() if key != "name"}


def as_text(found: Monitoring) -> str:
    lines = []
    for watch in found.models:
        width = max(len(row["name"]) for row in [*watch.periods, {"name": found.period}])
        lines += [
            f"{watch.model}: {str(watch.verdict).upper()}",
            f"  {plainly(watch.agreement)}",
            *(f"  {signal.level!s}: {signal.message}" for signal in watch.signals),
            *(f"  {note}" for note in watch.unchecked),
            "",
            f"  {found.period:{width}}  responses  anomalous   mean  rated    QWK      r    SMD",
        ]
        for row in watch.periods:
            figures = "".join(f"{shown(row[key]):>7}" for key in ("qwk_rounded", "pearson", "smd"))
            lines.append(
                f"  {row['name']:{width}}{row['responses']:>11,}{row['anomalous']:>11.0%}"
                f"{shown(row['mean']):>7}{row['rated']:>7,}{figures}"
            )
        lines.append("")
    if not found.models:
        lines.append("Nothing has been scored yet.")
    return "\n".join([*lines, *found.notes]).rstrip()
