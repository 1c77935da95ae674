"""The one reader and the one writer of tables, for every command."""

import lazy_loader

# A batch reads and writes its tables without the time that pandas takes to load.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
