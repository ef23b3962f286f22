// Tells screen readers of what changes, in one region, and no more than is worth hearing.

// Changes that come within this time of the first are told together.
const gathering = 2500;
const mostNamed = 3;
const resting = new Set([
  "ready", "failed", "degraded", "deferred", "deleted", "succeeded", "cancelled",
  "stopped", "partly stopped", "shelved", "paused", "suspended", "rescued",
]);

/** @param {string} words */
export function announce(words) {
  const line = Object.assign(document.createElement("p"), { textContent: words });
  document.getElementById("announcer")?.append(line);
  setTimeout(() => line.remove(), 7000);
}

/** The states of the resources and the requests that the page lists, by their names. */
export function listedStates() {
  /** @type {Map<string, string>} */
  const states = new Map();
  for (const item of document.querySelectorAll("[data-live] :is([data-resource], [data-shape], [data-request])[data-state]")) {
    const name = item.getAttribute("data-resource") ?? item.getAttribute("data-shape") ?? item.getAttribute("data-request");
    states.set(name ?? "", item.getAttribute("data-spoken") ?? item.getAttribute("data-state") ?? "");
  }
  return states;
}

/** @type {Map<string, string>} */
const untold = new Map();

/**
 * Announces what has come to rest since the states were read. Work under way is not news.
 * @param {Map<string, string>} before
 */
export function announceChanges(before) {
  const idle = untold.size === 0;
  const now = listedStates();
  for (const [name, was] of before) {
    const state = now.get(name) ?? (was === "deleting" ? "deleted" : was);
    if (state !== was && resting.has(state)) untold.set(name, state);
  }
  if (idle && untold.size > 0) setTimeout(tell, gathering);
}

function tell() {
  // A notice may just have said the same.
  const said = ` ${document.getElementById("announcer")?.innerText.replace(/[,:\s]+/g, " ")} `;
  const changes = [...untold].filter(([name]) => !said.includes(` ${name.replaceAll(",", "")} `) || !said.includes(" Request "));
  untold.clear();
  if (changes.length === 0) return;
  if (changes.length <= mostNamed) return announce(changes.map(([name, state]) => `${name}: ${state}.`).join(" "));
  const counts = [...new Set(changes.map(([, state]) => state))].map((state) => `${changes.filter(([, s]) => s === state).length} ${state}`);
  announce(`In this list: ${counts.join(", ")}.`);
}
