"""Which Whisper weights we use, and where their converted copy is."""

from pathlib import Path

from oracy.core.hub import cached

REVISIONS = {
    "tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "small": "973afd24965f72e36ca33b3055d56a652f456b4d",
    "medium": "abdf7c39ab9d0397620ccaea8974cc764cd0953e",
    "large-v3-turbo": "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
}
_CONVERSION_VERSION = 6


def whisper_folder(size: str, *, quantized: bool) -> Path:
    def make(draft: Path) -> None:
        from oracy.speech.whisper.conversion import convert

        convert(size, REVISIONS[size], draft, quantized=quantized)

    return cached(weights_name(size, quantized=quantized), make)


def weights_name(size: str, *, quantized: bool) -> str:
    precision = "int8" if quantized else "float"
    return f"whisper-{size}-{REVISIONS[size][:8]}-{precision}-{_CONVERSION_VERSION}"
