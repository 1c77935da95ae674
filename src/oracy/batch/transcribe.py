"""Many recordings to a transcript file each."""

import logging
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from oracy.batch.inputs import names
from oracy.batch.inputs.grouping import with_tasks
from oracy.batch.inputs.responses import Inputs, Response
from oracy.batch.runner import Counts, Options, Runner
from oracy.core import outputs
from oracy.core.analysis import Analysis
from oracy.core.errors import UnreadableError
from oracy.core.files import StrPath, write_text
from oracy.core.results import ResponseScore
from oracy.core.thresholds import Thresholds
from oracy.engine import load_form
from oracy.formats.transcripts import Format
from oracy.formats.transcripts.saved import is_saved, read_saved
from oracy.formats.transcripts.writing import render
from oracy.scoring.forms import Form

log = logging.getLogger(__name__)


def transcribe_batch(
    inputs: Inputs,
    out: Path,
    format: Format | str = Format.JSON,
    *,
    form: Form | StrPath | None = None,
    text: str | None = None,
    thresholds: Thresholds | None = None,
    options: Options | None = None,
) -> Counts:
    """Write `ID.json`, or another format, for each response."""
    format, pause = Format(format), (thresholds or Thresholds()).pause
    collection = with_tasks(inputs, load_form(form), None, text)
    responses = collection.responses
    runner = Runner(responses, options or Options())
    files = names.file_names(response.id for response in responses)
    paths = [out / f"{name}{format.suffix}" for name in files]
    outputs.protect(collection.files(), paths)
    outputs.make_folder(out)

    def receive(index: int, content: str | ResponseScore) -> None:
        if isinstance(content, ResponseScore):
            return
        if _holds_other_work(paths[index]):
            log.warning("%s was edited, so it is kept. Delete it to have a new one.", paths[index])
        else:
            write_text(paths[index], content)

    runner.run(
        lambda index: partial(
            _render, format=format, folder=paths[index].parent.absolute(), pause=pause
        ),
        receive,
    )
    outputs.remove_drafts((path.parent for path in paths), runner.started)
    return runner.counts


def _render(response: Response, analysis: Analysis, recording: Path | None, **how: Any) -> str:
    return render(analysis, **how)


def _holds_other_work(path: Path) -> bool:
    """Whether someone corrected the file, or tried to, or made it themselves."""
    if not is_saved(path) or not path.is_file() or not path.stat().st_size:
        return False
    with suppress(UnreadableError):
        return read_saved(path).corrected
    return True
