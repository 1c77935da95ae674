from typing import Annotated

from typer import Exit, Option

from oracy.cli import batch_options as shared
from oracy.cli.messages import say
from oracy.core.thresholds import Thresholds
from oracy.formats.transcripts import Format


def transcribe(
    inputs: shared.Inputs,
    output: shared.Folder,
    format: Annotated[
        Format,
        Option(
            case_sensitive=False, help="JSON holds all that scoring needs, and is an input too."
        ),
    ] = Format.JSON,
    form: shared.Form = None,
    prompt: shared.Prompt = None,
    text: shared.Text = None,
    voice: shared.Voice = None,
    pause: shared.Pause = Thresholds.pause,
    recognizer: shared.Recognizer = "whisper",
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
    cache: shared.Cache = None,
    no_cache: shared.NoCache = False,
) -> None:
    """Write what was said and when, a file for each response."""
    from oracy.batch.runner import Options
    from oracy.batch.transcribe import transcribe_batch

    kept = shared.cache_folder(cache, no_cache, output)
    counts = transcribe_batch(
        inputs,
        output,
        format,
        form=form,
        prompt=prompt,
        text=text,
        thresholds=Thresholds(pause=pause),
        options=Options(recognizer, jobs, scheduler, kept, progress=True, voice=voice),
    )
    say(counts)
    say(f"The transcripts are in {output}")
    raise Exit(1 if counts.failed else 0)
