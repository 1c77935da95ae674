import pytest

from oracy.core.errors import UsageError
from oracy.scoring.task_order import match_tasks


@pytest.mark.parametrize(
    ("names", "tasks"),
    [
        (["1.wav", "2.mp3", "4.m4a"], [1, 2, 4]),
        (["06.3gp", "Take 01"], [6, 1]),
        (["pupil3_1.wav", "pupil3_3.wav"], [1, 3]),
        (["class2/s00_5.opus"], [5]),
        (["2024-03-05 Task 2 (1).wav", "Q4.wav"], [2, 4]),
        (["1_103055.wav", "2_103412.wav"], [1, 2]),
        (["part1-q2.wav", "part2-q5.wav"], [2, 5]),
    ],
)
def test_files_go_to_the_task_in_their_name(names, tasks):
    assert [index + 1 for index in match_tasks(names, 6)] == tasks


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["1.wav", "intro.mp3"], "intro.mp3 has no task number"),
        (["0.wav", "1.wav"], "0.wav has no task number from 1 to 6"),
        (["6.wav", "7.wav"], "7.wav has no task number"),
        (["2.wav", "2.mp3"], "2.wav and 2.mp3 would both be task 2"),
        (["1_2.wav", "2_1.wav"], "could be task 1 or 2"),
        (["1.wav", "2 (3).wav"], "could be task 2 or 3"),
        (["pupil1_task2.wav", "pupil2_task2.wav"], "both be task 2"),
    ],
)
def test_what_is_ambiguous_is_refused(names, message):
    with pytest.raises(UsageError, match=message):
        match_tasks(names, 6)
