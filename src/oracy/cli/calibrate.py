from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit, Option

from oracy.cli import batch_options as batch
from oracy.cli import workbench_options as shared
from oracy.cli.messages import say


def calibrate(
    context: Context,
    manifest: Annotated[
        Path,
        Argument(metavar="MANIFEST", help="Rated recordings, or their table of features."),
    ],
    output: shared.ModelFile,
    human: shared.Raters = None,
    scale: shared.Scale = None,
    step: shared.Step = None,
    group: shared.Group = None,
    outside: shared.Outside = None,
    model: Annotated[
        str | None,
        Option(
            "--model",
            metavar="MODEL",
            help="The model to start from.  [default: practice, or read-aloud with a text]",
        ),
    ] = None,
    report: Annotated[
        Path | None,
        Option(metavar="DIR", help="Where the evaluation goes.  [default: MODEL-evaluation]"),
    ] = None,
    prompt: batch.Prompt = None,
    text: batch.Text = None,
    recognizer: batch.Recognizer = "whisper",
    jobs: batch.Jobs = None,
    scheduler: batch.Scheduler = None,
    cache: batch.Cache = None,
    no_cache: batch.NoCache = False,
    plugin: batch.Plugin = None,
) -> None:
    """Fit a model to your own raters' scores of recordings, and evaluate it."""
    from oracy.workbench import calibration

    options = shared.given(context)
    options["cache"] = batch.cache_folder(cache, options.pop("no_cache"), output.parent)
    result = calibration.calibrate(**options, progress=True)
    shared.show_training(result)
    shared.show_verdict(result.evaluation, report or calibration.report_folder(output))
    say(f"Wrote {output}. Use it with: oracy score --model {output}")
    raise Exit(1 if result.unreadable else 0)
