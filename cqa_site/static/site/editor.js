// The Markdown editor: toolbar, preview, uploads, and a draft that lasts until the post is saved.
import { keepDraft } from "./drafts.js";

const editor = document.querySelector(".editor");
const form = editor.closest("form");
const text = editor.querySelector("textarea");
const chooser = editor.querySelector("[type=file]");
const problem = editor.querySelector("[data-problem]");
const preview = editor.querySelector(".preview");

const INSERTS = {
  link: (chosen) => [`[${chosen}](https://`, "", ")"],
  code: (chosen) => (chosen && !chosen.includes("\n") ? ["`", chosen, "`"] : ["\n```\n", chosen, "\n```\n"]),
  table: (chosen) => ["\n\n| ", chosen || "A", " | B |\n|---|---|\n|   |   |\n"],
};

function replaceSelection(make) {
  const start = text.selectionStart;
  const [before, middle, after] = make(text.value.slice(start, text.selectionEnd));
  text.focus();
  document.execCommand("insertText", false, before + middle + after); // the one way that keeps Undo working
  text.setSelectionRange(start + before.length, start + before.length + middle.length);
}

function send(url, values) {
  const body = new FormData();
  for (const [name, value] of Object.entries(values)) body.append(name, value);
  body.append("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  return fetch(url, { method: "POST", body, redirect: "error" });
}

let previewTimer;
function previewSoon() {
  clearTimeout(previewTimer);
  previewTimer = setTimeout(async () => {
    const body = text.value;
    const answer = body.trim() && (await send(editor.dataset.previewUrl, { body, format: editor.dataset.format }));
    const html = answer?.ok ? await answer.text() : "";
    if (body !== text.value) return;
    preview.querySelector(".prose").innerHTML = html; // cleaned by the server, as the saved post will be
    preview.hidden = !html;
  }, 250);
}

async function upload(files) {
  problem.hidden = true;
  for (const file of files) {
    const answer = await send(editor.dataset.uploadUrl, { file })
      .then((response) => response.json())
      .catch(() => ({ detail: document.body.dataset.offline }));
    if (answer.markdown) replaceSelection(() => [`${answer.markdown}\n`, "", ""]);
    else Object.assign(problem, { textContent: `${file.name}: ${answer.detail}`, hidden: false });
  }
}

function takeFiles(event, transfer) {
  // A spreadsheet's cells are copied both as text and as a picture. The text is what is meant.
  if (chooser && transfer.files.length && !(event.type === "paste" && transfer.getData("text/plain"))) {
    event.preventDefault();
    upload([...transfer.files]);
  }
}

editor.querySelector(".toolbar").addEventListener("click", (event) => {
  const { around, lines, insert, choose } = event.target.closest("button")?.dataset ?? {};
  const onNewLine = /(^|\n)$/.test(text.value.slice(0, text.selectionStart)) ? "" : "\n";
  if (around) replaceSelection((chosen) => [around, chosen, around]);
  if (lines) replaceSelection((chosen) => [onNewLine + lines, chosen.replaceAll("\n", `\n${lines}`), ""]);
  if (insert) replaceSelection(INSERTS[insert]);
  if (choose !== undefined) chooser.click();
});
chooser?.addEventListener("change", () => upload([...chooser.files]).then(() => (chooser.value = "")));
text.addEventListener("paste", (event) => takeFiles(event, event.clipboardData));
text.addEventListener("drop", (event) => takeFiles(event, event.dataTransfer));
text.addEventListener("input", previewSoon);
text.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

editor.querySelector(".toolbar").hidden = false;
keepDraft(form);
previewSoon();
