// Deleting a test, and whatever this browser kept of any test that is gone.

import { Outbox } from "./outbox.js";

async function sweep() {
  for (const test of await Outbox.tests()) {
    const reply = await fetch(`${test}/state`).then((each) => each.json()).catch(() => null);
    if (reply?.code === "not-found") await Outbox.forget(test);
  }
}

const button = document.querySelector("[data-delete]");
button?.addEventListener("click", async () => {
  button.disabled = true;
  const reply = await fetch(button.dataset.delete, { method: "DELETE" }).catch(() => null);
  const gone = [204, 404].includes(reply?.status);
  if (gone) await Outbox.forget(button.dataset.delete);
  button.disabled = false;
  document.getElementById("failed").hidden = gone;
  document.getElementById("asking").hidden = gone;
  document.getElementById("deleted").hidden = !gone;
  if (gone) document.querySelector("#deleted h1").focus();
});
sweep();
