// The microphone check.

import { explain } from "./microphone.js";
import { choose, part, show, showLevel } from "./screen.js";

const SPEECH_LEVEL = 0.3;
const TRIAL_MS = 4000;

export async function checkMicrophone(microphone, { title, resuming }) {
  show("check", { title });
  await choose({ open: "Turn on the microphone" });
  while (!(await opened(microphone))) await choose({ open: "Try again" });

  part("listening").hidden = false;
  await listDevices(microphone);
  showLevel(microphone, (level) => {
    if (level > SPEECH_LEVEL) say("We can hear you.", "good");
  });
  const labels = {
    start: resuming ? "Go on with the test" : "Start the test",
    trial: "Record and listen to yourself",
  };
  while ((await choose(labels)) === "trial") await trial(microphone);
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
    say("Nothing heard yet. Say a few words.", "");
    return true;
  } catch (error) {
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
  player.src = URL.createObjectURL(new Blob(pieces, { type: pieces[0]?.type }));
  player.hidden = false;
  player.play().catch(() => {});
}
