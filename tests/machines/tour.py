"""Every command once, with the real networks: `python tour.py FOLDER [PART...]`.

It needs only an installed oracy, so it is also the smoke test of a new environment. It writes
nowhere but in FOLDER.
"""

import csv
import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

SAMPLES = Path(__file__).resolve().parents[2] / "audio_samples"
ANSWER = SAMPLES / "fluent" / "fluent-1.opus"
PROMPT = "Describe a place that you like."
PATIENCE = 600


def oracy(line, *more):
    words = [sys.executable, "-m", "oracy", *line.split(), *more]
    subprocess.run(words, check=True, timeout=PATIENCE, stdout=subprocess.DEVNULL)


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@contextmanager
def running(name, line, ready):
    """Yields what `ready` finds in the program's log."""
    log = Path(f"{name}.log")
    with log.open("wb") as file:
        process = subprocess.Popen([sys.executable, "-m", *line.split()], stderr=file)
    try:
        deadline = time.monotonic() + PATIENCE
        while not (found := re.search(ready, log.read_text("utf-8"))):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text("utf-8")
            time.sleep(0.1)
        yield found[1]
    finally:
        process.terminate()
        process.wait(PATIENCE)


def batches():
    oracy("score class -o out --jobs 2 --prompt", PROMPT)
    scored = rows("out/responses.csv")
    assert [row["status"] for row in scored] == ["scored"] * 2, scored
    assert "river" in (Path("out") / scored[0]["report"]).read_text("utf-8")
    oracy("features class -o features.parquet --cache out/.oracy")
    oracy("feedback class -o findings.csv --cache out/.oracy")
    assert rows("findings.csv") == rows("out/findings.csv")
    oracy("transcribe class -o heard --format textgrid --cache out/.oracy")
    oracy("score heard -o again --jobs 1 --cache out/.oracy")
    oracy("monitor out -o monitor")
    Path("said.csv").write_text("reference,words\nthe cat,a cat\n", "utf-8")
    oracy("wer said.csv --recognized words -o errors.csv")
    rated = [
        f"class/{'ab'[n % 2]}.opus,s{n // 2},{3 + n // 2 % 2 - 2 * (n % 2)}" for n in range(40)
    ]
    Path("rated.csv").write_text("\n".join(["audio,speaker,human", *rated]), "utf-8")
    oracy("calibrate rated.csv --scale 1 4 -o school.json --jobs 1 --cache out/.oracy")


def tables():
    oracy("train --help")
    chance, lines = random.Random(0), ["speaker,human,human2,L1,odd,wpsec,types"]
    for n in range(240):
        level = n % 4 + 1
        cells = [f"s{n // 2}", level, max(level - (n % 7 == 0), 1), "AB"[n // 120], int(level == 1)]
        cells += [chance.gauss(level, 0.4), chance.gauss(20 * level, 8)]
        lines.append(",".join(map(str, cells)))
    Path("table.csv").write_text("\n".join(lines), "utf-8")
    oracy("train table.csv --human human --features wpsec,types --scale 1 4 -o model.json")
    oracy("predict table.csv --model model.json -o predicted.csv")
    oracy(
        "evaluate predicted.csv --machine predicted --human human --scale 1 4 --group L1 -o judged"
    )
    assert "data:image/svg" in Path("judged/report.html").read_text("utf-8")
    oracy("train-filter table.csv --anomalous odd --features wpsec,types -o filtered.json")
    oracy("feature-report table.csv --features wpsec,types -o study")


def server():
    with running("server", "oracy serve --data data --port 0", r"Teacher: +(\S+)/teacher") as site:
        secret = Path("data/secret").read_text("utf-8").strip()

        def ask(path, body=None, **headers):
            headers["Authorization"] = f"Bearer {secret}"
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            request = urllib.request.Request(site + path, body, headers)
            with opener.open(request, timeout=PATIENCE) as reply:
                return reply.status, reply.read()

        for page in ("/", "/teacher", "/docs"):
            assert ask(page)[0] == 200
        # Safari plays no recording from a server that ignores Range.
        assert ask("/static/site.css", Range="bytes=2-9") == (206, ask("/static/site.css")[1][2:10])
        opening = b'--edge\r\nContent-Disposition: form-data; name="audio"; filename="a"\r\n\r\n'
        form = opening + ANSWER.read_bytes() + b"\r\n--edge--\r\n"
        _, reply = ask("/api/score", form, **{"Content-Type": "multipart/form-data; boundary=edge"})
        assert json.loads(reply)["status"] == "scored", reply


def library():
    code = f"import oracy; assert oracy.Engine().score('class/a.opus', prompt={PROMPT!r}).score"
    subprocess.run([sys.executable, "-c", code], check=True, timeout=PATIENCE)


def cluster():
    dask = "distributed.cli.dask_{} --host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
    # Dask's own programs keep their locks there.
    os.environ["DASK_TEMPORARY_DIRECTORY"] = "dask"
    scheduler = dask.format("scheduler --port 0")
    with running("scheduler", scheduler, r"Scheduler at: +(\S+)") as address:
        worker = dask.format(f"worker {address} --nthreads 1 --no-nanny")
        with running("worker", worker, "(Registered) to"):
            oracy(f"features class/a.opus -o dask.csv --no-cache --scheduler {address}")
    assert float(rows("dask.csv")[0]["numwds"]) > 50


PARTS = {part.__name__: part for part in (batches, tables, server, library, cluster)}

if __name__ == "__main__":
    folder, *chosen = sys.argv[1:]
    (Path(folder) / "class").mkdir(parents=True)
    os.chdir(folder)
    shutil.copy(ANSWER, "class/a.opus")
    shutil.copy(SAMPLES / "hesitant" / "hesitant-1.opus", "class/b.opus")
    for name in chosen or PARTS:
        PARTS[name]()
