// The upload form: shows the boxes that apply, and stops an upload that would be refused.

const form = document.querySelector(".upload");
const { audio, learner, form: kind } = form.elements;

function update() {
  learner.required = Boolean(kind.value);
  for (const element of form.querySelectorAll("[data-single]")) element.hidden = kind.value;
  for (const box of form.querySelectorAll("textarea")) box.disabled = kind.value;
  const bytes = [...audio.files].reduce((sum, file) => sum + file.size, 0);
  const over = bytes > audio.dataset.limit;
  audio.setCustomValidity(over ? "These files are too large together. Choose fewer." : "");
}

form.addEventListener("change", update);
form.addEventListener("submit", () => (form.querySelector("button").disabled = true));
addEventListener("pageshow", () => (form.querySelector("button").disabled = false));
update();
