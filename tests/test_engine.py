from concurrent.futures import ThreadPoolExecutor

import fakes
import pytest
from fakes import read_rows, record

import oracy
from oracy.core.task import with_overrides
from oracy.scoring.forms import Form


@pytest.fixture
def fake():
    return oracy.Engine(listener=fakes.Listener())


def test_every_public_name_can_be_imported():
    assert [name for name in oracy.__all__ if not callable(getattr(oracy, name))] == []


def test_a_file_that_cannot_be_read_raises_alone_and_is_a_result_in_a_test(fake, tmp_path):
    good, empty = record(tmp_path / "a.wav"), record(tmp_path / "b.wav", "")
    with pytest.raises(oracy.UnreadableError, match=r"b\.wav"):
        fake.score(empty)
    test = fake.score_test([good, empty])
    assert [each.status for each in test.responses] == ["scored", "unreadable"]
    assert test.raw == pytest.approx(2 * fake.score(good).score)


@pytest.mark.parametrize(
    ("names", "order"),
    [
        (["3", "1", "4", "2"], ["1", "2", "3", "4"]),
        (["4", "2"], [None, "2", None, "4"]),
        (["d", "a", "c", "b"], ["d", "a", "c", "b"]),
        (["d", None, "c", "b"], ["d", None, "c", "b"]),
        (["task4", None, "task2", "task1"], ["task1", "task2", None, "task4"]),
        (["r", "r (1)", "r (2)", "r (3)"], ["r", "r (1)", "r (2)", "r (3)"]),
        (["p3 d", "p3 a", "p3 c", "p3 b"], ["p3 d", "p3 a", "p3 c", "p3 b"]),
        (["rec0931", "rec0915", "x", "y2"], ["rec0931", "rec0915", "x", "y2"]),
    ],
)
def test_a_forms_tasks_go_by_number_or_else_in_the_order_given(fake, tmp_path, names, order):
    files = [name and record(tmp_path / f"{name}.wav", "too few words") for name in names]
    test = fake.score_test(files, "four-task")
    assert [each and each.id for each in test.responses] == order
    assert test.responses[3].task == Form.load("four-task").tasks[3].task


def test_a_bare_number_does_not_outrank_a_place_that_was_chosen(fake):
    with pytest.raises(oracy.UsageError, match="number of one task and the place of another"):
        fake.score_test(["ana2.wav", None, None, None], "four-task")


def test_a_blank_text_or_transcript_is_none(fake, tmp_path):
    path = record(tmp_path / "a.wav")
    assert fake.analyze(path, " ", " ") == fake.analyze(path)
    assert with_overrides(oracy.Task(), " ", "\n") == oracy.Task()


def test_a_transcribers_notes_are_not_words(fake, tmp_path):
    noted = "[door shuts] I (Laughs) [Um] like <unk> (0.5) the (park) {NS}[00:05]"
    said = "i um like the park"
    analysis = fake.analyze(record(tmp_path / "a.wav"), transcript=noted)
    assert " ".join(each.text for each in analysis.words) == said
    (tmp_path / "m.csv").write_text(f"id,transcript\nnoted,{noted}\nplain,{said}\n")
    assert list(oracy.features(tmp_path / "m.csv")["numwds"]) == [4, 4]


def test_too_few_files_without_numbers_are_not_guessed_at(fake):
    with pytest.raises(oracy.UsageError, match="no task number"):
        fake.score_test(["a.wav", "b.wav"], "four-task")


def test_threads_share_one_listener(monkeypatch, tmp_path):
    loads = []
    monkeypatch.setattr(
        "oracy.speech.listener.Listener", lambda *given: loads.append(given) or fakes.Listener()
    )
    files = [record(tmp_path / f"{n}.wav") for n in range(8)]
    engine = oracy.Engine(threads=3)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(engine.score, files))
    assert together == [engine.score(file) for file in files]
    assert loads == [("whisper", 3)]


def test_real_speech_scores_alike_by_library_workers_and_saved_analysis(
    engine, samples, cli, tmp_path
):
    answer = samples / "hesitant" / "hesitant-1.opus"
    others = [samples / "anomalous" / f"{name}.opus" for name in ("silence", "too-brief")]
    expected = engine.score(answer)
    assert cli("transcribe", answer, *others, "-o", tmp_path, "--jobs", 1).exit_code == 0
    assert engine.score(tmp_path / "hesitant-1.json") == expected
    assert cli("score", tmp_path / "hesitant-1.json", "-o", tmp_path).exit_code == 0
    (row,) = read_rows(tmp_path / "responses.csv")
    assert float(row["score"]) == expected.score
    assert "data:audio" in (tmp_path / row["report"]).read_text(encoding="utf-8")
