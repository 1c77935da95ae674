"""The rows of responses.csv and tests.csv."""

import logging
from collections.abc import Collection, Iterable
from typing import Any

from oracy.core.results import ResponseScore, TestScore

log = logging.getLogger(__name__)

Row = dict[str, Any]

RESULT_COLUMNS = (
    *("id", "audio", "test", "task", "status", "reason", "advisories", "score", "model", "scale"),
)
DETAIL_COLUMNS = (
    "words",
    "low",
    "high",
    "prompt",
    "text",
    "report",
    "held_by",
    "voice",
    "voices",
    "other_words",
)
TEST_COLUMNS = (
    *("test", "status", "responses", "raw", "scaled", "low", "high", "cefr"),
    *("scored", "scale", "form", "report"),
)
# Features have plain names, such as `fluency`, that a trait or a manifest may have too.
FEATURE_PREFIX = "feature_"


def response_row(result: ResponseScore, *, audio: str = "", test: str = "", task: str = "") -> Row:
    others = result.analysis.others if result.analysis else ()
    return {
        "id": result.id,
        "audio": audio,
        "test": test,
        "task": task,
        "status": result.status.value,
        "reason": result.reason,
        "advisories": ";".join(result.advisories),
        "score": result.score,
        "model": result.model,
        "scale": _scale(result.scale),
        **result.traits,
        "words": result.analysis.recognized if result.analysis else "",
        "low": result.low,
        "high": result.high,
        "prompt": result.task.prompt or "",
        "text": result.task.text or "",
        "held_by": result.held_by,
        "voice": result.analysis and result.analysis.voice,
        "voices": (result.analysis and result.analysis.voices) or None,
        "other_words": " / ".join(turn.text for turn in others),
        **{FEATURE_PREFIX + each.feature: each.value for each in result.contributions},
    }


def test_row(total: TestScore) -> Row:
    present = [each for each in total.responses if each is not None]
    return {
        "test": total.test,
        "status": total.status.value,
        "responses": len(present),
        "raw": total.raw,
        "scaled": _plain(total.scaled),
        "low": _plain(total.low),
        "high": _plain(total.high),
        "cefr": total.cefr,
        "scored": sum(each.score is not None for each in present),
        "scale": _scale(total.scale),
        "form": total.form,
    }


def carried_names(columns: Iterable[str], ours: Collection[str]) -> dict[str, str]:
    """The output's name for each column of a manifest, so that none is lost to one of ours."""
    names = {column: column for column in columns}
    for column in names:
        while names[column] in ours or (names[column] != column and names[column] in names):
            names[column] = f"manifest_{names[column]}"
        if names[column] != column:
            log.info("The manifest's column %s is written as %s.", column, names[column])
    return names


def _scale(scale: tuple[float, float] | None) -> str:
    # A spreadsheet would take "1-4" for a date.
    return f"{scale[0]:g} to {scale[1]:g}" if scale else ""


def _plain(number: float | None) -> float | None:
    return int(number) if number is not None and number == int(number) else number
