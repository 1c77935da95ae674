// The microphone check.

import { explain, loudest } from "./microphone.js";
import { choose, part, show, showLevel } from "./screen.js";

const SPEECH_LEVEL = 0.3;
const TRIAL_MS = 4000;
const PATIENCE_MS = 8000;
const SILENT =
  "Still nothing. Check that the microphone is not muted, and move closer to it. " +
  "Then press “Record and listen to yourself”, and speak.";

/** When the microphone was opened, or null once it has heard a voice. */
let silentSince;

export async function checkMicrophone(microphone, { title, resuming }) {
  show("check", { title });
  await choose({ open: "Turn on the microphone" });
  while (!(await opened(microphone))) await choose({ open: "Try again" });

  part("listening").hidden = false;
  await listDevices(microphone);
  showLevel(microphone, (level) => {
    hear(level);
    if (silentSince && microphone.live && performance.now() - silentSince > PATIENCE_MS) {
      say(SILENT, "warn");
    }
    const start = part("actions").querySelector("[name=start]");
    if (start) start.disabled = Boolean(silentSince);
  });
  const labels = {
    start: resuming ? "Go on with the test" : "Start the test",
    trial: "Record and listen to yourself",
  };
  while ((await choose(labels, silentSince ? ["start"] : [])) === "trial") await trial(microphone);
}

function hear(level) {
  if (level <= SPEECH_LEVEL) return;
  silentSince = null;
  say("We can hear you.", "good");
}

function say(text, tone) {
  const verdict = part("verdict");
  if (verdict.textContent === text) return;
  verdict.textContent = text;
  verdict.className = `notice ${tone}`;
}

async function opened(microphone, deviceId) {
  try {
    await microphone.open(deviceId);
    silentSince = performance.now();
    say("Nothing heard yet. Say a few words.", "");
    return true;
  } catch (error) {
    silentSince = performance.now();
    say(explain(error), "bad");
    return false;
  }
}

async function listDevices(microphone) {
  const select = part("devices");
  const devices = await microphone.devices();
  select.replaceChildren(...devices.map((device) => new Option(device.label, device.deviceId)));
  select.value = microphone.deviceId;
  select.onchange = () => opened(microphone, select.value);
  select.closest("label").hidden = devices.length < 2;
}

async function trial(microphone) {
  if (!microphone.live) return;
  const player = part("player");
  const pieces = [];
  player.pause();
  const { recorder, stopped } = microphone.record((piece) => pieces.push(piece));
  await Promise.race([
    choose({ stop: "Recording… stop" }),
    new Promise((resolve) => setTimeout(resolve, TRIAL_MS)),
  ]);
  recorder.stop();
  await stopped;
  const recording = new Blob(pieces, { type: pieces[0]?.type });
  hear(await loudest(recording).catch(() => 0));
  player.src = URL.createObjectURL(recording);
  player.hidden = false;
  player.play().catch(() => {});
}
