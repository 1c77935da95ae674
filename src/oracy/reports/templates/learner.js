"use strict";
const MARGIN = 0.04;
const players = [...document.querySelectorAll("audio")];

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// A voice that is not local would send the words to its maker's server.
function localVoice() {
  const voices = window.speechSynthesis?.getVoices() ?? [];
  const english = voices.filter((voice) => voice.localService === true && /^en\b/i.test(voice.lang.replace("_", "-")));
  const rank = (voice) => 2 * voice.default + /^en.us/i.test(voice.lang);
  return english.sort((a, b) => rank(b) - rank(a))[0];
}

function offerVoice() {
  const none = !localVoice();
  for (const button of document.querySelectorAll(".say")) button.hidden = none;
}

function say(words) {
  const voice = localVoice();
  if (!voice) return;
  for (const player of players) player.pause();
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(words), { voice, lang: voice.lang, rate: 0.85 }));
}

const UNNAMED = { "": "was not heard", "?": "was not clear" };

function describe(word) {
  const parts = [element("strong", word.textContent)];
  const phones = word.dataset.phones.split(" ").filter(Boolean).map((each) => each.split("!"));
  if (phones.length) {
    const ipa = element("span", "/", "ipa");
    for (const [symbol, heard] of phones) ipa.append(element(heard === undefined ? "span" : "mark", symbol));
    ipa.append("/");
    parts.push(ipa);
  }
  const notes = phones
    .filter(([, heard]) => heard !== undefined)
    .map(([symbol, heard]) => `/${symbol}/ ${UNNAMED[heard] ?? `sounded like /${heard}/`}`);
  if (word.dataset.score) notes.unshift(`${word.dataset.score} of 10`);
  if (word.title) notes.unshift(word.title);
  parts.push(element("span", notes.join(" · "), "muted"));
  if (word.dataset.model && localVoice()) {
    parts.push(element("button", "said well", "say"));
    parts.at(-1).dataset.say = word.dataset.model;
  }
  return parts;
}

for (const answer of document.querySelectorAll(".answer")) {
  const audio = answer.querySelector("audio");
  const timeline = answer.querySelector(".timeline");
  const words = [...answer.querySelectorAll("button.word")];
  let stopAt = Infinity;
  let frame;

  const play = (start, end) => {
    stopAt = end;
    audio.currentTime = Math.max(0, start);
    // A second click before the first has started to play rejects the first.
    audio.play().catch(() => {});
  };
  // Frames, because timeupdate comes only four times a second: longer than many words.
  const follow = () => {
    const now = audio.currentTime;
    if (now >= stopAt) audio.pause();
    const x = (1000 * now) / timeline?.dataset.seconds;
    for (const end of ["x1", "x2"]) timeline?.querySelector(".playhead").setAttribute(end, x);
    for (const word of words) {
      const { start, end } = word.dataset;
      word.classList.toggle("now", !audio.paused && now >= start && now < end);
    }
    if (!audio.paused) frame = requestAnimationFrame(follow);
  };
  const playPart = ({ dataset }) => {
    const [start, end] = [Number(dataset.start), Number(dataset.end)];
    if (audio && end > start) play(start - MARGIN, end + MARGIN);
  };
  const rove = (to) => words.forEach((word) => (word.tabIndex = word === to ? 0 : -1));

  rove(words[0]);
  answer.addEventListener("click", ({ target }) => {
    if (target.dataset.play) playPart(document.getElementById(target.dataset.play));
  });
  audio?.addEventListener("play", () => {
    window.speechSynthesis?.cancel();
    for (const other of players) if (other !== audio) other.pause();
    cancelAnimationFrame(frame);
    follow();
  });
  audio?.addEventListener("pause", () => {
    if (audio.paused) stopAt = Infinity;
  });
  timeline?.addEventListener("click", (event) => {
    const box = timeline.getBoundingClientRect();
    if (audio) play(((event.clientX - box.left) / box.width) * timeline.dataset.seconds, Infinity);
  });
  words.forEach((word, position) => {
    word.addEventListener("click", () => {
      for (const other of words) other.classList.toggle("chosen", other === word);
      rove(word);
      const correction = document.getElementById(word.dataset.correction);
      const shown = correction ? correction.cloneNode(true).children : describe(word);
      answer.querySelector(".detail").replaceChildren(...shown);
      playPart(correction ?? word);
    });
    word.addEventListener("keydown", (event) => {
      const next = words[position + { ArrowLeft: -1, ArrowRight: 1 }[event.key]];
      if (!next) return;
      event.preventDefault();
      rove(next);
      next.focus();
    });
  });
}

for (const example of document.querySelectorAll("[data-word]")) {
  example.addEventListener("click", () => {
    const word = document.getElementById(example.dataset.word);
    word.click();
    if (!word.closest(".answer").querySelector("audio")) word.focus();
  });
}

document.addEventListener("click", ({ target }) => {
  if (target.dataset?.say) say(target.dataset.say);
});
window.speechSynthesis?.addEventListener("voiceschanged", offerVoice);
offerVoice();
