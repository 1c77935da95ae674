from typing import Annotated

from typer import Exit, Option

from oracy.cli import batch_options as shared
from oracy.cli.messages import print_table, say


def score(
    inputs: shared.Inputs,
    output: shared.Folder,
    form: shared.Form = None,
    prompt: shared.Prompt = None,
    text: shared.Text = None,
    voice: shared.Voice = None,
    model: Annotated[
        str | None,
        Option(
            "--model",
            metavar="MODEL",
            help="practice, speechrater, read-aloud, or a model file.  [default: practice; "
            "with a text, read-aloud]",
        ),
    ] = None,
    no_reports: Annotated[
        bool, Option("--no-reports", help="Write only the tables and the index.")
    ] = False,
    no_audio: Annotated[bool, Option("--no-audio", help="Keep voices out of the reports.")] = False,
    recognizer: shared.Recognizer = "whisper",
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
    cache: shared.Cache = None,
    no_cache: shared.NoCache = False,
    plugin: shared.Plugin = None,
) -> None:
    """Score recordings, and write tables and reports."""
    from oracy.batch.runner import Options
    from oracy.batch.score import INDEX, score_batch

    kept = shared.cache_folder(cache, no_cache, output)
    summary = score_batch(
        inputs,
        output,
        form=form,
        prompt=prompt,
        text=text,
        model=model,
        reports=not no_reports,
        audio=not no_audio,
        options=Options(recognizer, jobs, scheduler, kept, progress=True, voice=voice),
    )
    # Why a file is unreadable has been said already, and is too long for a table.
    responses = [
        row | {"reason": ""} if row["status"] == "unreadable" else row
        for row in summary.first_responses
    ]
    total = summary.statuses.total()
    print_table(responses, ("id", "status", "score", "scale", "reason", "advisories"), total)
    if summary.tests:
        print()
        columns = ("test", "status", "scaled", "scale", "low", "high", "cefr")
        print_table(summary.first_tests, columns, summary.tests)
    say(summary.counts)
    statuses = summary.statuses
    say(
        f"{statuses['scored']:,} scored, {statuses['anomalous']:,} anomalous. Open {output / INDEX}"
    )
    raise Exit(1 if summary.counts.failed else 0)
