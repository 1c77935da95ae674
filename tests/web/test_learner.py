import json
import threading

import pytest
from serving import ALERT, BUG, SILENT, wait_for, wav

from oracy.scoring.forms import Form
from oracy.web import scoring_worker
from oracy.web.routes import learner as learner_routes


def test_a_whole_test_gives_the_engines_own_total(site, form, tmp_path):
    learner = site.learner()
    assert [learner.answer(1, 1), learner.answer(2, 2)] == ["done", "done"]
    report = learner.finish()

    paths = [tmp_path / f"{number}.wav" for number in (1, 2)]
    for number, path in enumerate(paths, 1):
        path.write_bytes(wav(number))
    expected = site.services.engine.score_test(paths, form)
    total = site.services.store.sittings()[0].total
    assert expected.status == "scored"
    assert (total.raw, total.low, total.high) == (expected.raw, expected.low, expected.high)
    assert f"<strong>{expected.scaled:.0f}</strong>" in report
    for words in ("in timed mode", "How this was scored", "Common questions"):
        assert words in report


def test_an_answer_is_acknowledged_before_it_is_scored(site):
    site.listener.may_listen.clear()
    learner = site.learner()
    assert learner.send(1, wav()).json()["tasks"][0]["state"] == "waiting"
    assert site.client.post(f"{learner.link}/finish").json()["report"] is None
    assert site.client.get(f"{learner.link}/report").status_code == 202
    site.listener.may_listen.set()
    assert wait_for(lambda: learner.state()["report"])


def test_a_learner_who_waits_is_told_when_the_answer_has_been_scored(site, monkeypatch):
    site.listener.may_listen.clear()
    learner = site.learner()
    learner.send(1, wav())
    site.client.post(f"{learner.link}/finish")
    waiting = f"{learner.link}/state?wait=true"
    monkeypatch.setattr(learner_routes, "HOLD_SECONDS", 0.01)
    assert site.client.get(waiting).json()["tasks"][0]["state"] == "waiting"
    monkeypatch.setattr(learner_routes, "HOLD_SECONDS", 60)
    threading.Timer(0.2, site.listener.may_listen.set).start()
    assert site.client.get(waiting).json()["report"]
    assert site.client.get("/t/unknown/state?wait=true").status_code == 404


def test_a_timed_test_offers_an_anomalous_answer_again_once(site):
    learner = site.learner()
    assert learner.answer(1, SILENT) == "again"
    assert "silent" in learner.state()["tasks"][0]["advice"]
    assert learner.answer(1, SILENT) == "done"
    assert learner.send(1, wav()).status_code == 409


def test_a_timed_test_does_not_offer_a_scored_answer_again(site):
    learner = site.learner()
    learner.answer(1, 1)
    assert learner.send(1, wav(2)).status_code == 409


def test_an_offer_can_be_turned_down(site):
    learner = site.learner()
    learner.answer(1, SILENT)
    site.client.post(f"{learner.link}/tasks/1/keep")
    assert learner.states() == ["done", "todo"]


@pytest.mark.parametrize(("mode", "limit"), [("timed", 20), ("untimed", None)])
def test_only_a_timed_answer_has_a_limit(site, mode, limit):
    site.learner(mode=mode).answer(1, 1)
    assert site.services.store.result(site.answers()[0]).task.time_limit == limit


def test_an_untimed_test_counts_the_last_answer_that_was_scored(site):
    learner = site.learner(mode="untimed")
    assert [learner.answer(1, code) for code in (1, 2, SILENT)] == ["done", "done", "again"]
    assert "earlier answer counts" in learner.state()["tasks"][0]["advice"]
    learner.answer(2, 3)
    assert "in untimed mode" in learner.finish()
    _, second, _, other = site.answers()
    assert site.services.store.sittings()[0].total.raw == pytest.approx(second.score + other.score)


def test_an_answer_cut_short_by_a_reload_is_kept_and_offered_again(site):
    learner = site.learner()
    learner.send(1, wav(), interrupted=True)
    assert learner.states()[0] == "again"
    assert site.answers()[0].status == "scored"


def test_sending_an_answer_twice_stores_it_once(site):
    learner = site.learner()
    assert [learner.send(1, wav(), key="same").status_code for _ in range(2)] == [200, 200]
    assert learner.send(2, wav(), key="same").status_code == 409
    learner.finish()
    assert learner.send(1, wav(), key="same").status_code == 200
    assert learner.send(2, wav()).status_code == 409
    assert len(site.answers()) == 1


def test_a_file_that_is_no_recording_is_refused_and_costs_no_attempt(site):
    learner = site.learner()
    for content in (b"", b'{"format": "oracy-analysis"}'):
        assert learner.send(1, content).json()["code"] == "unreadable"
    assert learner.send(3, wav()).status_code == 404
    assert learner.states() == ["todo", "todo"]


def test_a_fault_in_scoring_costs_that_answer_alone(site):
    learner = site.learner()
    assert [learner.answer(1, BUG), learner.answer(2, 1)] == ["again", "done"]
    assert "estimated" in learner.finish()


def test_a_fault_of_the_machine_delays_an_answer_and_loses_nothing(site, monkeypatch):
    monkeypatch.setattr(scoring_worker, "RETRY_SECONDS", 0.01)
    site.listener.disk_full = True
    learner = site.learner()
    learner.send(1, wav())
    wait_for(lambda: site.client.get("/health").status_code == 503)
    for _ in range(scoring_worker.MOST_TRIES + 1):
        site.listener.listening.clear()
        assert site.listener.listening.wait(60)
    site.listener.disk_full = False
    assert learner.states()[0] == "done"
    wait_for(lambda: site.client.get("/health").status_code == 200)


def test_a_sentence_to_repeat_is_heard_and_not_shown(site):
    learner = site.learner(form="repeat-and-interview")
    sentence = Form.load("repeat-and-interview").tasks[0].text
    state = learner.state()
    assert sentence not in json.dumps(state) + site.client.get(learner.link).text
    assert site.client.get(state["tasks"][0]["audio"]).headers["content-type"] == "audio/mpeg"


def test_the_learner_is_not_told_of_an_alert(site):
    learner = site.learner()
    learner.answer(1, ALERT)
    learner.answer(2, 1)
    assert site.answers()[0].alert
    assert "alert" not in (json.dumps(learner.state()) + learner.finish()).lower()


def test_a_name_is_needed_and_only_an_offered_form_can_be_taken(site, form):
    assert "give your name" in site.client.post("/tests", data={"form": "short"}).text
    assert site.client.post("/tests", data={"form": str(form), "learner": "A"}).status_code == 422
    assert not site.services.store.sittings()
