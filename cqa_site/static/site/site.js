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
