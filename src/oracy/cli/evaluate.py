from typing import Annotated

from typer import Context, Option

import oracy
from oracy.cli import workbench_options as shared
from oracy.cli.batch_options import Folder
from oracy.cli.messages import say


def evaluate(
    context: Context,
    table: shared.Table,
    machine: Annotated[str, shared.column("The machine's scores.")],
    human: shared.Human,
    output: Folder,
    scale: shared.Scale = None,
    step: shared.Step = None,
    group: shared.Group = None,
    features: shared.Features = None,
    outside: shared.Outside = None,
    cut: Annotated[
        list[float] | None,
        Option(metavar="SCORE", help="The lowest passing score of a response. Repeatable."),
    ] = None,
    total_cut: Annotated[
        list[float] | None,
        Option(metavar="SUM", help="The lowest passing sum of a test. Repeatable."),
    ] = None,
    interval: Annotated[
        tuple[str, str] | None,
        Option(metavar="LOW HIGH", help="The columns that bound the machine's interval."),
    ] = None,
    speaker: shared.Speaker = None,
    prompt: shared.Prompt = None,
    test: Annotated[str | None, shared.column("Each response's test.  [default: test]")] = None,
    task: Annotated[str | None, shared.column("Each response's task.  [default: task]")] = None,
) -> None:
    """Hold machine scores against human ones, and against the field's thresholds."""
    options = shared.given(context)
    cuts, total_cuts = options.pop("cut", ()), options.pop("total_cut", ())
    result = oracy.evaluate(**options, cuts=cuts, total_cuts=total_cuts)
    for note in result.metrics["notes"]:
        say(note)
    shared.show_verdict(result, output)
