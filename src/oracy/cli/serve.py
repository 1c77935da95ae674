from pathlib import Path
from typing import Annotated

from typer import Option

from oracy.cli import batch_options as shared

DATA = Path("oracy-data")


def serve(
    host: Annotated[
        str, Option("--host", metavar="ADDRESS", help="The address to listen on.")
    ] = "127.0.0.1",
    port: Annotated[int, Option("--port", metavar="N", min=0, max=65535, help="The port.")] = 8000,
    data: Annotated[
        Path, Option(metavar="DIR", help="Where the database, recordings and secret are kept.")
    ] = DATA,
    public_url: Annotated[
        str | None,
        Option(metavar="URL", help="The address that browsers use, behind an HTTPS proxy."),
    ] = None,
    form: Annotated[
        list[str] | None,
        Option(
            "--form",
            metavar="FORM",
            help="A form to offer, by name or file. Repeat it for more.  [default: all shipped]",
        ),
    ] = None,
    model: Annotated[
        str | None,
        Option("--model", metavar="MODEL", help="A shipped model or a file, as for `oracy score`."),
    ] = None,
    recognizer: shared.Recognizer = "whisper",
    jobs: shared.Jobs = None,
    sample: Annotated[
        float,
        Option(metavar="SHARE", min=0, max=1, help="The share of responses drawn for raters."),
    ] = 0.1,
    gap: Annotated[
        float,
        Option(
            metavar="POINTS",
            min=0,
            help="Adjudicate where rater and machine are further apart than this, on a 1-4 scale.",
        ),
    ] = 1.0,
    queue: Annotated[
        int, Option(metavar="N", min=1, help="How many recordings may wait to be scored.")
    ] = 500,
    plugin: shared.Plugin = None,
) -> None:
    """Run the practice test, the teacher's pages and the HTTP API."""
    from loky import cpu_count

    from oracy.engine import Engine
    from oracy.web.server import run
    from oracy.web.settings import Limits, Settings

    settings = Settings(
        data=data.absolute(),
        host=host,
        public_url=public_url,
        forms=tuple(form or ()),
        workers=cpu_count() if jobs is None else jobs,
        sample=sample,
        gap=gap,
        limits=Limits(queue=queue),
    )
    # One thread for each response: a class's answers arrive together.
    run(settings, Engine(model, recognizer, threads=1), port)
