"""`oracy wer`: how many words the recogniser gets wrong."""

from dataclasses import asdict, dataclass
from pathlib import Path

import pandas as pd

from oracy.batch.inputs.responses import Response, collect
from oracy.batch.runner import Options, Runner
from oracy.core.analysis import Analysis
from oracy.core.errors import MissingError, UsageError
from oracy.core.results import ResponseScore
from oracy.evaluation.recognition import WordErrors, word_errors
from oracy.formats import tables
from oracy.formats.outputs import claim_file
from oracy.formats.tables import TableSource


@dataclass(frozen=True)
class Recognition:
    total: WordErrors
    responses: pd.DataFrame
    without_reference: int
    unreadable: int


def wer(
    table: TableSource,
    reference: str = "reference",
    recognized: str | None = None,
    *,
    output: str | Path | None = None,
    fillers: bool = False,
    recognizer: str = "whisper",
    jobs: int | None = None,
    progress: bool = False,
) -> Recognition:
    """Word error rate and word accuracy, for each row that has a reference and for all together.

    Without the column `recognized`, the table is a manifest, and its recordings are heard.
    """
    if output is not None:
        tables.check_writable(Path(output))
    saving = claim_file(output, table)
    frame = tables.as_table(table, [reference, *filter(None, [recognized])])
    references = tables.texts(frame, reference)
    ids = frame.index.tolist()
    if tables.find_column(frame, "id"):
        tables.check_unique(frame, "id")
        ids = tables.texts(frame, "id").tolist()
    rows = [row for row, words in enumerate(references) if words]
    if not rows:
        raise UsageError(f"{tables.source_of(frame)}: the column {reference} is empty.")

    heard: dict[int, str]
    if recognized:
        heard = dict(enumerate(tables.texts(frame, recognized)))
    elif isinstance(table, pd.DataFrame) or not tables.find_column(frame, "audio"):
        raise UsageError(
            f"{tables.source_of(frame)}: name the column of recognised words with --recognized, "
            "or give a manifest with a column audio."
        )
    else:
        responses = collect(table).responses
        ids = [response.id for response in responses]
        heard = _hear(responses, rows, Options(recognizer, jobs, progress=progress))

    errors = {r: word_errors(references[r], heard[r], fillers=fillers) for r in rows if r in heard}
    by_response = pd.DataFrame(
        {"id": ids[row], "wer": each.wer, "word_accuracy": each.word_accuracy}
        | asdict(each)
        | {"reference": references[row], "recognized": heard[row]}
        for row, each in errors.items()
    )
    if output is not None:
        with saving:
            tables.write_table(by_response, Path(output))
    total = sum(errors.values(), WordErrors())
    return Recognition(total, by_response, len(frame) - len(rows), len(rows) - len(errors))


def _hear(responses: list[Response], rows: list[int], options: Options) -> dict[int, str]:
    chosen, heard = [responses[row] for row in rows], {}
    for response in chosen:
        # A given transcript would stand in for the recogniser that is being measured.
        response.cells = {}
        if response.location is None:
            response.fault = MissingError("it names no recording.")

    def receive(index: int, result: str | ResponseScore) -> None:
        if isinstance(result, str):
            heard[rows[index]] = result

    Runner(chosen, options).run(lambda _: _recognized, receive)
    return heard


def _recognized(response: Response, analysis: Analysis, recording: Path | None) -> str:
    return analysis.recognized
