"""Once the weights are there, nothing leaves the machine, and nothing is written elsewhere.

The tour runs under strace, in a network namespace that has only loopback.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from oracy.cli import COMMANDS
from oracy.core.hub import cache_folder

TOUR = Path(__file__).with_name("tour.py")
SENDING = ("connect", "sendto", "sendmsg", "sendmmsg")
OPENING = ("open", "openat", "openat2")
CHANGING = (
    *("creat", "truncate", "mkdir", "mkdirat", "mknod", "mknodat", "rmdir", "unlink", "unlinkat"),
    *("rename", "renameat", "renameat2", "link", "linkat", "symlink", "symlinkat"),
)
CALL = re.compile(r"\d+ +(\w+)\((.*)")
# A path, and the folder that it starts from where the call names one.
PATH = re.compile(r'(?:<([^>]*)>, )?"([^"]*)"')
# The C libraries ask these for the names of users, and for the id of Dask's client.
SYSTEM_SERVICES = re.compile(r'sun_path="(/var)?/run/(nscd|uuidd)/')
# Python's compiled files, the clock behind that id, and what is no file on a disk.
NOT_OURS = re.compile(r"/__pycache__|^/var/lib/libuuid/|^/dev/(null|tty|shm/sem\.)|^/proc/")


def isolated(*words):
    user = ["--map-root-user"] * (os.geteuid() != 0)
    return ["unshare", *user, "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-", *words]


@pytest.fixture(scope="module", autouse=True)
def namespaces():

    try:
        trial = sys.platform == "linux" and isolated("strace", "-o", os.devnull, "true")
        if trial and subprocess.run(trial).returncode == 0:
            return
    except FileNotFoundError:
        pass
    stop = pytest.fail if os.environ.get("ORACY_TEST_NAMESPACES") else pytest.skip
    stop("This needs Linux with unshare, ip and strace, and the right to make a namespace.")


def trespasses(folder, *words):
    """The calls that reach past the program's own sockets and folders, and what it left behind."""
    work, home, temporary = (folder.resolve() / name for name in ("work", "home", "tmp"))
    for each in (work, home, temporary):
        each.mkdir()
    cache, log = cache_folder().resolve(), folder / "trace"
    # Not this process's environment, where importing oracy has already turned things off.
    settings = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    settings |= {"HOME": str(home), "TMPDIR": str(temporary), "ORACY_CACHE": str(cache)}
    calls = ",".join(f"?{name}" for name in (*SENDING, *OPENING, *CHANGING, "getsockname"))
    strace = ["strace", "-fqyy", "--seccomp-bpf", "-s0", f"--trace={calls}", "-o", log]
    done = subprocess.run(isolated(*strace, *words), cwd=work, env=settings, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()

    trace = log.read_bytes().decode("unicode_escape").encode("latin-1").decode(errors="replace")
    own_ports = set(re.findall(r"getsockname.*htons\((\d+)\)", trace))

    def is_own(path):
        return NOT_OURS.search(path) or any(
            map(Path(path).is_relative_to, (work, temporary, cache))
        )

    def trespass(name, arguments):
        if name in SENDING:
            # Dask's worker asks which of its addresses faces the scheduler. That sends nothing.
            if name == "connect" and "<UDP:" in arguments and "htons(80)" in arguments:
                return '"127.0.0.1"' not in arguments
            if port := re.search(r"htons\((\d+)\)", arguments):
                return port[1] not in own_ports or '"127.0.0.1"' not in arguments
            return "sun_path" in arguments and not SYSTEM_SERVICES.search(arguments)
        if name in CHANGING or (name in OPENING and re.search("O_(WRONLY|RDWR|CREAT)", arguments)):
            paths = (work / base / path for base, path in PATH.findall(arguments))
            return "EEXIST" not in arguments and not all(is_own(os.path.normpath(p)) for p in paths)
        return False

    found = [call[0] for call in CALL.finditer(trace) if trespass(*call.groups())]
    return found + [f"left {path}" for path in (*home.iterdir(), *temporary.iterdir())]


def test_no_command_or_worker_connects_or_writes_outside_its_folders(engine, samples, tmp_path):
    engine.score(samples / "fluent" / "fluent-1.opus", prompt="This fetches the weights.")
    assert trespasses(tmp_path, sys.executable, TOUR, ".") == []


def test_the_tour_has_every_command():
    toured = set(re.findall(r'(?:oracy\(\s*f?"|"oracy )([\w-]+)', TOUR.read_text("utf-8")))
    assert toured == {name.replace("_", "-") for name in COMMANDS}


def test_a_connection_a_stray_file_and_a_leftover_are_seen(tmp_path):
    code = (
        "import socket, tempfile; socket.socket().connect_ex(('127.0.0.1', 9));"
        "open('../stray', 'w'); open('own', 'w'); tempfile.mkdtemp()"
    )
    connection, stray, leftover = trespasses(tmp_path, sys.executable, "-c", code)
    assert "htons(9)" in connection and "stray" in stray and leftover.startswith("left ")
