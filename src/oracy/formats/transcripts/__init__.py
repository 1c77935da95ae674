"""The files that `transcribe` writes, and the reading of those that are inputs too."""

from enum import StrEnum


class Format(StrEnum):
    JSON = "json"
    CTM = "ctm"
    TEXTGRID = "textgrid"
    TXT = "txt"
    SPEECHRATER = "speechrater"

    @property
    def suffix(self) -> str:
        return ".TextGrid" if self is Format.TEXTGRID else f".{self.value}"
