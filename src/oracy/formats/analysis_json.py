"""An analysis as JSON, so that a recording is heard once and studied many times."""

import json
from dataclasses import fields, replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from oracy.core.analysis import Analysis
from oracy.core.errors import UnreadableError
from oracy.core.task import unless_blank
from oracy.core.thresholds import Thresholds
from oracy.formats.provenance import (
    Saved,
    checksum,
    in_order,
    locate,
    route,
    turns_checksum,
    with_corrected_turns,
)

FORMAT = "oracy-analysis"
VERSION = 1


def dumps(analysis: Analysis, folder: Path | None = None, pause: float = Thresholds.pause) -> str:
    """The JSON of a file in `folder`. Each word has a line to itself, for those who correct it."""
    record = {"format": FORMAT, "version": VERSION} | _present(analysis)
    sound = record.pop("sound", None)
    record |= {
        "audio_relative": route(analysis.audio, folder),
        "pauses": [span._asdict() for span in analysis.pauses(pause) if analysis.timed],
        "checksums": _checksums(analysis) | {"measured": _measured(json.loads(_encode(record)))},
        "sound": sound,
    }
    lines = []
    for key, value in record.items():
        if key in ("words", "turns") and isinstance(value, tuple) and value:
            lines.append(f' "{key}": [\n  ' + ",\n  ".join(map(_encode, value)) + "\n ]")
        elif value is not None:
            lines.append(f' "{key}": {_encode(value)}')
    # A file name that is not valid Unicode survives as JSON's own escapes.
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode(errors="backslashreplace").decode()


def loads(content: str | bytes, name: str = "saved analysis") -> Analysis:
    return _parse(content, name)[0]


def read_json(path: Path) -> Saved:
    analysis, record = _parse(path.read_bytes(), str(path))
    relative = record.get("audio_relative")
    audio = locate(path, analysis.audio, relative if isinstance(relative, str) else None)
    analysis = replace(analysis, audio=audio, text=unless_blank(analysis.text))
    now, then = _checksums(analysis), record.get("checksums")
    then = then if isinstance(then, dict) else {}
    changed = {key for key in (*now, *then) if now.get(key) != then.get(key)}
    if changed & {"turns", "voice"} and "turns" in then:
        return _recast(analysis, path, changed, had_several=then.get("voices") != "1")
    if changed & {"words", "heard"}:
        return Saved(analysis, _as_said(analysis, str(then.get("misread"))), corrected=True)
    if now["recognized"] != then.get("recognized"):
        return Saved(analysis, analysis.recognized, corrected=True)
    if now["text"] != then.get("text", now["text"]):
        return Saved(analysis, corrected=True)
    _check_times(analysis, path)
    if "measured" in then:
        return Saved(analysis, adjusted=then["measured"] != _measured(record))
    return Saved(analysis, adjusted=_times_disagree(analysis, record))


def _recast(analysis: Analysis, path: Path, changed: set[str], *, had_several: bool) -> Saved:
    if "voice" in changed and analysis.voice not in (None, *(t.voice for t in analysis.turns)):
        raise UnreadableError(
            f"{path}: its voice is {analysis.voice}, but no turn is that voice's."
        )
    transcript = None
    # The recogniser's own words are heard again, and a person's are shared out by the new turns.
    if analysis.recognizer == "transcript" or changed & {"words", "heard"}:
        transcript = in_order(
            ((word.start, word.heard or word.text) for word in analysis.tokens),
            ((word.start, word.text) for turn in analysis.turns for word in turn.words),
        )
    if "recognized" in changed:
        raise UnreadableError(
            f"{path}: `recognized` has no times, so it cannot be shared out by changed turns. "
            "Correct the `words` instead."
        )
    analysis = with_corrected_turns(analysis, path, had_several=had_several or "voice" in changed)
    return Saved(analysis, transcript, corrected=True, recast=True)


def _present(value: Any) -> dict[str, Any]:
    pairs = ((field.name, getattr(value, field.name)) for field in fields(value))
    return {name: value for name, value in pairs if value is not None}


_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_present).encode


def _checksums(analysis: Analysis) -> dict[str, str]:
    checksums = {
        "words": checksum(word.text for word in analysis.tokens),
        "recognized": checksum([analysis.recognized]),
        "text": checksum([analysis.text or ""]),
    }
    if analysis.turns:
        checksums["turns"] = turns_checksum(analysis.turns)
        checksums |= {"voice": str(analysis.voice), "voices": str(analysis.voices)}
    if misread := [word for word in analysis.tokens if word.heard]:
        checksums["heard"] = checksum(f"{word.text}:{word.heard}" for word in misread)
        checksums["misread"] = " ".join(checksum([word.text]) for word in misread)
    return checksums


def _as_said(analysis: Analysis, misread: str) -> str:
    """A misread word is what was `heard`, unless its `text` is what someone corrected."""
    return " ".join(
        word.heard if word.heard and checksum([word.text]) in misread else word.text
        for word in analysis.tokens
    )


def _measured(record: dict[str, Any]) -> str:
    parts = [record.get(key) for key in ("words", "fragments", "ratings", "task")]
    return checksum([json.dumps(parts, sort_keys=True)])


def _times_disagree(analysis: Analysis, record: dict[str, Any]) -> bool:
    """With no checksum of them, a word's times show a change against its phones' and the pauses."""
    gaps = [span._asdict() for span in analysis.pauses(0)]
    listed = record.get("pauses")
    return (isinstance(listed, list) and any(pause not in gaps for pause in listed)) or any(
        (word.start, word.end) != (word.phones[0].start, word.phones[-1].end)
        for word in analysis.tokens
        if word.phones
    )


@cache
def _validator() -> TypeAdapter[tuple[Analysis]]:
    # A bare dataclass takes no config, but one in a tuple does.
    return TypeAdapter(tuple[Analysis], config=ConfigDict(allow_inf_nan=False))


def _parse(content: str | bytes, name: str) -> tuple[Analysis, dict[str, Any]]:
    try:
        record = json.loads(content)
    except json.JSONDecodeError as error:
        raise UnreadableError(
            f"{name}, line {error.lineno}: the JSON is broken or cut off ({error.msg})."
        ) from error
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"{name}: this is not JSON in UTF-8.") from error
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise UnreadableError(f"{name}: this is not an analysis saved by `oracy transcribe`.")
    if record.get("version") != VERSION:
        raise UnreadableError(
            f"{name}: its format is version {record.get('version')}, and this oracy reads "
            f"version {VERSION}. A newer oracy may have saved it: upgrade oracy."
        )
    try:
        return _validator().validate_python((record,))[0], record
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"[{p}]" if isinstance(p, int) else f".{p}" for p in fault["loc"][1:])
        raise UnreadableError(f"{name}, {place[1:]}: {fault['msg']}.") from error


def _check_times(analysis: Analysis, path: Path) -> None:
    if not analysis.timed:
        return
    edges = [(time, word) for word in analysis.tokens for time in (word.start, word.end)]
    if edges:
        edges = [(0.0, edges[0][1]), *edges, (analysis.duration + 0.1, edges[-1][1])]
    for (earlier, _), (later, word) in pairwise(edges):
        if later < earlier - 1e-6:
            raise UnreadableError(
                f'{path}: the times of "{word.text}" ({word.start:g} to {word.end:g} s) run '
                "backwards, overlap the word before or lie outside the recording."
            )
