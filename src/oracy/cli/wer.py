from pathlib import Path
from typing import Annotated

from typer import Context, Exit, Option

import oracy
from oracy.cli import batch_options as batch
from oracy.cli import workbench_options as shared
from oracy.cli.messages import say


def wer(
    context: Context,
    table: shared.Table,
    reference: Annotated[str, shared.column("What was really said.")] = "reference",
    recognized: Annotated[
        str | None, shared.column("The recognised words.  [default: hear the column audio]")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="A table of each response.")
    ] = None,
    fillers: Annotated[bool, Option("--fillers", help="Count uh and um as words.")] = False,
    recognizer: batch.Recognizer = "whisper",
    jobs: batch.Jobs = None,
) -> None:
    """Measure word error rate and word accuracy against reference transcripts."""
    result = oracy.wer(**shared.given(context), progress=True)
    total = result.total
    if total.reference_words:
        print(f"Word error rate {total.wer:.2f}%, word accuracy {total.word_accuracy:.2f}%")
    print(
        f"{total.reference_words:,} words in {len(result.responses):,} responses: "
        f"{total.substitutions:,} substituted, {total.deletions:,} deleted, "
        f"{total.insertions:,} inserted"
    )
    if result.without_reference:
        say(f"Left out {result.without_reference:,} rows with no {reference}.")
    raise Exit(1 if result.unreadable else 0)
