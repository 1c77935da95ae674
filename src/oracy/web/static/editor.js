// Writing an assignment: adding, moving and removing its tasks.

const list = document.getElementById("tasks");

function update() {
  const tasks = [...list.children];
  tasks.forEach((task, at) => {
    task.querySelector("[data-number]").textContent = at + 1;
    task.querySelector('[data-do="up"]').hidden = at === 0;
    task.querySelector('[data-do="remove"]').hidden = tasks.length === 1;
  });
  for (const button of document.querySelectorAll("[data-add]")) {
    button.disabled = tasks.length >= list.dataset.most;
  }
}

for (const button of document.querySelectorAll("[data-add]")) {
  button.onclick = () => {
    // Someone who wants only texts need not remove the empty question that the page begins with.
    const [only] = list.children.length === 1 ? list.children : [];
    if (only && [...only.querySelectorAll("textarea")].every((box) => !box.value)) {
      if (only.querySelector("[name=kind]").value !== button.dataset.add) only.remove();
    }
    list.append(document.getElementById(button.dataset.add).content.cloneNode(true));
    update();
    list.lastElementChild.querySelector("textarea").focus();
  };
}

list.onclick = ({ target }) => {
  const task = target.closest(".task");
  if (target.dataset.do === "up") task.previousElementSibling.before(task);
  if (target.dataset.do === "remove") task.remove();
  update();
};
update();
