"""A mistyped path, or a drive that is not there, must not cost the results of the run before."""

from collections.abc import Sequence
from pathlib import Path

from oracy.batch.inputs import names
from oracy.batch.inputs.responses import Collection, Response
from oracy.core.errors import MissingError, UsageError
from oracy.core.results import Status
from oracy.formats.outputs import Outputs
from oracy.formats.tables.reading import read_columns


def claim_table(table: Path, collection: Collection, *beside: Path) -> Outputs:
    """Before a run whose output is one table, and any files `beside` it."""
    check_inputs(table, collection.responses)
    outputs = Outputs(table.parent, "")
    outputs.claim([table, *beside], collection.files())
    return outputs


def check_inputs(table: Path, responses: Sequence[Response]) -> None:
    """Before a run: an input that was named, and is not there, may have held those results."""
    for response in responses:
        if isinstance(response.fault, MissingError) and not response.manifest:
            check_loss(table, responses, f"{response.name}: {response.fault}")
            return


def check_loss(table: Path, responses: Sequence[Response], cause: str) -> None:
    """Refuse to replace a table that has results for responses that are not here."""
    if not table.is_file() or not table.stat().st_size:
        return
    try:
        columns = read_columns(table, ("id", "status"))[1]
        rows = zip(columns["id"], columns["status"], strict=True)
        earlier = [id for id, status in rows if status != Status.UNREADABLE]
    except (UsageError, KeyError):
        earlier = ["an earlier run"]
    here = {each.id for each in responses if each.is_here}
    if gone := [id for id in earlier if id not in here]:
        raise MissingError(
            f"{cause} Nothing was written, since {table} has the results of {names.listed(gone)}."
        )
