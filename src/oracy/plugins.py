"""A feature of your own: declaring it, loading its file, and carrying it to a worker."""

import functools
import inspect
import io
import math
import pickle
import sys
import threading
import traceback
import uuid
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, TypeVar, overload

import cloudpickle

from oracy.core import watchdog
from oracy.core.errors import UnreadableError, UsageError
from oracy.formats.tables.grids import header_key
from oracy.formats.tables.manifest import COLUMNS
from oracy.measures.catalogue import CATALOGUE, OWN
from oracy.measures.declaration import Better, Feature, Needs, Trait
from oracy.measures.sample import Sample
from oracy.scoring.model import CONTENT_FEATURES

Function = TypeVar("Function", bound=Callable[..., Any])

_TAKEN = (*CATALOGUE, *CONTENT_FEATURES, *COLUMNS, "status", "reason", "words", "human", "human2")
_sources: dict[str, bytes] = {}
"""The plug-in files that this process has loaded, by their paths."""
_running: ContextVar[str] = ContextVar("running", default="")
_beside: set[str] = set()
"""The modules that plug-in files have imported from their own folders."""
_loading = threading.RLock()
# These come of the plug-in, and not of a response, so they would fail every one.
_BROKEN = (OSError, ImportError, NameError, AttributeError)


@overload
def feature(function: Function, /) -> Function: ...
@overload
def feature(
    *,
    unit: str = "",
    better: Literal["higher", "lower"] | None = None,
    needs: Literal["words", "speech", "sound"] = "words",
) -> Callable[[Function], Function]: ...
def feature(
    function: Any = None, /, *, unit: str = "", better: str | None = None, needs: str = "words"
) -> Any:
    """Make a function of an `Analysis` a feature, under the function's name.

    It gives a number, or None where there is none. With a parameter `task`, it gets the `Task`
    too. It is not called for a response that lacks what it `needs`.
    """
    if better not in (None, "higher", "lower") or needs not in ("words", "speech", "sound"):
        raise UsageError("A feature's better is higher or lower; its needs words, speech or sound.")

    def declare(function: Function) -> Function:
        name = getattr(function, "__name__", repr(function))
        if not name.isidentifier():
            raise UsageError('@oracy.feature goes above a def, as in @oracy.feature(unit="s").')
        others = (*_TAKEN, *OWN.get().keys() - {name})
        if taken := next((each for each in others if header_key(each) == header_key(name)), None):
            raise UsageError(f"The feature {name} needs another name: there is a column {taken}.")
        try:
            inspect.signature(function).bind(None, **_task_for(function, None))
        except TypeError:
            raise UsageError(
                f"The feature {name} must take (analysis) or (analysis, task)."
            ) from None
        # A cell may be run again, or moved to a file, but a file must not hide another function.
        earlier, place = OWN.get().get(name), _place(function)
        if earlier and earlier.source != "__main__" and _running.get():
            assert isinstance(earlier.measure, functools.partial)
            if (other := _place(earlier.measure.args[0])) != place:
                raise UsageError(f"The feature {name} is declared in {other} and in {place}.")
        source = _running.get() or function.__module__
        OWN.get()[name] = Feature(
            name,
            Trait.OWN,
            unit,
            Better[(better or "neither").upper()],
            source,
            Needs[needs.upper()],
            label=name.replace("_", " ").strip().capitalize(),
            formula=" ".join((inspect.getdoc(function) or "").split()),
            measure=functools.partial(_measure, function),
        )
        return function

    return declare if function is None else declare(function)


def _place(function: Callable[..., Any]) -> str:
    code = inspect.unwrap(function).__code__
    return f"{Path(code.co_filename).resolve()}, line {code.co_firstlineno}"


def _task_for(function: Callable[..., Any], task: object) -> dict[str, object]:
    return {"task": task} if "task" in inspect.signature(function).parameters else {}


def _measure(function: Callable[..., Any], sample: Sample) -> float | None:
    watchdog.progress()
    try:
        value = function(sample.analysis, **_task_for(function, sample.task))
        if value is not None and math.isinf(value):
            raise ValueError("it gave infinity")
        return None if value is None or math.isnan(value) else float(value)
    except (Exception, SystemExit) as error:
        fault = _described(error, inspect.getfile(inspect.unwrap(function)))
        if isinstance(error, _BROKEN):
            raise UsageError(f"Your feature {function.__name__} cannot work: {fault}.") from error
        raise UnreadableError(f"Your feature {function.__name__} failed on it: {fault}.") from error


def _described(error: BaseException, file: str) -> str:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    return f"{type(error).__name__}: {error}" + (f" (line {lines[-1]})" if lines else "")


def load_plugin(path: str | Path) -> None:
    """Run a Python file for the features that it declares."""
    file = str(Path(path).resolve())
    if not Path(file).is_file():
        raise UsageError(f"{path}: there is no such plug-in. Name a Python file.")
    _sources[file], own = Path(file).read_bytes(), OWN.get()
    for name in [name for name, each in own.items() if each.source == file]:
        del own[name]
    _run(file, _sources[file])
    if all(each.source != file for each in own.values()):
        raise UsageError(f"{path} declares no feature. Put @oracy.feature above a function.")


def _run(file: str, source: bytes) -> None:
    module = sys.modules[file] = ModuleType(file)
    module.__file__, token = file, _running.set(file)
    try:
        # A table may be on its way to standard output, and a plug-in may load a large model.
        with (
            _importing_beside(Path(file).parent),
            redirect_stdout(sys.stderr),
            chdir("."),
            watchdog.watching(None),
        ):
            exec(compile(source, file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        fault = str(error) if isinstance(error, UsageError) else f"{_described(error, file)}."
        raise UsageError(f"{file}: the plug-in cannot be loaded. {fault}") from error
    finally:
        _running.reset(token)


@contextmanager
def _importing_beside(folder: Path) -> Iterator[None]:
    """As a script does, a plug-in imports the files beside it: its own, and as they are now."""
    with _loading:
        for name in _beside:
            sys.modules.pop(name, None)
        before = set(sys.modules)
        sys.path.insert(0, str(folder))
        try:
            yield
        finally:
            sys.path.remove(str(folder))
            sys.path += {str(folder)} - set(sys.path)  # For what it imports later.
            new = ((name, folder / name.partition(".")[0]) for name in sys.modules.keys() - before)
            _beside.update(n for n, top in new if top.is_dir() or top.with_suffix(".py").exists())


@dataclass(frozen=True)
class Plugins:
    """This process's own features, in a form that needs no file on a worker's machine."""

    files: tuple[tuple[str, bytes], ...]
    pickled: bytes
    """Those of a script, a notebook or an imported module, with the values that they use now."""
    run: str = field(default_factory=lambda: uuid.uuid4().hex)
    """So that a worker loads them anew for each run: the files that they read may have changed."""

    @classmethod
    def pack(cls) -> "Plugins":
        own = {name: each for name, each in OWN.get().items() if each.source not in _sources}
        content = io.BytesIO()
        with _travelling():
            _Pickler(content, {each.source for each in own.values()}).dump(own)
        used = {each.source for each in OWN.get().values()}
        return cls(tuple(pair for pair in _sources.items() if pair[0] in used), content.getvalue())

    @contextmanager
    def installed(self) -> Iterator[None]:
        """For this thread alone, since a cluster's worker serves other people's runs too."""
        with _only(_unpacked(self)):
            yield


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends all that these modules define by value, and not by a name to import."""

    def __init__(self, file: io.BytesIO, modules: set[str]) -> None:
        super().__init__(file)
        self._modules = modules
        for name in modules & sys.modules.keys():
            cloudpickle.register_pickle_by_value(sys.modules[name])

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, functools._lru_cache_wrapper) and value.__module__ in self._modules:
            return functools.cache, (value.__wrapped__,)
        return super().reducer_override(value)


@functools.lru_cache(maxsize=4)
def _unpacked(plugins: Plugins) -> dict[str, Feature]:
    with _only({}):
        for file, source in plugins.files:
            _run(file, source)
        with _travelling():
            pickled: dict[str, Feature] = pickle.loads(plugins.pickled)
        return OWN.get() | pickled


@contextmanager
def _only(features: dict[str, Feature]) -> Iterator[None]:
    token = OWN.set(features)
    try:
        yield
    finally:
        OWN.reset(token)


@contextmanager
def _travelling() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise UsageError(
            f"Your features cannot be sent to a worker ({error!r}). Put them in a file of their "
            "own, and load it with oracy.load_plugin() or --plugin."
        ) from error
