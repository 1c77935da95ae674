import numpy as np
import pytest

from oracy.fitting.intervals import fit_intervals, fit_logit, speaker_sets


def simulate(speakers, each, seed):
    """Half of the machine's error belongs to the speaker, so it does not average out."""
    random = np.random.default_rng(seed)
    who = np.repeat(np.arange(speakers), each)
    machine = 6 + random.normal(size=speakers)[who] + random.normal(0, 0.7, len(who))
    error = random.normal(0, 0.5, speakers)[who] + random.normal(0, 0.5, len(who))
    return machine, machine + error, who


def test_intervals_cover_new_speakers_and_narrow_with_more_tasks():
    intervals = fit_intervals(*simulate(400, 6, seed=0))
    machine, human, who = simulate(3000, 6, seed=1)
    widths = []
    for tasks in (1, 3, 6):
        sets = speaker_sets(who, tasks)
        assert (who[sets] == who[sets[:, :1]]).all()
        low, high = intervals.bounds(machine[sets].mean(axis=1), tasks)
        means = human[sets].mean(axis=1)
        assert 0.87 <= ((low <= means) & (means <= high)).mean() <= 0.93
        widths.append((high - low).mean())
    assert widths == sorted(widths, reverse=True)


def test_thirty_pairs_give_intervals_that_cover_on_average():
    machine, human, _ = simulate(2000, 1, seed=99)
    shares = []
    for seed in range(25):
        low, high = fit_logit(*simulate(30, 1, seed)[:2]).bounds(machine)
        shares.append(((low <= human) & (human <= high)).mean())
    assert 0.87 <= np.mean(shares) <= 0.93


def test_on_a_short_scale_the_ends_are_levels():
    machine, human, _ = simulate(600, 1, seed=0)
    human = np.rint(human).clip(4, 8)
    low, high = fit_logit(machine, human).bounds(machine)
    assert set(low) | set(high) <= {4, 5, 6, 7, 8}
    assert ((low <= human) & (human <= high)).mean() >= 0.9


@pytest.mark.parametrize("levels", [2, 4, 40])
def test_perfect_agreement_gives_an_interval_around_the_rating(levels):
    human = np.arange(80.0) % levels
    low, high = fit_logit(human, human).bounds(human)
    assert np.mean((low <= human) & (human <= high)) >= 0.9
    assert np.mean(high - low) < levels / 4
