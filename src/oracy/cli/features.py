from typing import Annotated

from typer import Exit, Option

from oracy.cli import batch_options as shared
from oracy.cli.messages import say
from oracy.core.errors import UsageError
from oracy.core.thresholds import Thresholds


def features(
    inputs: Annotated[list[str] | None, shared.INPUTS] = None,
    output: shared.Table = None,
    listing: Annotated[bool, Option("--list", help="Print what each feature is.")] = False,
    form: shared.Form = None,
    prompt: shared.Prompt = None,
    text: shared.Text = None,
    voice: shared.Voice = None,
    pause: shared.Pause = Thresholds.pause,
    chunk: Annotated[
        float, Option(metavar="SECONDS", help="The shortest silence that ends a chunk.")
    ] = Thresholds.chunk,
    long_pause: Annotated[
        float, Option(metavar="SECONDS", help="The shortest silence that is a long pause.")
    ] = Thresholds.long_pause,
    recognizer: shared.Recognizer = "whisper",
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
    cache: shared.Cache = None,
    no_cache: shared.NoCache = False,
    plugin: shared.Plugin = None,
) -> None:
    """Measure responses: a row for each, a column for each feature."""
    if listing:
        _print_catalogue()
        return
    if not inputs:
        raise UsageError("Name the recordings, folders or manifests to measure, or give --list.")
    from oracy.batch.features import about_path, write_features
    from oracy.batch.runner import Options

    kept = shared.cache_folder(cache, no_cache, output and output.parent)
    counts = write_features(
        inputs,
        output,
        form=form,
        prompt=prompt,
        text=text,
        thresholds=Thresholds(pause, chunk, long_pause),
        options=Options(recognizer, jobs, scheduler, kept, progress=True, voice=voice),
    )
    say(counts)
    if output:
        say(f"Wrote {output}, with its versions and thresholds in {about_path(output).name}")
    raise Exit(1 if counts.failed else 0)


def _print_catalogue() -> None:
    from oracy.measures.catalogue import catalogue

    for each in catalogue().values():
        better = f", {each.better.name.lower()} is better" if each.better else ""
        about = ", ".join(filter(None, (each.trait, each.unit)))
        print(f"{each.name}  ({about}{better})")
        print(f"    {each.label}: {each.formula} [{each.source}]")
