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

from oracy.batch.features import about_path
from oracy.core.thresholds import Thresholds
from oracy.formats import tables
from oracy.formats.tables import TableSource
from oracy.measures.catalogue import catalogue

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
    if about and about.get("thresholds") != asdict(Thresholds()):
        warnings.warn(
            "The table was measured with its own pause thresholds, and `oracy score` uses the "
            "usual ones. Use a model only on tables that were measured as its own was.",
            stacklevel=3,
        )
    origin = {key: about.get(key) or None for key in ("recognizer", "feature_version")}
    if about and set(features) & set(catalogue()):
        origin["scripted"] = is_scripted(table)
    if unknown := sorted(about.get("own_features", {}).keys() - {*catalogue(), *features}):
        log.info("The table's %s can be used with --plugin.", ", ".join(unknown))
    return origin
