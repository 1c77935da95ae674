"""Real processes, killed and interrupted, must end with the files of an undisturbed run."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import fakes
import fsspec
import psutil
import pytest
from fakes import contents, read_rows, record

from oracy.batch.runner import Options
from oracy.batch.score import score_batch

COUNT = 16
WITH_FAKES = "import fakes, oracy.batch.runner as r; r.load_listener = fakes.load_listener\n"


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    """A manifest of two tests and eight lone responses, and what one worker makes of it."""
    folder = tmp_path_factory.mktemp("batch")
    rows = ["audio,test"]
    for n in range(COUNT):
        record(folder / f"{n}.wav", f"slow {fakes.answer(n)}")
        rows.append(f"{n}.wav,{('ana', 'ben', '', '')[n % 4]}")
    (folder / "m.csv").write_text("\n".join(rows))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("oracy.batch.runner.load_listener", fakes.load_listener)
        score_batch(
            folder / "m.csv", folder / "out", options=Options(jobs=1, cache=folder / "out/.oracy")
        )
    return folder / "m.csv", contents(folder / "out")


@contextmanager
def python(*arguments, **options):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, env=environment, text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def command(*arguments):
    code = WITH_FAKES + "from oracy.cli import main; main()"
    return python("-c", code, *arguments, stderr=subprocess.PIPE, start_new_session=True)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def kept(out):
    return len(list(out.glob(".oracy/*/*/*/[!.]*.gz")))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("interrupt", [False, True], ids=["kill", "ctrl-c"])
def test_a_stopped_run_goes_on_and_ends_with_the_same_files(batch, heard, cli, tmp_path, interrupt):
    manifest, expected = batch
    arguments = ("score", manifest, "-o", tmp_path, "--jobs", 2)
    with command(*arguments) as run:
        wait_until(lambda: kept(tmp_path) >= 3)
        workers = psutil.Process(run.pid).children()
        os.killpg(run.pid, signal.SIGINT if interrupt else signal.SIGKILL)
        messages = run.communicate(timeout=60)[1]
    wait_until(lambda: all(map(has_ended, workers)))
    assert len(workers) >= 2 and "Traceback" not in messages
    if interrupt:
        assert run.returncode == 130
        assert messages.endswith("Stopped. Run the same command again to go on.\n")
    else:
        (tmp_path / f".{'0' * 32}.part.csv").write_text("half of a table")

    done, _ = kept(tmp_path), heard()
    assert cli(*arguments).exit_code == 0
    assert 0 < len(heard()) == COUNT - done
    assert contents(tmp_path) == expected


def test_workers_end_with_a_parent_that_nobody_has_waited_for(batch, heard, tmp_path):
    with command("score", batch[0], "-o", tmp_path, "--jobs", 2) as run:
        wait_until(lambda: kept(tmp_path))
        workers = psutil.Process(run.pid).children()
        run.kill()
        wait_until(lambda: all(map(has_ended, workers)))


@pytest.mark.parametrize("fault", ["crash", "hang"])
def test_a_file_that_ends_or_stops_its_worker_gets_a_row_even_alone(
    cli, heard, tmp_path, monkeypatch, fault
):
    monkeypatch.setattr("oracy.batch.runner.PATIENCE_SECONDS", 2)
    done = cli("score", record(tmp_path / "a.wav", fault), "-o", tmp_path / "out")
    (row,) = read_rows(tmp_path / "out" / "responses.csv")
    assert (done.exit_code, row["status"], heard()) == (1, "unreadable", ["a", "a"])
    assert row["reason"].endswith("a.wav: the worker crashed or hung on it twice.")


def test_a_cluster_that_loses_a_worker_gives_the_same_files(batch, heard, tmp_path):
    from distributed import LocalCluster

    manifest, expected = batch
    out = tmp_path / "out"
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with LocalCluster(n_workers=0, scheduler_kwargs={"dashboard": False}, **settings) as cluster:
        worker = (
            *("-m", "distributed.cli.dask_worker", cluster.scheduler_address),
            *("--nthreads", 1, "--no-nanny", "--no-dashboard", "--host", "127.0.0.1"),
            *("--local-directory", tmp_path),
        )
        with python(*worker, "--name", "doomed") as doomed, python(*worker):
            wait_until(lambda: len(cluster.scheduler.workers) == 2)
            address = cluster.scheduler_address
            with command("score", manifest, "-o", out, "--scheduler", address) as run:
                wait_until(lambda: kept(out) >= 3 or run.poll() is not None)
                state = cluster.scheduler.workers[cluster.scheduler.aliases["doomed"]]
                wait_until(lambda: state.processing)
                doomed.kill()
                messages = run.communicate(timeout=120)[1]
    assert run.returncode == 0, messages
    assert contents(out) == expected


def test_a_script_needs_no_main_guard(batch, heard, tmp_path):
    script = tmp_path / "study.py"
    files = [str(batch[0].with_name(f"{n}.wav")) for n in range(3)]
    script.write_text(f"{WITH_FAKES}import oracy\nprint(len(oracy.features({files}, jobs=1)))")
    with python(script, stdout=subprocess.PIPE) as run:
        assert run.communicate(timeout=120)[0] == "3\n"


def test_a_folder_and_a_manifest_may_be_urls(heard, cli, tmp_path):
    store = fsspec.filesystem("memory")
    files = {"a/1.wav": fakes.answer(), "b/1.wav": "", "m.csv": "audio\na\\1.wav\nlost.wav"}
    store.pipe({f"/class/{name}": content.encode() for name, content in files.items()})
    try:
        cli("score", "memory://class", "-o", tmp_path)
        good, empty = read_rows(tmp_path / "responses.csv")
        assert (good["id"], good["audio"]) == ("a/1", "memory://class/a/1.wav")
        assert empty["reason"] == "memory://class/b/1.wav: the file is empty."
        assert heard() == ["a/1"]

        cli("score", "memory://class/m.csv", "-o", tmp_path)
        again, lost = read_rows(tmp_path / "responses.csv")
        assert (again["score"], heard()) == (good["score"], [])
        assert lost["reason"].startswith("memory://class/lost.wav: there is no such file")
    finally:
        store.rm("/class", recursive=True)
