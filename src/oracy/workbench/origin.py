"""What a table of features says of how it was made."""

import json
import logging
import warnings
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from oracy.batch.features import THRESHOLD_COLUMNS, about_path
from oracy.core.errors import UsageError
from oracy.core.thresholds import Thresholds
from oracy.formats import tables
from oracy.formats.tables import TableSource
from oracy.measures.catalogue import CATALOGUE, catalogue
from oracy.scoring.model import Model

log = logging.getLogger(__name__)


def is_scripted(measured: pd.DataFrame) -> bool | None:
    """Whether the responses in a table of features had a text; None if only some did."""
    names = [name for name in ("numwds", "completeness") if tables.find_column(measured, name)]
    if len(names) < 2:
        return None
    words, completeness = (tables.numbers(measured, name) for name in names)
    kinds = set(~np.isnan(completeness[words > 0]))
    return bool(kinds.pop()) if len(kinds) == 1 else None


def origin_of(source: TableSource, table: pd.DataFrame, features: Iterable[str]) -> dict[str, Any]:
    """The fields of a `Model` that say what it expects, as far as they are known."""
    about = table.attrs
    if "feature_version" not in about and isinstance(source, str | Path):
        with suppress(OSError, ValueError, TypeError):
            about = dict(json.loads(about_path(Path(source)).read_bytes()))
    if about.get("format") != "oracy-features":
        about = {}
    origin = {key: about.get(key) or None for key in ("recognizer", "feature_version")}
    # From its own columns first, since a table is copied and saved without the file beside it.
    origin["scripted"] = is_scripted(table)
    stated = {
        name: set(tables.numbers(table, column))
        for name, column in THRESHOLD_COLUMNS.items()
        if tables.find_column(table, column)
    }
    if any(len(values) > 1 or np.isnan(*values) for values in stated.values()):
        raise UsageError(
            f"{tables.source_of(table)}: its rows were measured with different pauses."
        )
    seconds = {name: float(*values) for name, values in stated.items()} or about.get("thresholds")
    if seconds and set(features) & set(CATALOGUE):
        origin["thresholds"] = Thresholds(**seconds)
    if unknown := sorted(about.get("own_features", {}).keys() - {*catalogue(), *features}):
        log.info("The table's %s can be used with --plugin.", ", ".join(unknown))
    return origin


def check_thresholds(model: Model, origin: dict[str, Any], table: pd.DataFrame) -> None:
    """Refuse a table whose pauses are not the ones that the model was fitted on."""
    theirs, source = origin.get("thresholds"), tables.source_of(table)
    if theirs and model.thresholds and theirs != model.thresholds:
        raise UsageError(
            f"{source} was measured with {_options(theirs)}, and the model {model.name} was fitted "
            f"with {_options(model.thresholds)}. Measure the table again with those."
        )
    if theirs and not model.thresholds and theirs != Thresholds():
        warnings.warn(
            f"{source} was measured with {_options(theirs)}, and the model {model.name} does not "
            "say what it was fitted with. Its scores hold only if that was the same.",
            stacklevel=3,
        )


def _options(thresholds: Thresholds) -> str:
    return " ".join(f"--{name.replace('_', '-')} {s:g}" for name, s in asdict(thresholds).items())
