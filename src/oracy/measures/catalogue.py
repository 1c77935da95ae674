"""Every feature, in the order of a table's columns."""

from collections.abc import Iterable
from contextvars import ContextVar

from oracy.core.errors import UsageError
from oracy.measures import (
    content,
    fluency,
    grammar,
    length,
    pronunciation,
    prosody,
    signal,
    vocabulary,
)
from oracy.measures.declaration import Feature
from oracy.measures.sample import Sample

FEATURE_VERSION = 2
"""Raised whenever a feature's value changes for the same analysis."""

# fmt: off
TABLE_6 = (
    "numwds", "numtok", "globsegdur", "segdur", "uttsegdur", "wdpchk", "secpchk", "wpsec",
    "wpsecutt", "secpchkmeandev", "wdpchkmeandev", "numsil", "silpwd", "silpsec", "silmean",
    "silmeandev", "longpfreq", "longpmn", "longpwd", "longpmeandev", "silstddev", "longpstddev",
    "numdff", "dpsec", "repfreq", "tpsec", "tpsecutt", "amscore", "lmscore",
)
TABLE_21 = (
    "powmean", "powmeandev", "powvar", "powstddev", "powmin", "powmax", "powdelta",
    "pitmeandevnorm", "pitminnorm", "pitmaxnorm", "pitdeltanorm", "types", "confavg", "conftimeavg",
)
# fmt: on

_DECLARED = {
    declared.name: declared
    for module in (length, fluency, pronunciation, prosody, vocabulary, grammar, content, signal)
    for declared in vars(module).values()
    if isinstance(declared, Feature)
}
CATALOGUE = {name: _DECLARED[name] for name in (*TABLE_6, *TABLE_21, *_DECLARED)}
OWN: ContextVar[dict[str, Feature]] = ContextVar("own", default={})  # noqa: B039
"""A user's own features: those of this process or, in a worker, those of the job in hand."""


def catalogue() -> dict[str, Feature]:
    return CATALOGUE | OWN.get()


def check_known(names: Iterable[str], who: str) -> None:
    if unknown := sorted(set(names) - catalogue().keys()):
        raise UsageError(
            f"{who} needs features that oracy does not measure: {', '.join(unknown)}. If they are "
            "your own, declare them, or give their file with --plugin. `oracy features --list` "
            "names ours."
        )


def measure(sample: Sample, names: Iterable[str] | None = None) -> dict[str, float | None]:
    """The named features, or all. One that cannot be measured is None."""
    known = catalogue()
    wanted = list(known if names is None else names)
    check_known(wanted, "The call")
    return {name: known[name](sample) for name in wanted}
