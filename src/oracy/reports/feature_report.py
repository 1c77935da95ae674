"""A study of features as one self-contained page."""

from collections.abc import Mapping
from typing import Any

from oracy.evaluation.features import FeatureStudy
from oracy.measures.catalogue import catalogue
from oracy.reports import pages, plots


def render_features(study: FeatureStudy, about: Mapping[str, Any]) -> str:
    shapes = plots.shapes({str(name): each.to_numpy() for name, each in study.values.items()})
    varying = study.correlations.loc[list(shapes), list(shapes)]
    return pages.render(
        "feature_report.html",
        about=about,
        summary=study.summary.to_dict("records"),
        twins=study.twins.to_dict("records"),
        shapes=shapes,
        correlation_map=plots.correlation_map(varying) if len(shapes) > 1 else None,
        catalogue=catalogue(),
    )
