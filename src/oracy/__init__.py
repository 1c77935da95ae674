"""Score spoken English.

>>> engine = oracy.Engine()
>>> engine.score("answer.wav", prompt="Describe a place that you like.").score
>>> oracy.features("recordings/")
"""

import os

import lazy_loader

from oracy.core.environment import NO_TELEMETRY

# Here, because every process that runs our code comes this way first: a Dask worker too.
os.environ.update(NO_TELEMETRY)

__version__ = "0.1.0"
# The public names are in `__init__.pyi`. Each is imported at its first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
