"""The names that the manual of 0.1.0 shows keep working."""

import dataclasses
import inspect
import pkgutil

import pytest
from fakes import read_rows, record

import oracy

CALLS = {
    "oracy:Engine": "model recognizer threads",
    "oracy:Engine.load": "",
    "oracy:Engine.analyze": "source text transcript",
    "oracy:Engine.score": "source prompt text task model",
    "oracy:Engine.score_test": "sources form",
    "oracy:Thresholds": "pause chunk long_pause",
    "oracy:Task": "prompt text key_points passage speaking_seconds",
    "oracy:Analysis.pauses": "",
    "oracy:Model.load": "",
    "oracy:Model.explain": "features",
    "oracy:Form.load": "",
    "oracy:train": "table human method output report features weights scale scope",
    "oracy:train_filter": "table anomalous model output features false_positives",
    "oracy:predict": "table model output column",
    "oracy:calibrate": "manifest human output scale group model",
    "oracy:evaluate": "table machine human output scale step group outside interval",
    "oracy:feature_report": "table human output length",
    "oracy:wer": "table reference recognized output fillers",
    "oracy.batch.score:score_batch": "inputs out form prompt text model reports audio",
    "oracy.batch.transcribe:transcribe_batch": "inputs out format form text thresholds",
    "oracy.formats.analysis_json:dumps": "analysis",
    "oracy.formats.analysis_json:loads": "content",
}
FIELDS = {
    "ResponseScore": "status reason advisories score low high traits contributions features "
    "analysis",
    "TestScore": "status raw scaled low high cefr responses",
    "Analysis": "id duration words fragments sound ratings text recognized recognizer audio",
}
HEARING = "--recognizer --jobs --scheduler --cache --no-cache"
OPTIONS = {
    "score": f"-o --form --prompt --text --model --no-audio --no-reports {HEARING}",
    "features": f"-o --form --prompt --text --list --pause --chunk --long-pause {HEARING}",
    "transcribe": f"-o --form --text --format --pause {HEARING}",
    "train": "-o --human --method --features --weights --scale --report --as-given --rescale "
    "--scope --prompt-group --speaker --priors --criterion",
    "predict": "-o --model --column",
    "calibrate": "-o --human --scale --group --model",
    "evaluate": "-o --machine --human --scale --step --group --features --outside --cut "
    "--total-cut --interval --speaker --test --task --prompt",
    "monitor": "-o --data --period --since --group --human",
    "serve": "--data --host --port --public-url --form --model --recognizer --jobs --sample --gap "
    "--queue",
    "train-filter": "-o --anomalous --model --features --false-positives",
    "feature-report": "-o --human --length",
    "wer": "-o --reference --recognized --fillers",
}


@pytest.mark.parametrize("name", CALLS)
def test_a_call_takes_its_arguments_in_their_order(name):
    wanted = CALLS[name].split()
    parameters = inspect.signature(pkgutil.resolve_name(name)).parameters
    assert [each for each in parameters if each in wanted] == wanted


@pytest.mark.parametrize("name", FIELDS)
def test_a_result_has_its_fields(name):
    fields = {field.name for field in dataclasses.fields(getattr(oracy, name))}
    assert fields >= set(FIELDS[name].split())


def test_the_errors_share_a_base():
    for error in (oracy.UnreadableError, oracy.UsageError, oracy.SetupError):
        assert issubclass(error, oracy.OracyError)


@pytest.mark.parametrize("command", OPTIONS)
def test_a_command_has_its_options(cli, command):
    shown = cli(command, "--help").stdout.replace(",", " ").split()
    assert set(OPTIONS[command].split()) <= set(shown)


def test_the_three_batch_calls_run(heard, tmp_path):
    from oracy.batch.score import score_batch
    from oracy.batch.transcribe import transcribe_batch

    answer = record(tmp_path / "a.wav")
    transcribe_batch(answer, tmp_path / "heard")
    score_batch(tmp_path / "heard", tmp_path / "scores", prompt="Why?")
    assert read_rows(tmp_path / "scores" / "responses.csv")[0]["prompt"] == "Why?"
    keywords = dict.fromkeys(("form", "prompt", "text", "scheduler", "cache"))
    table = oracy.features(
        [answer],
        recognizer="whisper",
        jobs=1,
        thresholds=oracy.Thresholds(pause=0.25),
        words=True,
        progress=False,
        **keywords,
    )
    assert table.attrs["thresholds"]["pause"] == 0.25 and table.loc[0, "words"]
