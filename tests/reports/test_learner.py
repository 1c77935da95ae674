import io
import re
import shutil
import wave
from dataclasses import replace

import pytest
from builders import heard, speech, word

from oracy.core.analysis import Outcome, Phone, Turn
from oracy.core.findings import Finding, FindingKind
from oracy.core.results import Contribution, ResponseScore, Status, TestScore, TotalStatus
from oracy.core.task import Task
from oracy.reports.classwide import Classwide
from oracy.reports.index import render_index
from oracy.reports.learner import SCRIPT, render_response, render_test, unblamed
from oracy.scoring.totals import total

THINK = (Phone("TH", 1.2, 1.3, score=0.4, wrong=0.8, made="S"), Phone("IH", 1.3, 1.6, 1, score=2.0))
WORDS = [
    word("i", 0.2, 0.4, score=9.5),
    word("think", 1.2, 1.6, score=4.0, flagged=True, phones=THINK),
    word("so", 1.6, 1.6, outcome=Outcome.OMITTED),
    word("um", 1.6, 3.5),
]
RESULT = ResponseScore(
    "ana",
    Status.SCORED,
    score=2.5,
    low=1.5,
    high=3.5,
    model="practice",
    scale=(1, 4),
    baseline=2.3,
    contributions=(Contribution("pronunciation", 8.0, 0.45), Contribution("wpsec", 1.5, -0.25)),
    traits={"delivery_score": 2.8},
    features={"pronunciation": 6.0},
    analysis=heard(WORDS),
    findings=(Finding(FindingKind.SOUND, "substitution", 1, 2, "s", "θ", 0.9, 1.2, 1.3),),
)
TEACHED = Finding(FindingKind.GRAMMAR, "verb-form", 1, 2, "teached", "taught", 0.9, 0.4, 0.8)
CORRECTED = replace(
    RESULT,
    analysis=speech("she teached us in small school"),
    findings=(TEACHED, Finding(FindingKind.GRAMMAR, "article", 4, 4, "", "a", 0.8, 1.6, 1.6)),
)
NOISY = ResponseScore("b", Status.ANOMALOUS, "too-noisy")
HOSTILE = '"><script>alert(1)</script>'


def text_of(page):
    return " ".join(re.sub(r"(?s)<(script|style)>.*?</\1>|<[^>]*>", " ", page).split())


def test_the_score_its_range_and_what_each_feature_added_are_shown():
    text = text_of(render_response(RESULT))
    assert "2.5 out of 4" in text and "Likely range: 1.5 to 3.5" in text
    assert "Starting score 2.30 Pronunciation 8.0 of 10 +0.45" in text
    assert "1.5 words/s −0.25 Score 2.50" in text
    assert "I 0.8 s think so um" in text
    assert "Delivery How clear and smooth you sound 2.8" in text


def test_the_sum_adds_up_when_a_score_is_held_within_the_scale():
    capped = replace(RESULT, score=4.0, baseline=4.1)
    assert "Kept within the scale −0.30 Score 4.00" in text_of(render_response(capped))


@pytest.mark.parametrize("result", [RESULT, NOISY])
def test_the_four_conditions_of_release_are_stated(result):
    text = text_of(render_response(result))
    for condition in (
        "9 times out of 10",
        "not measured",
        "not an official",
        "practice only",
    ):
        assert condition in text


def test_it_says_when_relevance_was_not_checked():
    checked = replace(RESULT, features={"relevance": 0.9})
    assert "Relevance was not checked" in render_response(RESULT)
    assert "Relevance was not checked" not in render_response(checked)


def test_the_learner_sees_advice_but_no_advisory_for_staff():
    page = render_response(replace(RESULT, advisories=("off-topic", "alert", "duplicate")))
    assert "seems to be about something else" in page
    assert not re.search("alert|self-harm|duplicate|same recording", page)


def test_a_test_says_its_mode_and_what_became_of_a_lost_task():
    estimated = text_of(render_test(total("t", [RESULT, NOISY]), mode="untimed"))
    assert "untimed mode" in estimated and "estimated from your other answers" in estimated
    assert "counts as 0" in text_of(render_test(total("t", [RESULT, None])))
    retake = text_of(render_test(total("t", [RESULT, None, NOISY])))
    assert "take this test again" in retake and "Find a quieter place" in retake
    assert "Your score" not in retake


def test_a_page_needs_nothing_else_and_users_text_stays_text():
    result = replace(RESULT, id=HOSTILE, task=Task(prompt=HOSTILE), analysis=heard([word(HOSTILE)]))
    page = render_response(result, (b"sound", "audio/mpeg"))
    assert re.findall(r"(?s)<script>(.*?)</script>", page) == [SCRIPT]
    assert all(to.startswith(("#", "data:")) for to in re.findall(r'(?:src|href)="(.*?)"', page))
    row = {"id": HOSTILE, "status": "unreadable", "reason": HOSTILE, "report": HOSTILE}
    assert render_index([row], [{"test": HOSTILE, "status": "retake"}]).count("<script>") == 1


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def browser_page(browser):
    with browser.new_page(viewport={"width": 360, "height": 700}) as page:
        yield page


def silence():
    content = io.BytesIO()
    with wave.open(content, "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(2 * 8000 * 4))
    return content.getvalue(), "audio/wav"


def test_a_click_plays_one_word_and_shows_its_sounds(browser_page):
    browser_page.set_content(render_response(RESULT, silence()))
    browser_page.locator(".tips").get_by_role("button", name="think").click()
    assert "/θɪ/" in browser_page.inner_text(".detail")
    assert "/θ/ sounded like /s/" in browser_page.inner_text(".detail")
    audio = "document.querySelector('audio')"
    browser_page.wait_for_function(f"{audio}.paused && {audio}.currentTime > 1.6")
    assert browser_page.evaluate(f"{audio}.played.start(0)") == pytest.approx(1.16, abs=0.02)
    assert not browser_page.evaluate(f"{audio}.ended")
    assert browser_page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_click_on_a_correction_shows_it_and_plays_its_phrase(browser_page):
    browser_page.set_content(render_response(CORRECTED, silence()))
    browser_page.locator(".words").get_by_text("taught").click()
    assert "irregular" in browser_page.inner_text(".detail")
    audio = "document.querySelector('audio')"
    browser_page.wait_for_function(f"{audio}.paused && {audio}.currentTime > 1.6")
    assert not browser_page.evaluate(f"{audio}.ended")
    assert browser_page.evaluate("document.documentElement.scrollWidth") == 360


VOICES = """<script>
window.said = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
Object.defineProperty(window, "speechSynthesis", { value: {
  getVoices: () => [
    { name: "remote", lang: "en-US", localService: false, default: true },
    { name: "local", lang: "%s", localService: true, default: false },
  ],
  speak: (utterance) => said.push([utterance.text, utterance.voice.name]),
  cancel() {}, addEventListener() {},
} });
</script>"""


@pytest.mark.parametrize(("local", "said"), [("en-GB", [["think", "local"]]), ("de-DE", [])])
def test_only_a_local_english_voice_says_a_word(browser_page, local, said):
    page = browser_page
    page.set_content(render_response(RESULT).replace("<body>", "<body>" + VOICES % local))
    button = page.locator(".tips .say")
    assert button.is_visible() == bool(said)
    button.dispatch_event("click")
    assert page.evaluate("said") == said


def test_the_index_shows_a_page_at_a_time_and_searches_and_sorts_all_rows(browser_page):
    rows = [
        {
            "id": f"r{n}",
            "status": "scored",
            "score": n / 25,
            "scale": "0 to 10",
            "report": f"{n}.html",
        }
        for n in range(250)
    ]
    rows.append({"id": "lost", "status": "anomalous", "reason": "too-brief", "advisories": "alert"})
    browser_page.set_content(render_index(rows))
    names = browser_page.locator("tbody td:first-child")
    assert names.count() == 100
    browser_page.get_by_text("Next").click()
    assert names.first.locator("a").get_attribute("href") == "100.html"
    for _ in range(2):
        browser_page.get_by_role("button", name="Score").click()
    assert names.first.inner_text() == "r249"
    browser_page.fill("input", "ALERT")
    assert names.all_inner_texts() == ["lost"]


@pytest.mark.parametrize(
    ("model", "checked"), [("practice", False), ("speechrater", False), ("read-aloud", True)]
)
def test_a_range_claims_its_coverage_only_where_that_was_measured(model, checked):
    page = render_response(replace(RESULT, model=model))
    assert ("9 times in 10" in page) == checked
    assert ("has not been checked for this one" in page) != checked


def test_a_misread_word_shows_what_was_heard_and_no_fault_in_sounds_never_attempted():
    misread = replace(WORDS[1], outcome=Outcome.MISPRONOUNCED, heard="guess")
    page = render_response(replace(RESULT, analysis=heard([WORDS[0], misread]), findings=()))
    assert "think heard “guess”" in text_of(page)
    assert 'data-phones="θ ɪ"' in page and "Sounds to practise" not in page


def test_a_reader_is_never_told_of_an_offensive_word_that_the_text_lacks():
    misread = replace(WORDS[1], text="beach", outcome=Outcome.MISPRONOUNCED, heard="the bitch")
    added = replace(WORDS[1], text="shit", start=1.6, end=2, outcome=Outcome.INSERTED)
    own = word("cock", 2, 2.4, outcome=Outcome.SAID)
    result = replace(
        RESULT,
        analysis=heard([misread, added, own], text="beach cock"),
        task=Task(text="beach cock"),
        features={"fidelity": 0.5, "pronunciation": 4},
    )
    page = render_response(result)
    assert "beach heard another word (a word) cock" in text_of(page)
    assert "We heard another word for “beach”" in page
    assert "worth practising not heard “uh”" in text_of(page)
    assert "bitch" not in page and "shit" not in page


def test_a_correction_stands_in_the_transcript_with_both_phrases_and_a_reason():
    text = text_of(render_response(CORRECTED))
    assert "She teached taught us in a small school ." in text
    assert re.search("You said she teached us.* Better she taught us.* “Teach” is irregular", text)
    assert "One verb needed another form" in text


def test_a_strong_answer_is_told_so_and_no_more():
    good = replace(RESULT, analysis=speech("my uncle runs a small bakery near the harbour"))
    good = replace(good, features={}, findings=())
    assert "little to fix" in render_response(replace(good, score=3.8, traits={}))
    assert "lowest score is for delivery" in render_response(replace(good, score=3.8))
    assert "little to fix" not in render_response(good)


def test_the_report_says_what_holds_the_score_down_but_never_blames_a_broken_recording():
    short = replace(RESULT, held_by="time_used", features={"time_used": 0.2})
    assert "Held at 2.5 by its length" in render_response(short)
    assert not re.search("Held at|Say more", render_response(unblamed(short)))


def test_another_voice_is_shown_apart_and_the_scored_one_is_named():
    turns = (Turn(1, 0, 0.1, (word("why", 0, 0.05), word("shit", 0.05, 0.1))), Turn(2, 0.2, 3.5))
    page = render_response(replace(RESULT, analysis=heard(WORDS, turns=turns, voice=2)))
    assert "2 people speak in this recording. This report is about speaker 2" in page
    assert "Speaker 1, not scored: Why (a word) I 0.8 s think" in text_of(page)


def test_a_total_says_how_its_scales_combine_and_what_its_level_means():
    read = replace(RESULT, score=8.0, scale=(0, 10), task=Task(text="I think so"), traits={})
    test = TestScore("t", TotalStatus.SCORED, (read, read, RESULT), 9, 3.5, cefr="B1", scale=(1, 6))
    text = text_of(render_test(test))
    assert (
        "2 set sentences got 8.0 out of 10 on average and your free answer got 2.5 out of 4" in text
    )
    assert "a score out of 6" in text and "B1 means intermediate" in text
    assert not re.search("CEFR|rater", text)


def test_the_index_has_each_learners_traits_and_what_the_class_shares():
    rows = [
        {"id": id, "test": id[:3], "status": "scored", "scale": "1 to 4", "delivery_score": score}
        for id, score in (("ana1", 2.0), ("ana2", 3.0), ("ben1", 4.0))
    ]
    classwide = Classwide()
    for learner, found in (("ana", CORRECTED.findings * 2), ("ben", [TEACHED]), ("cy", [])):
        classwide.add(learner, [*found, *RESULT.findings], scripted=False)
    text = text_of(render_index(rows, [{"test": "ana"}], ["delivery_score"], classwide))
    assert "Delivery 3.0 of 4 on average" in text and "Responses ana 2.5" in text
    assert "Verb forms 2 of 3 “teached” for “taught” ana , ben" in text
    assert "/θ/ 3 of 3 said as /s/" in text and "Articles" not in text
