"""A long fit as stages whose results are kept, so that it can be stopped and taken up again."""

import argparse
import multiprocessing
import pickle
from pathlib import Path

import numpy as np
from loky import cpu_count

from oracy.core import blas
from oracy.core.files import atomic
from oracy.speech.network import FORMAT_VERSION


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("work", type=Path, help="a folder for the stages, outside the project")
    return parser


def stage(path, compute):
    if not path.exists():
        result = compute()
        with atomic(path) as draft:
            draft.write_bytes(pickle.dumps(result, protocol=5))
        return result
    return load(path)


def load(path):
    return pickle.loads(path.read_bytes())


def in_parallel(function, jobs):
    with blas.one_thread(), multiprocessing.Pool(cpu_count()) as pool:
        return pool.map(function, jobs, chunksize=max(1, len(jobs) // 200))


def gathered(function, jobs):
    """The lists that the jobs give, as one."""
    return [each for found in in_parallel(function, jobs) for each in found]


def save_parameters(parameters, path):
    halves = {name: np.asarray(value, np.float16) for name, value in parameters.items()}
    with atomic(path) as draft:
        np.savez_compressed(draft, **halves | {"format_version": FORMAT_VERSION})
