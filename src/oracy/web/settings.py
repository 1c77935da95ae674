"""How the server is set up, and the limits that it states."""

import ipaddress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from oracy.core.errors import UsageError

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Limits:
    seconds: float = 600
    """The length of one recording."""
    answer_bytes: int = 25 * MEGABYTE
    """An answer that a learner's browser sends."""
    upload_bytes: int = 250 * MEGABYTE
    """One upload by a teacher, or one call of the API."""
    form_bytes: int = MEGABYTE
    """The words of an assignment."""
    field_bytes: int = 64_000
    """Any other request that carries no recording."""
    queue: int = 500
    """Recordings that wait to be scored, counted apart for learners, the API and uploads."""

    @property
    def speaking_seconds(self) -> float:
        """The most that a task may allow, since a recorder runs a little past its timer."""
        return self.seconds - 2


@dataclass(frozen=True)
class Settings:
    data: Path
    host: str = "127.0.0.1"
    public_url: str | None = None
    """The address that browsers use, where a proxy stands in front."""
    forms: tuple[str, ...] = ()
    """Names or files of the forms to offer; the shipped ones if empty."""
    workers: int = 2
    sample: float = 0.1
    """The share of scored responses that is drawn for raters."""
    gap: float = 1.0
    """Points on a 1-4 scale between rater and machine, past which a response is adjudicated."""
    limits: Limits = Limits()

    def __post_init__(self) -> None:
        if self.workers < 1:
            raise UsageError(f"--jobs must be 1 or more, not {self.workers}.")
        if self.public_url is None:
            return
        url = urlsplit(self.public_url)
        if url.scheme not in ("http", "https") or not url.hostname or url.path.strip("/"):
            raise UsageError(
                f'--public-url "{self.public_url}" must be a site\'s address with no path, '
                "such as https://speak.example.org."
            )

    @property
    def exposed(self) -> bool:
        """Whether other machines can reach the server."""
        return self.public_url is not None or not is_loopback(self.host)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
