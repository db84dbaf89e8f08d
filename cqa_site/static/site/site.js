// Small comforts on every page. Everything works without them.

function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  const folded = target?.closest("details:not([open])");
  if (folded) {
    folded.open = true;
    target.scrollIntoView();
  }
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open], .cqa-menu[open]")) {
    if (!menu.contains(except)) menu.open = false;
  }
}

const AGES = Object.entries({ day: 86_400_000, hour: 3_600_000, minute: 60_000 });

function showAges() {
  const wording = new Intl.RelativeTimeFormat(document.documentElement.lang, { numeric: "auto" });
  for (const time of document.querySelectorAll("time")) {
    const age = Date.now() - Date.parse(time.dateTime);
    const [unit, length] = AGES.find(([, length]) => age >= length) ?? ["second", Infinity];
    if (age < 14 * AGES[0][1]) time.textContent = wording.format(-Math.floor(age / length), unit);
  }
}

function tell(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice error floating", textContent: text });
  document.getElementById("notices").replaceChildren(notice);
  setTimeout(() => notice.remove(), 8000);
}

document.addEventListener("click", (event) => {
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  closeMenus(event.target);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    event.target.closest(".menu, .cqa-menu")?.querySelector("summary").focus();
    closeMenus(null);
  }
});

for (const failure of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(failure, ({ detail }) => {
    if (detail.requestConfig.verb === "get") return;
    const page = new DOMParser().parseFromString(detail.xhr.responseText, "text/html");
    tell(page.querySelector("[data-cause]")?.textContent || document.body.dataset.offline);
  });
}

// A request is redirected only when the member has been signed out, and the sign-in page is no fragment.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (new URL(detail.xhr.responseURL).pathname.endsWith("/accounts/login/")) {
    detail.shouldSwap = false;
    location.reload();
  }
});

addEventListener("hashchange", unfoldTarget);
unfoldTarget();
showAges();
document.addEventListener("htmx:afterSwap", showAges);
