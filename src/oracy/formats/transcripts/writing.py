"""The formats that `transcribe` writes."""

from pathlib import Path

from oracy.core.analysis import Analysis
from oracy.formats import analysis_json
from oracy.formats.transcripts import Format, ctm, textgrid
from oracy.measures.catalogue import measure
from oracy.measures.sample import Sample


def render(analysis: Analysis, format: Format, folder: Path | None, pause: float) -> str:
    """The content of a file in `folder`. `pause` is the shortest silence that it lists."""
    match format:
        case Format.JSON:
            return analysis_json.dumps(analysis, folder, pause)
        case Format.CTM:
            return ctm.nist(analysis)
        case Format.TXT:
            return " ".join(word.text for word in analysis.tokens) + "\n"
        case Format.TEXTGRID:
            return textgrid.dumps(analysis, folder, pause)
        case Format.SPEECHRATER:
            return ctm.speechrater(analysis, **measure(Sample(analysis), ["amscore", "lmscore"]))
