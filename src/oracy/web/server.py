"""Starting the server: take the port, load the networks, say where it is."""

import socket
import sys
from contextlib import closing

import uvicorn

from oracy.core.errors import UsageError
from oracy.core.task import Task
from oracy.engine import Engine
from oracy.language.encoder import network as text_encoder
from oracy.language.transcript import stand_in
from oracy.reports.pages import compile_learner_pages
from oracy.web.app import create_app
from oracy.web.services import Services
from oracy.web.settings import Settings


def run(settings: Settings, engine: Engine, port: int) -> None:
    # A second Ctrl-C skips the app's own closing, and a worker must not be cut off in a network.
    with _listen(settings.host, port) as listener, closing(Services(settings, engine)) as services:
        _rehearse(engine)
        config = uvicorn.Config(
            create_app(services),
            log_level="warning",
            # A learner's address is their key, so it must stay out of logs.
            access_log=False,
            server_header=False,
            timeout_graceful_shutdown=10,
        )
        _announce(services, listener.getsockname()[1])
        uvicorn.Server(config).run([listener])


def _rehearse(engine: Engine) -> None:
    """Or a whole class would wait behind the first answer's loading."""
    engine.load()
    text_encoder.load()
    compile_learner_pages()
    task = Task("Describe a place that you like.")
    engine.attempt(stand_in(task), task)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=512)
    except OSError as error:
        raise UsageError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. "
            "Choose another --port or --host."
        ) from error
    # asyncio sets this only on sockets of its own making; without it each reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _announce(services: Services, port: int) -> None:
    settings, access = services.settings, services.access
    host = socket.gethostname() if settings.host in ("0.0.0.0", "::") else settings.host
    host = f"[{host}]" if ":" in host else host
    address = (settings.public_url or f"http://{host}:{port}").rstrip("/")
    # A person at a terminal is shown the secret; a log file is not.
    secret = f"{access.secret}, kept " if sys.stderr.isatty() else ""
    lines = [
        f"Learners:  {address}/" + (f"?code={access.class_code}" if settings.exposed else ""),
        f"Teacher:   {address}/teacher",
        f"API:       {address}/docs",
        f"Secret:    {secret}in {access.path}",
    ]
    if settings.exposed and not address.startswith("https:"):
        lines.append(
            "Warning: without HTTPS, browsers on other machines refuse the microphone, and "
            "voices and the secret cross the network unencrypted. See --public-url."
        )
    print("\n".join(lines), file=sys.stderr, flush=True)
