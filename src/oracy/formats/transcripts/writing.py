"""The formats that `transcribe` writes."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from oracy.core.analysis import Analysis


class Format(StrEnum):
    JSON = "json"
    CTM = "ctm"
    TEXTGRID = "textgrid"
    TXT = "txt"
    SPEECHRATER = "speechrater"

    @property
    def suffix(self) -> str:
        return ".TextGrid" if self is Format.TEXTGRID else f".{self.value}"


def render(analysis: "Analysis", format: Format, folder: Path | None, pause: float) -> str:
    """The content of a file in `folder`. `pause` is the shortest silence that it lists."""
    from oracy.formats import analysis_json
    from oracy.formats.transcripts import ctm

    match format:
        case Format.JSON:
            return analysis_json.dumps(analysis, folder, pause)
        case Format.CTM:
            return ctm.nist(analysis)
        case Format.TXT:
            return " ".join(word.text for word in analysis.tokens) + "\n"
        case Format.TEXTGRID:
            from oracy.formats.transcripts import textgrid

            return textgrid.dumps(analysis, folder, pause)
        case Format.SPEECHRATER:
            from oracy.measures.catalogue import measure
            from oracy.measures.sample import Sample

            return ctm.speechrater(analysis, **measure(Sample(analysis), ["amscore", "lmscore"]))
