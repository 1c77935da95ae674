from typing import Annotated

from oracy.cli import workbench_options as shared
from oracy.cli.batch_options import Folder
from oracy.cli.messages import say


def feature_report(
    table: shared.Table,
    output: Folder,
    human: Annotated[str | None, shared.column("The ratings.  [default: human]")] = None,
    features: shared.Features = None,
    length: Annotated[str | None, shared.column("A response's length.  [default: numwds]")] = None,
) -> None:
    """Describe a table of features: distributions, Q-Q plots and correlations."""
    from oracy.workbench.feature_report import feature_report as write

    write(table, human, output=output, features=shared.split(features), length=length)
    say(f"The report is {output / 'report.html'}")
