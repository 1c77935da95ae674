from typing import Annotated

from typer import Context, Option

import oracy
from oracy.cli import workbench_options as shared
from oracy.cli.batch_options import Plugin
from oracy.cli.messages import say


def train_filter(
    context: Context,
    table: shared.Table,
    anomalous: Annotated[str, shared.column("1 or yes for a response that is not to be scored.")],
    output: shared.ModelFile,
    model: Annotated[
        str, Option("--model", metavar="MODEL", help="The model to add the filter to.")
    ] = "practice",
    features: Annotated[
        str | None,
        Option(metavar="A,B,...", help="[default: types,confavg,powmean,powmeandev]"),
    ] = None,
    false_positives: Annotated[
        float, Option(metavar="PERCENT", help="The most scorable responses to turn away.")
    ] = 1.0,
    speaker: shared.Speaker = None,
    plugin: Plugin = None,
) -> None:
    """Teach a model to turn away the responses that your raters would not score."""
    result = oracy.train_filter(**shared.given(context))
    figures = (f"{name.replace('_', ' ')} {value:.1f}%" for name, value in result.metrics.items())
    print(f"On held-out speakers: {', '.join(figures)}.")
    for note in (*result.notes, f"Wrote {output}"):
        say(note)
