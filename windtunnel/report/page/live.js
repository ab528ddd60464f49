
// A page that "wtgen watch --serve" serves keeps itself up to date.

async function fetchText(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response.text();
}

// adopt takes what has changed from a newer page, and keeps the view, the place and the focus.
function adopt(page) {
  const focused = document.activeElement.closest("[data-live] :is(a, button)")?.outerHTML;
  const opened = [...document.querySelectorAll("[data-live] details[open]")].map((details) => details.id);
  for (const part of page.querySelectorAll("[data-live]")) {
    // A list of options that has not changed may be open just now.
    if (!part.options || part.textContent !== byId(part.id).textContent) byId(part.id).replaceChildren(...part.childNodes);
  }
  document.body.dataset.edition = page.body.dataset.edition;
  for (const id of opened) byId(id)?.setAttribute("open", "");
  loadList();
  show();
  [...document.querySelectorAll("[data-live] :is(a, button)")].find((node) => node.outerHTML === focused)?.focus({ preventScroll: true });
}

async function keepUpToDate() {
  const started = performance.now();
  try {
    if (await fetchText("edition") !== document.body.dataset.edition) {
      adopt(new DOMParser().parseFromString(await fetchText(location.pathname), "text/html"));
    }
    Object.assign(byId("live"), { value: "updating", className: "verdict RUNNING" });
    setTimeout(keepUpToDate, Math.max(1000, 4 * (performance.now() - started))); // a large report must not keep the machine busy
  } catch {
    Object.assign(byId("live"), { value: "not updating: the watch does not answer", className: "verdict noted" });
    setTimeout(keepUpToDate, 5000);
  }
}
