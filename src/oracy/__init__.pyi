from .batch.features import features as features
from .core.analysis import Analysis as Analysis
from .core.errors import OracyError as OracyError
from .core.errors import SetupError as SetupError
from .core.errors import UnreadableError as UnreadableError
from .core.errors import UsageError as UsageError
from .core.findings import Finding as Finding
from .core.results import ResponseScore as ResponseScore
from .core.results import TestScore as TestScore
from .core.task import Task as Task
from .core.thresholds import Thresholds as Thresholds
from .engine import Engine as Engine
from .plugins import feature as feature
from .plugins import load_plugin as load_plugin
from .scoring.forms import Form as Form
from .scoring.model import Model as Model
from .workbench.calibration import calibrate as calibrate
from .workbench.evaluation import evaluate as evaluate
from .workbench.feature_report import feature_report as feature_report
from .workbench.filtering import train_filter as train_filter
from .workbench.prediction import predict as predict
from .workbench.training import train as train
from .workbench.word_errors import wer as wer

__version__: str
