"""Every feature, in the order of a table's columns."""

from collections.abc import Iterable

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

FEATURE_VERSION = 1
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


def measure(sample: Sample, names: Iterable[str] | None = None) -> dict[str, float | None]:
    """The named features, or all. One that cannot be measured is None."""
    wanted = list(CATALOGUE if names is None else names)
    if unknown := [name for name in wanted if name not in CATALOGUE]:
        raise UsageError(
            f"oracy does not measure {', '.join(unknown)}. "
            "`oracy features --list` names the features that it does."
        )
    return {name: CATALOGUE[name](sample) for name in wanted}
