"""Score spoken English.

>>> engine = oracy.Engine()
>>> engine.score("answer.wav", prompt="Describe a place that you like.").score
>>> oracy.features("recordings/")
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from oracy import features
from oracy.errors import OracyError, SetupError, UnreadableError, UsageError

if TYPE_CHECKING:
    from oracy.analysis import Analysis
    from oracy.engine import Engine
    from oracy.features.sample import Thresholds
    from oracy.scoring.forms import Form
    from oracy.scoring.model import Model
    from oracy.scoring.results import ResponseScore, TestScore
    from oracy.task import Task
    from oracy.workbench.calibration import calibrate
    from oracy.workbench.evaluation import evaluate
    from oracy.workbench.feature_report import feature_report
    from oracy.workbench.filtering import train_filter
    from oracy.workbench.prediction import predict
    from oracy.workbench.training import train
    from oracy.workbench.word_errors import wer

__version__ = "0.1.0"
__all__ = [
    "Analysis",
    "Engine",
    "Form",
    "Model",
    "OracyError",
    "ResponseScore",
    "SetupError",
    "Task",
    "TestScore",
    "Thresholds",
    "UnreadableError",
    "UsageError",
    "calibrate",
    "evaluate",
    "feature_report",
    "features",
    "predict",
    "train",
    "train_filter",
    "wer",
]

# Each name is imported at its first use, so that `import oracy` is instant.
_HOMES = {
    "Analysis": "oracy.analysis",
    "Engine": "oracy.engine",
    "ResponseScore": "oracy.scoring.results",
    "Task": "oracy.task",
    "TestScore": "oracy.scoring.results",
    "Thresholds": "oracy.features.sample",
    "Form": "oracy.scoring.forms",
    "Model": "oracy.scoring.model",
    "calibrate": "oracy.workbench.calibration",
    "evaluate": "oracy.workbench.evaluation",
    "feature_report": "oracy.workbench.feature_report",
    "predict": "oracy.workbench.prediction",
    "train": "oracy.workbench.training",
    "train_filter": "oracy.workbench.filtering",
    "wer": "oracy.workbench.word_errors",
}


class _FeaturesPackage(ModuleType):
    def __call__(self, *inputs: Any, **options: Any) -> Any:
        """A data frame with a row for each response. See `oracy.batch.features.features_table`."""
        return import_module("oracy.batch.features").features_table(*inputs, **options)


# `oracy.features` names both a package and a function, so the package can be called.
features.__class__ = _FeaturesPackage


def __getattr__(name: str) -> object:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module 'oracy' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
