from pathlib import Path
from typing import Annotated

from typer import Option

import oracy
from oracy.cli import workbench_options as shared
from oracy.cli.batch_options import Plugin
from oracy.cli.messages import say


def predict(
    table: shared.Table,
    model: Annotated[
        str, Option("--model", metavar="MODEL", help="A model file, or a shipped model's name.")
    ],
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="A .csv, .tsv or .parquet file.")
    ],
    column: Annotated[str, shared.column("What to call the scores.")] = "predicted",
    prompt: Annotated[
        str | None, shared.column("Each response's prompt.  [default: as in training]")
    ] = None,
    plugin: Plugin = None,
) -> None:
    """Add a model's scores to a table of features."""
    result = oracy.predict(table, model, output=output, column=column, prompt=prompt)
    say(f"Wrote {output}, with {result[column].count():,} scores.")
