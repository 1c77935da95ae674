// The order of a test: microphone, tasks, second chances, report.

import { checkMicrophone } from "./check.js";
import { Connection } from "./connection.js";
import { Microphone } from "./microphone.js";
import { Outbox } from "./outbox.js";
import { button, choose, filled, part, show, stage } from "./screen.js";
import { Prompts, takeTask } from "./task.js";

const STATES = {
  todo: "Not answered",
  sending: "Sending",
  waiting: "Being scored",
  again: "Needs another try",
  saved: "Saved",
  doubtful: "Saved, with a warning",
  unscored: "Could not be scored",
};
const MISSING = [
  null,
  "A task with no answer counts as 0.",
  "With more than one task unanswered, your report will have no total score.",
];
const base = location.pathname.replace(/\/$/, "");
const microphone = new Microphone();
const skipped = new Set();
/** Tasks whose last chance went wrong, once the learner has been told. */
const told = new Set();
let outbox, connection, prompts, current;

const tasks = () => connection.test.tasks;
/** For each task, the attempt that the learner chose to keep, before the server knows it. */
const declined = new Map();

function stateOf(task) {
  if (outbox.holds(task.number)) return "sending";
  return task.attempts === declined.get(task.number) ? "done" : task.state;
}

const lookOf = (task) => (stateOf(task) === "done" ? task.outcome : stateOf(task));
const inFlight = () => tasks().some((task) => ["sending", "waiting"].includes(stateOf(task)));
const offered = () => tasks().find((task) => stateOf(task) === "again");
const untold = () =>
  connection.test.mode === "timed" &&
  tasks().find((task) => lookOf(task) === "unscored" && task.attempts > 1 && !told.has(task.number));

function showStatus() {
  const banner = document.getElementById("connection");
  const kept = outbox.durable ? "Your answers are safe on this device" : "Keep this page open";
  const waiting = ["scoring", "sending"].includes(stage.dataset.screen);
  const text = connection.trouble && `${connection.trouble} ${kept}: we keep trying.`;
  if (banner.textContent !== text) banner.textContent = text;
  if (!connection.test) return;
  if (waiting) showWaiting();
  const steps = tasks().map((task) => {
    const step = document.createElement("li");
    step.textContent = task.number;
    step.dataset.state = lookOf(task);
    step.title = step.ariaLabel = `Task ${task.number}: ${STATES[lookOf(task)]}`;
    if (task.number === current) step.ariaCurrent = "step";
    return step;
  });
  document.getElementById("steps").replaceChildren(...steps);
}

function showWaiting() {
  const screen = outbox.answers.length || connection.trouble ? "sending" : "scoring";
  if (stage.dataset.screen !== screen) show(screen);
  if (screen !== "sending") return;
  const count = outbox.answers.length;
  part("heading").textContent = count ? "Your answers are not all sent yet" : "Waiting for the server";
  part("unsent").textContent = count
    ? `${count === 1 ? "1 answer is" : `${count} answers are`} still on this device. Keep this ` +
      "page open, or come back to this test later in this browser."
    : "The server has all your answers. Your report will come when it can be reached.";
}

async function take(task) {
  if (!microphone.live) {
    const resuming = tasks().some((each) => stateOf(each) !== "todo");
    await checkMicrophone(microphone, { title: connection.test.title, resuming });
  }
  current = task.number;
  showStatus();
  const taken = await takeTask(task, { test: connection.test, microphone, outbox, prompts });
  if (!taken) skipped.add(task.number);
  current = null;
  showStatus();
}

async function offerAgain(task) {
  const timed = connection.test.mode === "timed";
  show("again", {
    heading: `Task ${task.number}: would you like to record it again?`,
    advice: task.advice,
    once: timed && "In a timed test you can do this once for each task.",
  });
  const choice = await choose({
    again: "Record it again",
    check: "Check the microphone first",
    keep: "Go on",
  });
  if (choice === "check") microphone.close();
  if (choice !== "keep") return take(task);
  declined.set(task.number, task.attempts);
  showStatus();
  connection.request("POST", `/tasks/${task.number}/keep`).catch(fail);
}

async function explainLoss(task) {
  told.add(task.number);
  show("lost", { heading: `Task ${task.number} could not be scored`, advice: task.advice });
  const choice = await choose({ next: "Go on", check: "Check the microphone first" });
  if (choice === "check") microphone.close();
}

async function explainRefusal({ task, recording, message }) {
  show("refused", { heading: `Your answer to task ${task} was not accepted`, message });
  part("download").href = URL.createObjectURL(recording);
  await choose({ next: "Go on" });
}

/** Resolves to the task that the learner wants to record again, or to null to finish. */
async function lookOver() {
  const missing = tasks().filter((task) => !task.attempts).length;
  show("review", { missing: MISSING[Math.min(missing, 2)] });
  const chosen = new Promise((resolve) => {
    for (const task of tasks()) {
      const row = filled("review-row", {
        name: `Task ${task.number} · ${task.title}`,
        state: STATES[lookOf(task)],
        advice: task.advice,
      });
      if (task.recording) row.querySelector("audio").src = task.recording;
      else row.querySelector("audio").remove();
      const again = button(task.attempts ? "Record again" : "Record", () => resolve(task));
      again.ariaLabel = `${again.textContent}: task ${task.number}`;
      row.firstElementChild.append(again);
      part("rows").append(row);
    }
  });
  return Promise.race([chosen, choose({ end: "Finish and see my report" }).then(() => null)]);
}

async function answerAll() {
  while (!connection.test.finished) {
    const next = tasks().find((task) => stateOf(task) === "todo" && !skipped.has(task.number));
    if (connection.refused.length) {
      await explainRefusal(connection.refused.shift());
    } else if (offered()) {
      await offerAgain(offered());
    } else if (untold()) {
      await explainLoss(untold());
    } else if (next) {
      await take(next);
    } else if (inFlight()) {
      showWaiting();
      await connection.until(() => !inFlight() || offered() || untold());
    } else {
      const again = connection.test.mode === "untimed" && (await lookOver());
      if (!again) showWaiting();
      await (again ? take(again) : connection.request("POST", "/finish"));
    }
  }
}

/** Back then leads to the learner's own page, where the test can be taken up again. */
function leadBackHome() {
  const { home } = stage.dataset;
  if (!home) return;
  addEventListener("popstate", () => location.replace(home));
  if (history.state) return;
  // Browsers skip an entry that a page has added before anyone touched it.
  const add = () => {
    history.replaceState(null, "", home);
    history.pushState("test", "", base);
  };
  stage.addEventListener("click", add, { once: true });
}

async function main() {
  leadBackHome();
  outbox = await Outbox.open(base);
  connection = new Connection(base, outbox);
  connection.addEventListener("change", showStatus);
  addEventListener("beforeunload", (event) => {
    if (!outbox.durable && (current || outbox.answers.length)) event.preventDefault();
  });
  await connection.request("GET", "/state");
  prompts = new Prompts(tasks());
  connection.run().catch(fail);
  await answerAll();
  microphone.close();
  showWaiting();
  await connection.until(() => connection.test.report && !outbox.answers.length);
  for (const refusal of connection.refused) await explainRefusal(refusal);
  location.replace(connection.test.report);
}

function fail(error) {
  microphone.close();
  if (error.code === "not-found") Outbox.forget(base);
  show("fault", { message: error.message });
  choose({ reload: "Reload the page" }).then(() => location.reload());
}

if (!isSecureContext || !window.MediaRecorder) {
  show("insecure");
} else if (!navigator.locks) {
  main().catch(fail); // Safari before 15.4.
} else {
  // A second tab would send the first one's recording before it is finished.
  const waiting = setTimeout(() => show("elsewhere"), 1500);
  navigator.locks.request(base, () => {
    clearTimeout(waiting);
    return main().catch(fail);
  });
}
