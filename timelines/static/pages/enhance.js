// Small comforts on top of htmx. Every action also works without them.
const on = (type, selector, handle) =>
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });

function toast(text) {
  const box = Object.assign(document.createElement("div"), { className: "toast" });
  const close = Object.assign(document.createElement("button"), { className: "icon i-close" });
  close.dataset.dismiss = "";
  close.ariaLabel = "Dismiss";
  box.append(Object.assign(document.createElement("p"), { textContent: text }), close);
  document.getElementById("toasts").replaceChildren(box);
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu === except;
}

function closeSlot(slot) {
  slot.replaceChildren();
  slot.parentElement.querySelector("footer a").focus();
}

const isBackground = (event) => "background" in event.detail.requestConfig.elt.dataset;

document.addEventListener("htmx:beforeRequest", (event) => {
  if (!isBackground(event)) document.querySelector("#toasts .toast")?.remove();
  else if (document.hidden) event.preventDefault();
});

for (const failure of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, (event) => {
    if (!isBackground(event)) toast("The site cannot be reached. Check your connection and try again.");
  });
}

document.addEventListener("htmx:beforeSwap", (event) => {
  const { xhr } = event.detail;
  // An error that is not ours, such as a proxy's page, must not replace what is being read.
  if (xhr.status >= 400 && (isBackground(event) || !xhr.getResponseHeader("HX-Retarget"))) {
    event.detail.shouldSwap = false;
    if (!isBackground(event)) toast(`The site answered with error ${xhr.status}. Try again.`);
  }
});

// A walk that lost its order, or an own post or reply that was put on top, can bring an item twice.
document.addEventListener("htmx:afterSwap", () => {
  const seen = new Set();
  for (const post of document.querySelectorAll("section > .post")) {
    if (seen.has(post.id)) post.remove();
    seen.add(post.id);
  }
});

// Opening a form must not wipe one that is already open and being typed in.
on("htmx:confirm", ".post a[hx-get]", (link, event) => {
  const fields = link.closest(".post").querySelectorAll(":scope > .slot > form textarea");
  const typedIn = [...fields].find((field) => field.value !== field.defaultValue);
  if (!typedIn) return;
  event.preventDefault();
  typedIn.focus();
});

// The draft of a new post outlives the pill, a change of tab and a reload.
const draft = `draft of ${document.querySelector(".me .handle")?.textContent}`;
const composer = document.getElementById("new-post");
if (composer && !composer.value) composer.value = sessionStorage.getItem(draft) ?? "";
on("input", "#new-post", (field) => sessionStorage.setItem(draft, field.value));
on("submit", "#composer:not([hx-post])", () => sessionStorage.removeItem(draft));
on("htmx:beforeSwap", "#composer", (form, event) => {
  if (event.detail.xhr.status === 200) sessionStorage.removeItem(draft);
});

// Pages are never cached, so Back reads them anew: the address must say what was being looked at.
on("input", "main .search input", (field) => {
  history.replaceState(null, "", `?${new URLSearchParams({ q: field.value })}`);
});
on("htmx:beforeRequest", ".onward", (link) => {
  link.before(Object.assign(document.createElement("a"), { className: "page", href: link.href, hidden: true }));
});
let hasMoved = false;
on("click", ":is(.post, .person) a:not([hx-get])", (link) => {
  const item = link.closest("section > .post, .person");
  let start = item;
  while (start && !start.matches(".page")) start = start.previousElementSibling;
  if (!start) return;
  history.replaceState(null, "", `${start.href}#${item.id}`);
  // That page begins further down the list, so the offset that the browser would restore is wrong.
  history.scrollRestoration = "manual";
  hasMoved = true;
});
addEventListener("pageshow", () => {
  if (history.scrollRestoration !== "manual") return;
  document.getElementById(location.hash.slice(1))?.scrollIntoView({ block: "center" });
  // Not at once: the browser would still restore that offset, just after this event.
  addEventListener("beforeunload", () => {
    if (!hasMoved) history.scrollRestoration = "auto";
  });
});

document.addEventListener("click", (event) => {
  closeMenus(event.target.closest(".menu > summary")?.parentElement);
});
on("click", "[data-dismiss]", (button) => button.parentElement.remove());
on("click", ".slot [data-cancel]", (link, event) => {
  event.preventDefault();
  closeSlot(link.closest(".slot"));
});
on("keydown", ".menu[open]", (menu, event) => {
  if (event.key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
on("keydown", ".composer textarea", (field, event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) field.form.requestSubmit();
});
on("input", "textarea[data-limit]", (field) => {
  // By code point, as the server counts. `maxlength` would count an emoji twice, and cut a paste.
  const left = field.dataset.limit - [...field.value].length;
  const room = field.form.querySelector(".room");
  room.value = left <= 500 ? left : "";
  room.classList.toggle("over", left < 0);
});
on("mouseover", "time:not([title])", (time) => {
  time.title = new Date(time.dateTime).toLocaleString();
});
