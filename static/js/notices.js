// Keeps the notice of the visitor's own requests up to date. The server says what it holds.

import { announce } from "./announce.js";
import { patch } from "./patch.js";
import { background } from "./refresh.js";

const pause = 700;
const retryPause = 5000;
const endings = new Set(["request.succeeded", "request.failed", "request.cancelled"]);

const box = /** @type {HTMLElement} */ (document.getElementById("notices"));

let stale = false;
let busy = false;
// While this page was hidden, another may have told the news.
let away = document.hidden;
let dismissals = 0;

async function load() {
  const dismissalsBefore = dismissals;
  const since = box.dataset.since ?? (away ? "" : (box.dataset.until ?? ""));
  const query = new URLSearchParams({ since, own: box.dataset.own ?? "" });
  const response = await fetch(`${box.dataset.route}?${query}`, { headers: background });
  if (response.status >= 500) throw new Error(response.statusText);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(box.id);
  if (!fresh) return;
  if (dismissals !== dismissalsBefore) throw new Error("it has been dismissed meanwhile");
  const { spoken } = fresh.dataset;
  if (spoken && spoken !== box.dataset.spoken) announce(spoken);
  away = document.hidden;
  patch(box, fresh);
}

async function update() {
  stale = true;
  if (busy) return;
  busy = true;
  while (stale && !document.hidden) {
    stale = false;
    const worked = await load().then(() => true, () => false);
    stale ||= !worked;
    await new Promise((resolve) => setTimeout(resolve, worked ? pause : retryPause));
  }
  busy = false;
}

/** @param {SubmitEvent} event */
function dismiss(event) {
  event.preventDefault();
  const body = new URLSearchParams({ until: box.dataset.until ?? "" });
  // If this is lost, the next page shows the failures again.
  fetch(box.dataset.route ?? "", { method: "POST", body, headers: background, keepalive: true }).catch(() => {});
  dismissals++;
  delete box.dataset.since;
  delete box.dataset.spoken;
  box.replaceChildren();
  document.getElementById("main")?.focus({ preventScroll: true });
}

/** @param {string | undefined} type That of an event. */
export function hearOfEnding(type) {
  if (box && endings.has(type ?? "")) update();
}

export function watchNotices() {
  if (!box) return;
  box.addEventListener("submit", dismiss);
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) away = true;
    else if (stale || box.firstElementChild) update();
  });
  // What ended between two pages is told once. A failure that has stayed is not read out on each.
  if (box.hasAttribute("data-fresh")) setTimeout(announce, pause, box.dataset.spoken);
}
