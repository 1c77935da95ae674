import os
import shutil
from pathlib import Path

import fakes
import pytest
from fakes import record
from hypothesis import given
from hypothesis import strategies as st

import oracy
from oracy.batch.inputs.grouping import assign_tasks
from oracy.batch.inputs.names import file_names
from oracy.batch.inputs.responses import collect
from oracy.core.errors import UsageError
from oracy.formats import analysis_json
from oracy.formats.transcripts import textgrid
from oracy.scoring.forms import Form


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def files(*names):
    for name in names:
        record(Path(name))


def manifest(*lines, name="m.csv"):
    Path(name).write_text("\n".join(lines), encoding="utf-8")
    return name


def ids(*inputs):
    return [each.id for each in collect(inputs).responses]


def grouped(*inputs, form=None):
    collection = collect(inputs)
    groups = assign_tasks(collection, form and Form.load(form), None, None)
    return {
        group.test: [None if i is None else collection.responses[i].id for i in group.members]
        for group in groups
    }


def test_a_folder_is_searched_to_any_depth_and_its_litter_is_left():
    files("in/10.WAV", "in/2.mp3", "in/deep/er/José 李.m4a", "in/notes.txt", "in/README")
    files("in/.DS_Store", "in/._2.mp3", "in/__MACOSX/x.wav", "in/list.m3u", "in/other.json")
    assert ids("in") == ["2", "10", "José 李"]


def test_a_recording_needs_no_extension(samples):
    Path("in").mkdir()
    for name in ("answer", "Take 10.15", "voice.note"):
        shutil.copy(samples / "anomalous" / "too-brief.opus", Path("in", name))
    Path("in", "table.sav").write_bytes(bytes(range(256)))
    assert ids("in") == ["answer", "Take 10.15", "voice"]


def test_a_cut_off_recording_with_an_unknown_extension_gets_its_row(samples):
    Path("in").mkdir()
    whole = (samples / "anomalous" / "too-brief.opus").read_bytes()
    Path("in", "half.note").write_bytes(whole[: len(whole) // 2])
    Path("in", "phone.note").write_bytes(b"\0\0\0\x10ftypM4A \0\0\0\0\0\1\0\0mdat")
    Path("in", "photo.heic").write_bytes(b"\0\0\0\x10ftypheic\0\0\0\0")
    Path("in", "photo.webp").write_bytes(b"RIFF\x0c\0\0\0WEBPVP8 \0\0\0\0")
    assert ids("in") == ["half", "phone"]


def test_stems_that_collide_give_way_to_paths():
    files("in/ana/1.wav", "in/ana/2.wav", "in/ben/1.wav", "in/cy/x.wav", "in/y.wav", "in/Y.mp3")
    assert ids("in") == ["ana/1", "ana/2", "ben/1", "x", "Y.mp3", "y.wav"]
    assert ids("in/ana/1.wav", "in/ben/1.wav") == ["ana/1", "ben/1"]


def test_a_file_that_is_named_twice_is_one_response():
    files("in/a.wav")
    assert ids("in", "in/a.wav", Path("in/../in/a.wav").absolute()) == ["a"]


def test_a_link_that_loops_is_followed_once():
    files("in/a.wav")
    Path("in/again").symlink_to(Path("in").absolute())
    assert ids("in") == ["a"]


def test_a_name_that_is_not_unicode_still_gives_an_id():
    files(os.fsdecode(b"in/caf\xe9.wav"))
    assert ids("in") == ["caf\ufffd"]


def test_a_folder_with_no_recordings_is_a_wrong_call():
    files("in/notes.txt")
    with pytest.raises(UsageError, match="No recordings were found in in"):
        collect("in")


def test_a_recording_and_its_transcripts_are_one_response_and_a_correction_wins():
    files("in/a.wav", "in/b.wav")
    engine = oracy.Engine(listener=fakes.Listener())
    Path("in/out").mkdir()
    for name in "ab":
        analysis = engine.analyze(f"in/{name}.wav", transcript="I sink")
        Path(f"in/out/{name}.json").write_text(analysis_json.dumps(analysis))
        Path(f"in/out/{name}.TextGrid").write_text(textgrid.dumps(analysis))
    corrected = Path("in/out/b.TextGrid")
    corrected.write_text(corrected.read_text().replace("sink", "think"), encoding="utf-16-be")
    corrected.write_bytes(b"\xfe\xff" + corrected.read_bytes())
    assert [each.name for each in collect("in").responses] == ["in/a.wav", str(corrected)]
    assert [each.name for each in collect("in/out").responses] == ["in/out/a.json", str(corrected)]


@pytest.mark.parametrize(
    "cell",
    [
        "audio/Zoé.wav",
        r"audio\Zoé.wav",
        r".\Audio\zoé.WAV",
        "audio/Zoe\u0301.wav",
        r"C:\Users\me\class\audio\Zoé.wav",
    ],
)
def test_a_manifests_path_is_found_however_it_was_typed(cell):
    files("class/audio/Zoé.wav")
    (response,) = collect(manifest("audio", cell, name="class/m.csv")).responses
    assert Path(response.location).samefile("class/audio/Zoé.wav")


def test_a_manifests_ids_stay_text_and_the_rest_are_made_unique():
    lines = ("ID,Audio,transcript", "007,a.wav,", "NA,a.wav,", ",007.wav,", ",b.wav,", ",b.wav,")
    assert ids(manifest(*lines, ",,hello")) == ["007", "NA", "007.wav", "b.wav", "b.wav~2", "row-7"]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (("file,score", "a.wav,1"), "needs a column audio.*It has: file, score"),
        (("id,audio", "a,a.wav", "a,b.wav"), 'row 3: the id "a" is also that of m.csv, row 2'),
        (("audio,test,task", "a.wav,t,1", "b.wav,t,1"), "row 3: task 1 .* also m.csv, row 2"),
        (("audio,test", "a.wav,Ana", "b.wav,ana"), 'row 3: is the test "ana" the same as "Ana"'),
    ],
)
def test_a_faulty_manifest_is_refused_with_its_row(lines, message):
    with pytest.raises(UsageError, match=message):
        grouped(manifest(*lines))


def test_a_cell_that_says_na_is_empty_unless_it_is_a_name():
    name = manifest("id,audio,test,task,prompt,text,transcript", "NA,a.wav,NA,2.0,#N/A,NA,nan")
    collection = collect(name)
    assign_tasks(collection, None, None, None)
    (row,) = collection.responses
    assert (row.id, row.test, row.task_name) == ("NA", "NA", "2")
    assert (row.task.prompt, row.task.text, row.transcript) == (None, None, None)


def test_names_that_look_the_same_are_one_test():
    name = manifest("audio,test", "a.wav,Zoé Li", "b.wav,Zoe\u0301\u00a0Li", "c.wav,Ｚoé  Li")
    assert grouped(name) == {"Zoé Li": ["a", "b", "c"]}


def test_nothing_is_grouped_unless_the_user_says_so():
    files(*(f"ana/{n}.wav" for n in range(1, 7)))
    assert grouped("ana") == {}


def test_a_form_makes_each_folder_a_test_and_a_missing_file_shifts_no_other():
    files("in/ana/1.wav", "in/ana/3.wav", "in/ana/4.wav", "in/ben/task2.wav")
    assert grouped("in", form="four-task") == {
        "ana": ["1", None, "3", "4"],
        "ben": [None, "task2", None, None],
    }


def test_two_people_of_one_name_keep_their_own_tests():
    files("in/a/li/1.wav", "in/b/li/1.wav")
    assert list(grouped("in", form="four-task")) == ["a/li", "b/li"]


def test_a_manifest_orders_a_test_by_its_tasks():
    name = manifest("audio,test,task", "b.wav,t,Task 10", "c.wav,,", "a.wav,t,Task 2")
    assert grouped(name) == {"t": ["a", "b"]}


def test_a_manifests_task_outranks_the_number_in_a_name():
    name = manifest("audio,test,task", "1.wav,t,4", "2.wav,t,")
    assert grouped(name, form="four-task") == {"t": [None, "2", None, "1"]}


def test_a_form_gives_its_prompts_and_another_prompt_drops_its_key_points():
    form = Form.load("six-task")
    collection = collect(manifest("audio,test,prompt", "3.wav,a,", "3.wav,b,Why?"))
    assign_tasks(collection, form, None, None)
    own, other = (each.task for each in collection.responses)
    assert own == form.tasks[2].task and own.key_points
    assert (other.prompt, other.key_points, other.passage) == ("Why?", (), None)


@given(
    st.lists(st.text("aA./\\: é~2%", min_size=1) | st.text(min_size=1, max_size=300), unique=True)
)
def test_every_id_gets_a_file_of_its_own_inside_the_output(some_ids):
    names = file_names(some_ids)
    assert len({name.casefold() for name in names}) == len(some_ids)
    for name in names:
        assert all(part and not part.startswith(".") for part in name.split("/"))
        assert not set(name) & set("\\:\0") and len(name.encode()) < 200


def test_plain_ids_are_their_own_file_names():
    assert file_names(["000010011", "ana/1", "José 李"]) == ["000010011", "ana/1", "José 李"]
