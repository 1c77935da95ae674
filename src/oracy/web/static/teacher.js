// Every form of the teacher's: it is sent once, and not while the sign-in has ended, which would
// lose what was typed or chosen.

async function signedOut() {
  const reply = await fetch("/teacher/signed-in").catch(() => null);
  if (!reply) return "unreachable";
  return reply.status === 401 && "signed-out";
}

addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post" || "open" in form.dataset) return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  form.querySelector("[data-stopped]")?.remove();
  const reason = await signedOut();
  if (!reason) return form.submit();
  form.ariaBusy = "false";
  form.append(document.getElementById(reason).content.cloneNode(true));
  form.querySelector("[data-stopped]").scrollIntoView({ block: "nearest" });
});

addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = "false";
});

for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = !navigator.clipboard;
  button.onclick = async () => {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.textContent = "Copied";
  };
}
