// Tells the visitor when the page has stopped following the portal.

// A blip that mends itself within this time is not worth a word.
const grace = 1200;

/** @type {Set<string>} */
const broken = new Set();
/** @type {number | undefined} */
let timer;

/** @param {"live" | "offline" | "revoked"} state */
export function show(state) {
  const status = document.getElementById("connection");
  if (!status || status.dataset.state === "revoked") return;
  status.dataset.state = state;
  for (const message of status.querySelectorAll("p")) message.hidden = message.dataset.when !== state;
}

/**
 * @param {"socket" | "page"} part
 * @param {boolean} works
 */
export function report(part, works) {
  if (works) broken.delete(part);
  else broken.add(part);
  if (broken.size > 0) {
    timer ??= setTimeout(show, grace, "offline");
    return;
  }
  clearTimeout(timer);
  timer = undefined;
  show("live");
}
