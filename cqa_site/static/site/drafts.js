// Drafts stay in this browser, per member and form, until the server says that the post was saved.

const FIELDS = ["title", "body", "tag_names", "version"];
const POSTED = /(?:^|; )cqa_posted="?([^";]+)/;

export function keepDraft(form) {
  const keyOf = (path) => `draft ${form.dataset.draft} ${path}`;
  const key = keyOf(form.getAttribute("action"));
  const fields = FIELDS.map((name) => form.querySelector(`[name=${name}]`)).filter(Boolean);

  const posted = document.cookie.match(POSTED)?.[1];
  if (posted) {
    localStorage.removeItem(keyOf(posted));
    document.cookie = "cqa_posted=; max-age=0; path=/";
  }
  if (!("returned" in form.dataset)) {
    const draft = JSON.parse(localStorage.getItem(key)) ?? {};
    for (const field of fields) field.value = draft[field.name] || field.value;
  }
  form.addEventListener("input", () => {
    localStorage.setItem(key, JSON.stringify(Object.fromEntries(fields.map((field) => [field.name, field.value]))));
  });
  form.querySelector("[data-discard]")?.addEventListener("click", () => localStorage.removeItem(key));
}
