"""What a table of features says of how it was made."""

import json
import warnings
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from oracy.core.thresholds import Thresholds
from oracy.formats import tables
from oracy.formats.tables import TableSource


def origin_of(source: TableSource, table: pd.DataFrame, features: Iterable[str]) -> dict[str, Any]:
    """The fields of a `Model` that say what it expects, as far as they are known."""
    from oracy.batch.features import about_path
    from oracy.measures.catalogue import CATALOGUE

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
    if tables.find_column(table, "text") and about and set(features) & set(CATALOGUE):
        origin["scripted"] = bool((tables.texts(table, "text") != "").all())
    return origin
