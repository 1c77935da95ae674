import pytest

from oracy.core.errors import UsageError
from oracy.scoring.choice import models_for, shipped_model
from oracy.scoring.forms import Form, TaskKind, shipped_forms

TASK = '[[tasks]]\nprompt = "Why?"\n'


def load(tmp_path, content, encoding="utf-8"):
    path = tmp_path / "ours.toml"
    path.write_text(content, encoding=encoding)
    return Form.load(path)


def test_four_forms_ship_and_each_can_be_scored_and_stored():
    assert shipped_forms() == ["four-task", "long-turn", "repeat-and-interview", "six-task"]
    for name, count in zip(shipped_forms(), (4, 8, 11, 6), strict=True):
        form = Form.load(name)
        assert len(models_for(form)) == count
        assert Form.model_validate_json(form.model_dump_json()) == form


def test_seven_sentences_are_heard_and_four_answers_last_45_seconds():
    tasks = Form.load("repeat-and-interview").tasks
    assert all(
        t.kind == TaskKind.REPEAT and t.audio.is_file() and t.task.scripted for t in tasks[:7]
    )
    assert [task.speaking_seconds for task in tasks[7:]] == [45] * 4


def test_the_long_turn_has_a_cue_card_between_short_questions_and_a_discussion():
    tasks = Form.load("long-turn").tasks
    assert [task.speaking_seconds for task in tasks] == [25] * 4 + [120] + [50] * 3
    assert tasks[4].preparation_seconds == 60 and tasks[4].prompt.count("\n•") == 3


def test_an_integrated_task_knows_what_was_read_and_heard():
    task = Form.load("six-task").tasks[2].task
    assert "close at nine" in task.passage and "dormitory" in task.passage
    assert len(task.key_points) == 4


def test_the_smallest_form_is_a_version_and_a_prompt(tmp_path):
    form = load(tmp_path, "version = 1\n" + TASK, encoding="utf-8-sig")
    assert (form.name, form.tasks[0].task.prompt, form.scale.table[-1]) == ("ours", "Why?", 30)


def test_files_are_found_beside_the_form(tmp_path):
    (tmp_path / "talk.mp3").write_bytes(b"sound")
    shipped_model("speechrater").save(tmp_path / "mine.json")
    form = load(tmp_path, f'version = 1\n{TASK}audio = "talk.mp3"\nmodel = "mine.json"')
    assert form.tasks[0].audio == (tmp_path / "talk.mp3").resolve()
    assert models_for(form)[0].name == "speechrater"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("version = 2\n" + TASK, "version 2.*Upgrade"),
        (TASK, "version: field required"),
        ("version = 1\n", "tasks: field required"),
        ("version = 1\n[[tasks]\n", "not valid TOML.*line 2"),
        (f"version = 1\n{TASK}{TASK}speaking_second = 9", "task 2 speaking_second: .*no such key"),
        (f"version = 1\n{TASK}weight = 0", "task 1 weight: .*greater than 0"),
        (f'version = 1\n{TASK}kind = "read"', "task 1: .*needs a text"),
        (f'version = 1\n{TASK}text = "Hi"', "must be of kind read or repeat"),
        (f'version = 1\n{TASK}kind = "repeat"\ntext = "Hi"', "needs audio"),
        (f'version = 1\n{TASK}audio = "gone.mp3"', "task 1 names gone.mp3"),
        (f"version = 1\n{TASK}[scale]\ntable = [0, 5, 3]", "table must rise"),
        (f"version = 1\n{TASK}[scale]\nmaps = [[[0, 1], [10, 3]]]", "from task score 1 to 4"),
    ],
)
def test_a_fault_is_named_with_its_place(tmp_path, content, message):
    with pytest.raises(UsageError, match=f"ours.toml: .*{message}"):
        load(tmp_path, content)


def test_an_unknown_form_lists_the_shipped_ones():
    with pytest.raises(UsageError, match=r"no such form.*six-task"):
        Form.load("sixtask")


def test_a_model_on_another_scale_is_refused_unless_it_is_mapped(tmp_path):
    reading = f'version = 1\n{TASK}kind = "read"\ntext = "Hello there."\n'
    with pytest.raises(UsageError, match="task 1: model read-aloud scores from 0 to 10"):
        models_for(load(tmp_path, reading))
    mapped = load(tmp_path, reading + "[scale]\nmaps = [[[0, 1], [10, 4]]]")
    assert models_for(mapped)[0].name == "read-aloud"


def test_a_chosen_model_scores_only_its_own_kind_of_task():
    models = models_for(Form.load("repeat-and-interview"), shipped_model("speechrater"))
    assert [model.name for model in models] == ["read-aloud"] * 7 + ["speechrater"] * 4
