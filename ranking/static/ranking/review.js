// Shows the batch one reply at a time. The next appears at once, while the decision is saved behind it.
const queue = document.getElementById("cqa-queue");
const find = (selector) => queue.querySelector(selector);
const ids = [...queue.querySelectorAll(".cqa-item")].map((item) => item.id);
const handled = []; // {id, decided}, oldest first
const saving = new Set();
const undoWhenSaved = new Set();

const currentId = () => ids.find((id) => !handled.some((each) => each.id === id));

function show() {
  const current = currentId();
  for (const id of ids) document.getElementById(id).hidden = id !== current;
  find("[data-end]").hidden = Boolean(current) || saving.size > 0;
  find("progress").value = find("[data-done]").textContent = handled.length;
  find("[data-back]").disabled = handled.length === 0;
  (current ? document.getElementById(current) : find("[data-end] a")).focus({ preventScroll: true });
}

function reopen(id) {
  const place = handled.findIndex((each) => each.id === id);
  if (place >= 0) handled.splice(place, 1);
}

function undo() {
  const last = handled.pop();
  if (last?.decided) {
    if (saving.has(last.id)) undoWhenSaved.add(last.id);
    else document.getElementById(last.id).querySelector("[data-undo]").click();
  }
  show();
}

queue.addEventListener("htmx:beforeRequest", ({ detail }) => {
  const { id } = detail.elt.closest(".cqa-item");
  saving.add(id);
  if (!detail.elt.matches("[data-undo]")) handled.push({ id, decided: detail.elt.matches("form") });
  find("[data-failure]").hidden = true;
  show();
  // The item is replaced by the answer, so its own events cannot be relied on.
  detail.xhr.addEventListener("loadend", () => setTimeout(() => saved(id, detail.xhr.status), htmx.config.defaultSettleDelay));
});

function saved(id, status) {
  const item = document.getElementById(id);
  const failed = status < 200 || status >= 300;
  const wantsUndo = undoWhenSaved.delete(id);
  saving.delete(id);
  if (failed) find("[data-failure]").hidden = false;
  if (failed || item.matches("[data-problem]")) reopen(id);
  else if (wantsUndo) item.querySelector("[data-undo]").click();
  show();
}

queue.addEventListener("htmx:afterSwap", show);
find("[data-back]").addEventListener("click", undo);

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.target.closest("input, select, textarea")) return;
  if (event.key === "Enter" && event.target.closest("a, button, summary")) return;
  const key = event.key.toLowerCase();
  if (key === "u") return undo();
  const id = currentId();
  if (!id || saving.has(id)) return;
  document.getElementById(id).querySelector(key === "enter" ? "[data-enter]" : `[data-key="${CSS.escape(key)}"]`)?.click();
});

find(".cqa-queue-bar").hidden = false;
show();
