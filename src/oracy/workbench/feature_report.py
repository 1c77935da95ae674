"""`oracy feature-report`: a table of features, described for a researcher."""

from pathlib import Path

import numpy as np

from oracy.evaluation.features import FeatureStudy, study_features
from oracy.formats import tables
from oracy.formats.tables import TableSource
from oracy.workbench import reading
from oracy.workbench.reading import Names, listed
from oracy.workbench.results import claim_results, write_results


def feature_report(
    table: TableSource,
    human: str | None = None,
    *,
    output: str | Path | None = None,
    features: Names = (),
    length: str | None = None,
) -> FeatureStudy:
    """Distributions and correlations. `human` and `length` are by default `human` and `numwds`."""
    frame = tables.as_table(table, [*filter(None, (human, length)), *listed(features)])
    if tables.find_column(frame, "id"):
        tables.check_unique(frame, "id")
    human = human or tables.find_column(frame, "human")
    length = length or tables.find_column(frame, "numwds")
    names = reading.feature_names(frame, features, listed(human), signal=True)
    if not names:
        raise reading.no_features(frame)
    nothing = np.full(len(frame), np.nan)
    study = study_features(
        {name: reading.read_numbers(frame, name) for name in names},
        reading.read_numbers(frame, human) if human else nothing,
        reading.read_numbers(frame, length) if length else nothing,
    )
    if output is not None:
        from oracy.reports.feature_report import render_features

        about = {"source": Path(tables.source_of(frame)).name, "n": len(frame)}
        about |= {"human": human, "length": length}
        page = render_features(study, about)
        write_results(claim_results(output, [table], study.tables), about, study.tables, page)
    return study
