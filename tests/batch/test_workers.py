import os
import sys
import time
from contextlib import closing

import psutil

from oracy.batch.workers import Processes, head_start


def workers_alive():
    children = psutil.Process().children()
    return {each.pid for each in children if "popen_loky" in " ".join(each.cmdline())}


def test_the_first_job_goes_to_the_worker_with_a_head_start():
    with head_start("colorsys"), closing(Processes(2, patience=60)) as workers:
        assert workers.submit(lambda: "colorsys" in sys.modules).result()
    with closing(Processes(2, patience=60)) as workers:
        assert not workers.submit(lambda: "colorsys" in sys.modules).result()


def test_a_worker_that_was_never_needed_is_ended():
    before = workers_alive()
    with head_start("colorsys"):
        assert workers_alive() - before
    assert not workers_alive() - before


def test_an_import_that_fails_early_leaves_the_worker_usable():
    with head_start("no_such_module"), closing(Processes(1, patience=60)) as workers:
        assert workers.submit(lambda: 6 * 7).result() == 42


def test_a_worker_that_loads_large_networks_is_kept():
    def load():
        sys.networks = b"x" * 400_000_000
        time.sleep(1.1)  # loky looks for a leak once a second.
        return os.getpid()

    with head_start("colorsys"), closing(Processes(1, patience=60)) as workers:
        assert workers.submit(load).result() == workers.submit(os.getpid).result()
