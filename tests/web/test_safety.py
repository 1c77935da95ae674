import csv
import io
import os
import re
import time

import pytest
from serving import wait_for, wav

from oracy.core.errors import UsageError
from oracy.web.routes import (
    api,
    assignments,
    downloads,
    monitoring,
    people,
    rating,
    sign_in,
    teacher,
    uploads,
)
from oracy.web.settings import Limits, Settings

OPEN = {"/health", "/docs", "/teacher/sign-in"}


def test_every_route_of_the_teacher_and_the_api_needs_the_secret(site):
    site.learner().answer(1, 1)
    modules = (api, assignments, downloads, monitoring, people, rating, sign_in, teacher, uploads)
    routes = [route for each in modules for route in each.router.routes if route.path not in OPEN]
    assert len(routes) > 15
    for route in routes:
        for headers in ({}, {"Authorization": "Bearer wrong"}, {"Cookie": "oracy-teacher=x"}):
            path, [method] = re.sub(r"\{\w+\}", "1", route.path), route.methods
            assert site.client.request(method, path, headers=headers).status_code == 401, path


def test_signing_in_and_out(site):
    assert site.client.post("/teacher/sign-in", data={"secret": "é"}).status_code == 401
    assert site.client.get("/teacher", headers={"Accept": "text/html"}).url.path.endswith("sign-in")
    client = site.teacher()
    cookie = {"Cookie": f"oracy-teacher={client.cookies['oracy-teacher']}"}
    assert site.client.get("/teacher", headers=cookie).status_code == 200
    assert site.client.get("/api/forms", headers=cookie).status_code == 401
    client.post("/teacher/sign-out")
    assert site.client.get("/teacher", headers=cookie).status_code == 401


def test_a_sign_in_outlasts_a_restart_but_not_its_time_or_the_secret(serve, monkeypatch):
    site = serve()
    value = site.teacher("Ada").cookies["oracy-teacher"]
    cookie, data = {"Cookie": f"oracy-teacher={value}"}, site.services.settings.data
    site.stop()
    assert value.encode() not in (data / "oracy.db").read_bytes()
    site = serve()
    assert "Ada" in site.client.get("/teacher", headers=cookie).text
    with monkeypatch.context() as later:
        now = time.time()
        later.setattr("time.time", lambda: now + 13 * 3600)
        assert site.client.get("/teacher", headers=cookie).status_code == 401
    site.stop()
    (data / "secret").unlink()
    assert serve().client.get("/teacher", headers=cookie).status_code == 401


def test_signing_in_leads_on_to_the_page_that_was_wanted_and_never_to_another_site(site):
    browser = site.visitor()
    assert 'value="/teacher/review"' in browser.get("/teacher/review").text
    assert "was not saved" in browser.post("/teacher/upload", files={"audio": wav()}).text
    for wanted, led in (("/teacher/review",) * 2, ("//other.example", "/teacher")):
        fields = {"secret": site.services.access.secret, "next": wanted}
        reply = browser.post("/teacher/sign-in", data=fields, follow_redirects=False)
        assert reply.headers["location"] == led


def test_the_secret_is_made_once_and_only_its_owner_reads_the_data(serve):
    site = serve()
    site.stop()
    assert serve().services.access.secret == site.services.access.secret
    if os.name == "posix":
        for name in ("secret", "oracy.db", "recordings", "incoming"):
            assert not (site.services.settings.data / name).stat().st_mode & 0o077


def test_a_learner_reaches_only_their_own_test(site):
    ana, ben = site.learner("Ana"), site.learner("Ben")
    ana.answer(1, 1)
    assert len(ana.link) - len("/t/") >= 32
    assert site.client.get(f"{ana.link}/answers/1/audio").status_code == 200
    for path in (f"{ben.link}/answers/1/audio", "/t/1", "/t/1/report", ana.link[:-1]):
        assert site.client.get(path).status_code == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "other.example", "Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:8000", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "[::1]:8000"}, 200),
    ],
)
def test_other_sites_cannot_post(site, headers, status):
    fields = {"learner": "Ana", "form": "short"}
    assert site.client.post("/tests", data=fields, headers=headers).status_code == status


def test_behind_a_proxy_learners_need_the_class_code(serve):
    site = serve(public_url="https://speak.example.org")
    code = site.services.access.class_code
    headers = {"Origin": "https://speak.example.org"}
    for given, status in (("", 403), ("guess", 403), (f" {code.lower()}", 200)):
        fields = {"learner": "Ana", "form": "short", "code": given}
        assert site.client.post("/tests", data=fields, headers=headers).status_code == status
    assert code not in site.client.get("/", headers={"Host": "speak.example.org"}).text
    assert f"https://speak.example.org/?code={code}" in site.teacher().get("/teacher").text
    fields = {"secret": site.services.access.secret}
    reply = site.client.post(
        "/teacher/sign-in", data=fields, headers=headers, follow_redirects=False
    )
    for flag in ("Secure", "HttpOnly", "SameSite=strict"):
        assert flag in reply.headers["set-cookie"]


def test_a_public_address_with_a_path_is_refused(tmp_path):
    with pytest.raises(UsageError, match="no path"):
        Settings(tmp_path, public_url="https://example.org/oracy")


def test_names_and_prompts_stay_text_in_pages_and_spreadsheets(serve):
    site = serve(sample=1)
    text = '=1+1"><img src=x>{{7*7}}'
    learner = site.learner(text, class_name=text)
    learner.answer(1, 1)
    learner.answer(2, 2)
    site.upload({"a.wav": wav(3)}, learner=text, prompt=text)
    client = site.teacher(text)
    paths = ["", "/tests/1", "/tests/2", "/tests/1/delete", "/review", "/review/3", "/monitor"]
    paths += [f"/tests/1/{name}" for name in ("learner", "rename", "code", "report", "finish")]
    paths += ["/assignments", "/assignments/1", "/assignments/1/edit", "/review/choose"]
    fields = ("title", "description", "class_name", "words", "passage", "key_points")
    client.post("/teacher/assignments/new", data=dict.fromkeys(fields, text))
    learner.finish()
    pages = [client.get(f"/teacher{path}").text for path in paths]
    link = f"/a/{site.services.store.assignments.get(1).token}"
    pages += [site.client.get(path).text for path in ("/me", link)]
    for page in [*pages, learner.finish(), site.client.get(learner.link).text]:
        assert "&lt;img src=x&gt;{{7*7}}" in page
        assert "<img" not in page
        assert "<b>" not in page
        assert not re.search(r'src="(https?:)?//', page)
    for name in ("tests", "responses"):
        table = client.get(f"/teacher/export/{name}.csv").text
        cells = [cell for row in csv.reader(io.StringIO(table)) for cell in row]
        assert f"'{text}" in cells
        assert not any(cell.startswith("=") for cell in cells)


def test_an_upload_past_the_size_or_the_length_is_refused(serve):
    site = serve(limits=Limits(seconds=1, answer_bytes=200_000, upload_bytes=200_000))
    learner = site.learner()
    for seconds, code in ((3, "too-long"), (7, "too-large")):
        content = wav(seconds=seconds)
        replies = [
            learner.send(1, content),
            learner.send(1, iter([content])),  # With no Content-Length.
            site.api().post("/api/score", files={"audio": content}),
            site.api().post("/api/score-test", files={"audio": content}),
        ]
        assert [(each.status_code, each.json()["code"]) for each in replies] == [(413, code)] * 4
        assert site.upload({"a.wav": content}).status_code == 413
    assert site.client.post("/tests", data={"learner": "a" * 100_000}).status_code == 413
    assert not site.answers()
    assert not site.listener.listening.is_set()


def test_a_full_queue_answers_429_and_uploads_never_shut_learners_out(serve):
    site = serve(limits=Limits(queue=1), workers=1)
    site.listener.may_listen.clear()
    assert [site.upload({"a.wav": wav()}).status_code for _ in range(2)] == [200, 429]
    learner = site.learner()
    assert learner.send(1, wav()).status_code == 200
    refused = learner.send(2, wav())
    assert (refused.status_code, refused.json()["code"]) == (429, "queue-full")
    assert refused.headers["retry-after"]
    site.listener.may_listen.set()
    wait_for(lambda: not site.services.jobs.waiting)
    assert learner.answer(2, 2) == "done"
