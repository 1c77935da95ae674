from typing import Annotated

import oracy
from oracy.cli import workbench_options as shared
from oracy.cli.batch_options import Folder, Plugin
from oracy.cli.messages import say


def feature_report(
    table: shared.Table,
    output: Folder,
    human: Annotated[str | None, shared.column("The ratings.  [default: human]")] = None,
    features: shared.Features = None,
    length: Annotated[str | None, shared.column("A response's length.  [default: numwds]")] = None,
    plugin: Plugin = None,
) -> None:
    """Describe a table of features: distributions, Q-Q plots and correlations."""
    oracy.feature_report(
        table, human, output=output, features=shared.split(features), length=length
    )
    say(f"The report is {output / 'report.html'}")
