// Showing one screen of the test at a time. Text goes in as text, never as markup.

export const stage = document.getElementById("stage");

export const part = (name) => stage.querySelector(`[data-part="${name}"]`);

/** A copy of a template, with each named part filled in, or removed if it has no text. */
export function filled(template, texts = {}) {
  const content = document.getElementById(template).content.cloneNode(true);
  for (const [name, text] of Object.entries(texts)) {
    const element = content.querySelector(`[data-part="${name}"]`);
    if (text) element.textContent = text;
    else element.remove();
  }
  return content;
}

export function show(template, texts) {
  stage.replaceChildren(filled(template, texts));
  stage.dataset.screen = template;
  stage.querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

export function button(label, onClick, primary = false) {
  const element = document.createElement("button");
  element.type = "button";
  element.textContent = label;
  element.className = primary ? "primary" : "";
  // The second half of a double click would land on the next screen's button.
  element.onclick = (event) => event.detail > 1 || onClick();
  return element;
}

/** Offer buttons, the first as the main one, and resolve to the key of the one pressed. */
export function choose(labels, disabled = []) {
  const actions = part("actions");
  const hadFocus = actions.contains(document.activeElement);
  return new Promise((resolve) => {
    const offered = Object.entries(labels).filter(([, label]) => label);
    const buttons = offered.map(([key, label], index) =>
      Object.assign(button(label, () => resolve(key), index === 0), {
        name: key,
        disabled: disabled.includes(key),
      }),
    );
    actions.replaceChildren(...buttons);
    if (hadFocus) (actions.querySelector(":enabled") ?? stage.querySelector("h1")).focus({ preventScroll: true });
  });
}

export function clock(seconds) {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Call `tick` often until the element leaves the page. */
export function whileShown(element, tick) {
  const timer = setInterval(() => (element.isConnected ? tick() : clearInterval(timer)), 60);
}

export function showLevel(microphone, onLevel = () => {}) {
  const meter = part("level");
  whileShown(meter, () => {
    const level = microphone.level();
    meter.value = Math.max(level, meter.value - 0.06);
    onLevel(level);
  });
}

/** Show the time left, and resolve when it is up or to the value of the first of `others`. */
export async function countDown(seconds, ...others) {
  const [time, bar] = [part("time"), part("bar")];
  const end = performance.now() + 1000 * seconds;
  let timer;
  const up = new Promise((resolve) => {
    const tick = () => {
      const left = Math.max(0, end - performance.now()) / 1000;
      time.textContent = clock(Math.ceil(left));
      bar.value = left / seconds;
      if (!left) resolve("time");
    };
    tick();
    timer = setInterval(tick, 50);
  });
  const outcome = await Promise.race([up, ...others]);
  clearInterval(timer);
  return outcome;
}
