"""A server on loopback, for the length of a benchmark."""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

START_SECONDS = 300


@dataclass(frozen=True)
class Server:
    address: str
    data: Path
    pid: int

    def client(self, *, secret: bool = False) -> httpx.Client:
        bearer = f"Bearer {(self.data / 'secret').read_text().strip()}"
        headers = {"Authorization": bearer} if secret else {}
        # Unlike a browser, httpx does not retry on a connection that the server has just closed.
        limits = httpx.Limits(keepalive_expiry=2)
        return httpx.Client(
            base_url=self.address, headers=headers, timeout=300, limits=limits, trust_env=False
        )

    def peak_memory(self) -> str:
        status = Path(f"/proc/{self.pid}/status")
        peak = status.exists() and re.search(r"VmHWM:\s+(\d+)", status.read_text())
        return f"{int(peak[1]) / 1024:.0f} MB" if peak else "not known"


@contextmanager
def local_server(*options: str, data: Path | None = None) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        data, log = data or Path(folder, "data"), Path(folder, "log")
        command = [sys.executable, "-m", "oracy", "serve", "--port", "0", "--data", str(data)]
        with log.open("w") as file:
            process = subprocess.Popen([*command, *options], stderr=file)
        try:
            deadline = time.monotonic() + START_SECONDS
            while not (found := re.search(r"Teacher: +(\S+)/teacher", log.read_text())):
                if process.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"The server did not start.\n{log.read_text()}")
                time.sleep(0.1)
            yield Server(found[1], data, process.pid)
        finally:
            process.kill()
            process.wait()
