// An upload form: shows the boxes that apply, and stops an upload that would be refused.

const form = document.querySelector(".upload");
const boxes = [...form.querySelectorAll("[type=file]")];
const { learner, form: kind } = form.elements;

function update() {
  if (kind) {
    learner.required = Boolean(kind.value);
    for (const element of form.querySelectorAll("[data-single]")) element.hidden = kind.value;
    for (const box of form.querySelectorAll("textarea")) box.disabled = kind.value;
  }
  const files = boxes.flatMap((box) => [...box.files]);
  const over = files.reduce((sum, file) => sum + file.size, 0) > form.dataset.limit;
  boxes[0].required = !files.length;
  boxes[0].setCustomValidity(over ? "These files are too large together. Choose fewer." : "");
}

form.addEventListener("change", update);
update();
