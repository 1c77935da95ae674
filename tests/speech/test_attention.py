import numpy as np
import pytest

from oracy.core.audio import RATE, read_audio
from oracy.speech.signal.windows import LONGEST
from oracy.speech.whisper import attention
from oracy.speech.whisper.attention import local
from oracy.speech.whisper.encoder import sparse_positions
from oracy.speech.whisper.model import Whisper

LENGTHS = [0, 1, 200, 400, 401, 447, 800, 801, 1111, LONGEST]


def read_by_each(pattern):
    """For each position, the weight that it gives to each."""
    size = pattern.queries.max() + 1
    by_group = [np.bincount(pattern.sources[k], pattern.weights[k], size) for k in pattern.keys]
    return np.array(by_group).repeat(pattern.queries.shape[1], axis=0)[:size]


@pytest.mark.parametrize("frames", LENGTHS)
def test_each_position_gets_its_own_result_from_keys_that_stand_for_all_1500(frames):
    positions, weights = sparse_positions(frames)
    pattern = local(frames, weights)
    assert pattern.queries.ravel()[: len(positions)].tolist() == list(range(len(positions)))
    read = read_by_each(pattern)
    np.testing.assert_array_equal(read.sum(axis=1), 1500)
    assert (read[:, frames:] == weights[frames:]).all()


@pytest.mark.parametrize("frames", LENGTHS)
def test_a_local_head_reads_all_its_neighbours_once(frames):
    read = read_by_each(local(frames, sparse_positions(frames)[1]))[:frames, :frames]
    near = np.abs(np.subtract.outer(range(frames), range(frames))) <= 32
    assert (read[near] == 1).all()


def test_only_a_long_window_is_sampled():
    short, long = (read_by_each(local(n, sparse_positions(n)[1])) for n in (400, 1100))
    assert (short == sparse_positions(400)[1]).all()
    assert (long > 0).mean() < 0.4


def test_a_sample_of_the_keys_gives_nearly_the_states_that_all_would(samples, monkeypatch):
    speech = read_audio(samples / "fluent" / "fluent-1.opus")[: 20 * RATE]
    encode = Whisper("base").encode
    sampled = encode(speech).layers[-1]
    monkeypatch.setattr(attention, "_SHORT", LONGEST)
    whole = encode(speech).layers[-1]
    assert 0 < np.linalg.norm(sampled - whole) / np.linalg.norm(whole) < 0.15
