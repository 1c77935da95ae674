"""Score spoken English.

>>> engine = oracy.Engine()
>>> engine.score("answer.wav", prompt="Describe a place that you like.").score
>>> oracy.features("recordings/")
"""

from importlib import import_module
from typing import TYPE_CHECKING

from oracy.core.errors import OracyError, SetupError, UnreadableError, UsageError

if TYPE_CHECKING:
    from oracy.batch.features import features
    from oracy.core.analysis import Analysis
    from oracy.core.results import ResponseScore, TestScore
    from oracy.core.task import Task
    from oracy.core.thresholds import Thresholds
    from oracy.engine import Engine
    from oracy.plugins import feature, load_plugin
    from oracy.scoring.forms import Form
    from oracy.scoring.model import Model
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
    "feature",
    "feature_report",
    "features",
    "load_plugin",
    "predict",
    "train",
    "train_filter",
    "wer",
]

# Each name is imported at its first use, so that `import oracy` is instant.
_HOMES = {
    "Analysis": "oracy.core.analysis",
    "Engine": "oracy.engine",
    "ResponseScore": "oracy.core.results",
    "Task": "oracy.core.task",
    "TestScore": "oracy.core.results",
    "Thresholds": "oracy.core.thresholds",
    "Form": "oracy.scoring.forms",
    "Model": "oracy.scoring.model",
    "calibrate": "oracy.workbench.calibration",
    "evaluate": "oracy.workbench.evaluation",
    "feature_report": "oracy.workbench.feature_report",
    "features": "oracy.batch.features",
    "feature": "oracy.plugins",
    "load_plugin": "oracy.plugins",
    "predict": "oracy.workbench.prediction",
    "train": "oracy.workbench.training",
    "train_filter": "oracy.workbench.filtering",
    "wer": "oracy.workbench.word_errors",
}


def __getattr__(name: str) -> object:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module 'oracy' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
