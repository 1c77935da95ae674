from typer import Exit

from oracy.cli import batch_options as shared
from oracy.cli.messages import say


def feedback(
    inputs: shared.Inputs,
    output: shared.Table = None,
    form: shared.Form = None,
    prompt: shared.Prompt = None,
    text: shared.Text = None,
    voice: shared.Voice = None,
    recognizer: shared.Recognizer = "whisper",
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
    cache: shared.Cache = None,
    no_cache: shared.NoCache = False,
) -> None:
    """List errors of grammar, words, sounds and stress, a row for each."""
    from oracy.batch.findings import write_findings
    from oracy.batch.runner import Options

    kept = shared.cache_folder(cache, no_cache, output and output.parent)
    counts = write_findings(
        inputs,
        output,
        form=form,
        prompt=prompt,
        text=text,
        options=Options(recognizer, jobs, scheduler, kept, progress=True, voice=voice),
    )
    say(counts)
    if output:
        say(f"Wrote {output}")
    raise Exit(1 if counts.failed else 0)
