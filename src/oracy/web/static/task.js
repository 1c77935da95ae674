// One task, from its instructions to its recording, with or without timers.

import { fetchWithin } from "./connection.js";
import { choose, clock, countDown, part, show, showLevel, whileShown } from "./screen.js";

const PROMPT_PATIENCE_MS = 30000;

/** Resolves to false if the learner skips the task. */
export async function takeTask(task, tools) {
  const { test, microphone } = tools;
  const heading = `Task ${task.number} of ${test.tasks.length}`;
  const texts = { heading, kind: task.title, instructions: task.instructions };
  // Before any timer starts.
  const audio = task.audio && (await loaded(task, tools, texts));
  if (task.audio && !audio) return false;
  if (test.mode === "timed") {
    show("briefing", { ...texts, timing: timing(task) });
    await choose({ start: "Start the task" });
    texts.instructions = null;
  }
  show("task", { ...texts, passage: task.passage, prompt: task.prompt, text: task.text });
  showLevel(microphone);
  return test.mode === "timed" ? timed(task, audio, tools) : untimed(task, audio, tools);
}

/** The address of the task's audio, or null if the learner gives it up. */
async function loaded(task, { prompts }, { heading, kind }) {
  for (;;) {
    const slow = setTimeout(() => show("loading", { heading, kind }), 400);
    const url = await prompts.url(task);
    clearTimeout(slow);
    if (url) return url;
    show("unloaded", { heading, kind });
    if ((await choose({ retry: "Try again", skip: "Skip this task" })) === "skip") return null;
  }
}

function timing(task) {
  const steps = [
    task.passage && task.reading_seconds && `${task.reading_seconds} seconds to read`,
    task.preparation_seconds && `${task.preparation_seconds} seconds to prepare`,
    `${task.speaking_seconds} seconds to speak`,
  ];
  const all = new Intl.ListFormat("en-GB").format(steps.filter(Boolean));
  return `You have ${all}. Recording starts by itself, after a beep.`;
}

function phase(name, label) {
  part("console").dataset.phase = name;
  part("phase").textContent = label;
}

async function timed(task, audio, tools) {
  const { microphone } = tools;
  const question = part("question");
  // An integrated task asks its question once its sources have been taken in.
  question.hidden = Boolean(task.passage);
  if (task.passage && task.reading_seconds) {
    phase("read", "Read");
    await countDown(task.reading_seconds, choose({ next: "I have read it" }));
  }
  if (audio) {
    phase("listen", "Listen");
    choose({});
    await listen(audio);
  }
  question.hidden = false;
  // On a phone, the question may lie behind the recorder.
  if (task.passage) scrollTo(0, document.body.scrollHeight);
  if (task.preparation_seconds) {
    phase("prepare", "Prepare");
    await countDown(task.preparation_seconds, choose({ next: "I am ready" }));
  }
  choose({});
  await microphone.beep();
  await recording(task, tools, async (_, stopped) => {
    phase("speak", "Speak now");
    await countDown(task.speaking_seconds, choose({ stop: "I have finished" }), stopped);
  });
  return true;
}

async function listen(url) {
  const audio = new Audio(url);
  const [time, bar] = [part("time"), part("bar")];
  time.textContent = "";
  audio.ontimeupdate = () => {
    if (!Number.isFinite(audio.duration)) return;
    time.textContent = clock(Math.ceil(audio.duration - audio.currentTime));
    bar.value = 1 - audio.currentTime / audio.duration;
  };
  const ended = new Promise((resolve) => (audio.onended = resolve));
  try {
    await audio.play();
  } catch {
    // Some browsers play sound only straight after a press.
    await choose({ play: "Play the recording" });
    choose({});
    await audio.play();
  }
  await ended;
}

async function untimed(task, audio, tools) {
  const player = part("player");
  if (audio) {
    player.src = audio;
    player.hidden = false;
  }
  // With no order to keep, the long passage goes last: on a phone it runs behind the recorder.
  player.before(part("question"));
  if (task.passage) player.after(part("passage"));
  const bound = task.scripted ? "no more than" : "about";
  part("aim").textContent = `Aim for ${bound} ${task.speaking_seconds} seconds.`;
  part("aim").hidden = false;
  phase("ready", "");
  part("bar").hidden = true;
  const skip = task.attempts ? "Back" : "Skip this task";
  if ((await choose({ record: "Start recording", skip })) === "skip") return false;
  player.pause();
  await recording(task, tools, (recorder, stopped) => pausable(recorder, stopped, tools.test));
  return true;
}

async function pausable(recorder, stopped, test) {
  const time = part("time");
  let [recorded, last] = [0, performance.now()];
  whileShown(time, () => {
    const now = performance.now();
    if (recorder.state === "recording") recorded += (now - last) / 1000;
    last = now;
    time.textContent = clock(Math.floor(recorded));
    if (recorded > test.longest_seconds - 2) recorder.stop();
  });
  for (;;) {
    const paused = recorder.state === "paused";
    phase(paused ? "paused" : "speak", paused ? "Paused" : "Recording");
    const labels = paused
      ? { toggle: "Go on recording", stop: "I have finished" }
      : { stop: "I have finished", toggle: "Pause" };
    if ((await Promise.race([choose(labels), stopped])) !== "toggle") return;
    if (paused) recorder.resume();
    else recorder.pause();
  }
}

/** Record into the outbox for as long as `during` runs. */
async function recording(task, { microphone, outbox }, during) {
  if (!microphone.live) return;
  const answer = outbox.begin(task.number);
  const { recorder, stopped } = microphone.record(answer.add);
  await during(recorder, stopped);
  recorder.stop();
  await stopped;
  await answer.finish(!microphone.live);
}

/** The tasks' audio, fetched ahead so that a dropped connection does not stop the test. */
export class Prompts {
  #urls = new Map();

  constructor(tasks) {
    for (const task of tasks) if (task.audio && task.state !== "done") this.url(task);
  }

  /** Resolves to null if it cannot be fetched now. The next call tries again. */
  async url(task) {
    const known = await this.#urls.get(task.audio);
    if (!known) this.#urls.set(task.audio, fetched(task.audio));
    return this.#urls.get(task.audio);
  }
}

function fetched(address) {
  return fetchWithin(PROMPT_PATIENCE_MS, address, {}, async (response) => {
    const isAudio = response.ok && response.headers.get("Content-Type")?.startsWith("audio/");
    return isAudio ? URL.createObjectURL(await response.blob()) : null;
  });
}
