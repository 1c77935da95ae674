"""The manual's commands run, and its links lead somewhere.

Each page's `sh` and `python` blocks run in order, in a new folder that holds the samples and
stand-ins for the reader's own files. A page can say two things about a block:

- "Save this as `NAME`" or "Add it to `NAME`", in the paragraph before it, makes it a file.
- `<!-- not run: REASON -->`, on the line before it, leaves its commands parsed but not run.
"""

import csv
import os
import random
import re
import shlex
import shutil
import socket
import subprocess
import sys
import time
import zipfile
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import httpx
import pytest
from typer.main import get_command

from oracy.cli import app

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "audio_samples"
RELEASED = ROOT / "tests" / "released" / "0.1.0"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = get_command(app).commands
PATIENCE = 600  # The first command may have to download the weights.

FENCE = re.compile(r"(?ms)^( *)```(\w*)\n(.*?)^\1```$")
NOT_RUN = re.compile(r"<!-- not run: \S.* -->$")
SAVED = re.compile(r"\b(?:[Ss]ave\s[\w\s]*?as|(?P<add>[Aa]dd)\s[\w\s]*?to)\s`(?P<name>\S+\.\w+)`")
LINK = re.compile(r'\]\(([^)\s]+)\)|\bsrc="([^"]+)"')


@dataclass(frozen=True)
class Block:
    language: str
    code: str
    lead: str
    """The paragraph before it."""

    @property
    def commands(self):
        lines = self.code.replace("\\\n", " ").splitlines() if self.language == "sh" else []
        return [line for line in lines if shlex.split(line, comments=True)]


def blocks(page):
    text, start = page.read_text("utf-8"), 0
    for fence in FENCE.finditer(text):
        indent, language, code = fence.groups()
        lead = text[start : fence.start()].strip().rpartition("\n\n")[2]
        yield Block(language, re.sub(f"(?m)^{indent}", "", code), lead)
        start = fence.end()


def runs(block):
    return block.language in ("sh", "python") and not NOT_RUN.search(block.lead)


def write_rated(path, speakers, top):
    """Made-up speakers, each with four samples, whose ratings follow the sample's voice."""
    chance = random.Random(path.name)
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(["audio", "speaker", "human", "human2", "L1", "unscorable"])
        for speaker in range(speakers):
            voice, level = (("hesitant", 1), ("fluent", top - 1))[speaker % 2]
            for task in chance.sample(range(1, 7), 4):
                audio = SAMPLES / voice / f"{voice}-{task}.opus"
                ratings = level + chance.randrange(2), level + chance.randrange(2)
                group = ("Spanish", "Korean")[speaker // 2 % 2]
                unscorable = "yes" if voice == "hesitant" else "no"
                table.writerow([audio, f"s{speaker}", *ratings, group, unscorable])


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory):
    """The files that the examples take the reader to have. Content decides a format, not names."""
    folder = tmp_path_factory.mktemp("stand-ins")
    shutil.copytree(SAMPLES, folder / "audio_samples")
    shutil.copytree(RELEASED / "data", folder / "oracy-data")
    shutil.copy(RELEASED / "reading.opus", folder / "reading.wav")
    for names in (
        ["answer.m4a"],
        ["ana/first.m4a", "ana/second.m4a"],
        ["answers/ana.m4a", "answers/bo.m4a"],
        ["recordings/ana.m4a", "recordings/bo.m4a"],
        ["spring/ana/1.m4a", "spring/ana/2.m4a"],
        [f"class/ana/{task}.m4a" for task in range(1, 7)],
    ):
        for task, name in enumerate(names, 1):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(SAMPLES / "hesitant" / f"hesitant-{task}.opus", folder / name)

    write_rated(folder / "rated.csv", speakers=12, top=6)
    write_rated(folder / "new.csv", speakers=4, top=6)
    write_rated(folder / "spring.csv", speakers=4, top=4)
    with zipfile.ZipFile(folder / "ratings-spontaneous-1-to-4.zip", "w") as export:
        export.write(folder / "spring.csv", "manifest.csv")

    rows = [f"{n % 6 + 1.2},{n % 6 + 1},{n % 5 + 1},{'AB'[n // 30]}" for n in range(60)]
    (folder / "scores.csv").write_text("\n".join(["score,h1,h2,L1", *rows]))
    # Otherwise curl reports success whatever the server replies.
    (folder / ".curlrc").write_text('fail\nnoproxy = "*"\n')
    return folder


@pytest.fixture(scope="module")
def heard_once(tmp_path_factory):
    return tmp_path_factory.mktemp("heard-once")


class Reader:
    """Does what a page says, but for a shared `--cache` and a free `--port`."""

    def __init__(self, folder, cache):
        self.folder, self.cache = folder, cache
        self.address = None
        self.server = ExitStack()
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        self.place = {"cwd": folder, "env": os.environ | {"PATH": path, "CURL_HOME": str(folder)}}

    def follow(self, page):
        with self.server:
            for block in blocks(page):
                if saved := SAVED.search(block.lead):
                    with (self.folder / saved["name"]).open("ab" if saved["add"] else "wb") as file:
                        file.write(block.code.encode())
                elif runs(block) and block.language == "python":
                    self.run(sys.executable, "-c", block.code)
                elif runs(block):
                    for line in block.commands:
                        self.enter(line)

    def enter(self, line):
        words = shlex.split(line, comments=True)
        if words[:2] == ["oracy", "serve"]:
            self.server.close()
            self.address = self.server.enter_context(self.serving(words))
            return
        if words[0] == "oracy" and takes_cache(words[1]) and "-cache" not in line:
            line = line.replace(words[1], f"{words[1]} --cache {shlex.quote(str(self.cache))}", 1)
        if "127.0.0.1:8000" in line:
            assert self.address, f"The page starts no server before: {line}"
            line = line.replace("127.0.0.1:8000", self.address)
        self.run("bash", "-e", "-o", "pipefail", "-c", line)

    def run(self, *words):
        done = subprocess.run(words, capture_output=True, text=True, timeout=PATIENCE, **self.place)
        assert done.returncode == 0, f"{words[-1]}\n{done.stdout}{done.stderr}"

    @contextmanager
    def serving(self, words):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        address, log = f"127.0.0.1:{port}", self.folder / "server.log"
        with log.open("w") as file:
            server = subprocess.Popen([*words, "--port", str(port)], stderr=file, **self.place)
        try:
            deadline = time.monotonic() + PATIENCE
            while "Learners:" not in log.read_text():
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            httpx.get(f"http://{address}/health", timeout=60, trust_env=False).raise_for_status()
            yield address
        finally:
            server.kill()
            server.wait()


def takes_cache(name):
    return name in COMMANDS and any("--cache" in each.opts for each in COMMANDS[name].params)


def check_command(line):
    """Whatever can be told of a command without running it."""
    for part in line.split("&&"):
        program, *words = shlex.split(part, comments=True)
        if Path(program).name == "oracy" and not words[0].startswith("-"):
            # `--list` and its like would print and exit at this point.
            with mock.patch("oracy.load_plugin"):
                COMMANDS[words[0]].make_context(words[0], [w for w in words[1:] if w != "--list"])


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.*)", FENCE.sub("", page.read_text("utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for found in LINK.finditer(FENCE.sub("", page.read_text("utf-8"))):
        link = found[1] or found[2]
        if "://" not in link:
            path, _, anchor = link.partition("#")
            yield link, (page.parent / path).resolve() if path else page, anchor


def broken_links(page):
    return [
        link
        for link, target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]


def pages(chosen):
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


@pages([page for page in PAGES if any(map(runs, blocks(page)))])
def test_the_examples_run(page, stand_ins, heard_once, tmp_path):
    shutil.copytree(stand_ins, tmp_path, dirs_exist_ok=True)
    Reader(tmp_path, heard_once).follow(page)


@pages(PAGES)
def test_every_command_parses_and_every_script_exists(page):
    for block in blocks(page):
        assert block.language in ("sh", "python", "text", "csv", "json", "toml"), block.code
        for line in block.commands:
            check_command(line)
    for module in re.findall(r"python -m (scripts[.\w]*[a-z_])\b", page.read_text("utf-8")):
        assert (ROOT / f"{module.replace('.', '/')}.py").is_file(), module


@pages([*PAGES, ROOT / "CHANGELOG.md"])
def test_every_link_resolves(page):
    assert broken_links(page) == []


def test_the_readme_lists_every_page():
    assert {page.resolve() for page in PAGES[1:]} <= {target for _, target, _ in links(PAGES[0])}


@pytest.mark.parametrize(
    "text",
    [
        "```sh\ntrue\noracy score nowhere.wav -o out\n```",
        "1. Then:\n\n   ```python\n   raise ValueError\n   ```",
        "```sh\noracy serve --form nowhere\n```",
    ],
    ids=["command", "python", "server"],
)
def test_a_wrong_example_fails(text, tmp_path):
    (tmp_path / "page.md").write_text(text)
    with pytest.raises(AssertionError):
        Reader(tmp_path, tmp_path / "cache").follow(tmp_path / "page.md")


def test_a_wrong_option_and_wrong_links_are_found(tmp_path):
    with pytest.raises(Exception, match="--from"):
        check_command("cd here && .venv/bin/oracy score class --from six-task -o out")
    (tmp_path / "page.md").write_text("# A `b`\n[1](#a-b) [2](#c) [3](gone.md) [4](page.md#a-b)")
    assert broken_links(tmp_path / "page.md") == ["#c", "gone.md"]
