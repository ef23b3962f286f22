// Fetches the page again and patches its live regions: the elements with an id and data-live.

import { announceChanges, listedStates } from "./announce.js";
import { showTimes } from "./clock.js";
import { patch } from "./patch.js";
import { showSelection } from "./selection.js";
import { report } from "./status.js";

const pause = 250;
const retryPause = 3000;
const patience = 20000;
const longestFile = 300000;

/** The headers of a fetch whose page nobody sees, so that it uses up no notice. */
export const background = { "Slipway-Background": "true" };

// A form with data-preview is rendered from what it holds, so that its plan follows the typing.
const form = /** @type {HTMLFormElement | null} */ (document.querySelector("form[data-preview]"));

let stale = false;
let busy = false;
let edits = 0;
/** @type {number | undefined} */
let timer;

/** Brings the page up to date soon. However often it is called, one fetch runs at a time. */
export async function refresh() {
  stale = true;
  if (busy || !document.querySelector("[data-live]")) return;
  busy = true;
  while (stale && !document.hidden) {
    stale = false;
    const began = performance.now();
    const worked = await load().then(() => true, () => false);
    report("page", worked);
    stale ||= !worked;
    // A page that is slow to load, because it is big or the portal is busy, is loaded less often.
    const rest = Math.min(retryPause, Math.max(pause, 3 * (performance.now() - began)));
    await new Promise((resolve) => setTimeout(resolve, worked ? rest : retryPause));
  }
  busy = false;
}

function request() {
  if (!form) return new Request(document.body.dataset.source ?? location.href, { headers: background });
  const body = new FormData(form);
  // The start of a file that is too long is enough for the portal to say so.
  for (const [name, value] of [...body]) if (value instanceof File && value.size > longestFile) body.set(name, value.slice(0, longestFile));
  body.set("intent", "preview");
  return new Request(form.action, { method: "POST", headers: background, body });
}

async function load() {
  const editsBefore = edits;
  const response = await fetch(request(), { signal: AbortSignal.timeout(patience) });
  if (response.status >= 500 || response.status === 429) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  // What was rendered from older typing is of no use, and another fetch is on its way.
  if (edits !== editsBefore) return;
  showTimes(page);
  const states = listedStates();
  for (const region of document.querySelectorAll("[data-live]:not([data-live] *)")) {
    const fresh = page.getElementById(region.id);
    if (fresh) patch(region, fresh);
    // The page has become another, as when its resource is deleted. Typed text is worth more.
    else if (!form) return location.replace(response.url);
  }
  // A file that the portal has moved into a field must not win over later typing there.
  for (const upload of document.querySelectorAll("[data-taken]")) if (upload instanceof HTMLInputElement) upload.value = "";
  showSelection();
  announceChanges(states);
  refreshWhenAsked();
}

// A drawing of running work goes out of date with no event, so it says how soon.
function refreshWhenAsked() {
  const delay = document.querySelector("[data-refresh]")?.getAttribute("data-refresh");
  if (delay) refreshIn(Number(delay));
}

/** @param {number} delay */
function refreshIn(delay) {
  clearTimeout(timer);
  timer = setTimeout(refresh, delay);
}

/**
 * A browser has no control that takes a chosen file back, so giving a key in another way does.
 * @param {EventTarget | null} control
 */
function dropUploadBeside(control) {
  if (!(control instanceof HTMLTextAreaElement || control instanceof HTMLInputElement)) return;
  const upload = control.form?.elements.namedItem(`${control.name.replace(/\.saved$/, "")}.file`);
  if (upload instanceof HTMLInputElement) upload.value = "";
}

export function watchPage() {
  document.addEventListener("visibilitychange", () => stale && refresh());
  form?.addEventListener("input", ({ target }) => {
    dropUploadBeside(target);
    edits++;
    refreshIn(pause);
  });
  // Enter in a Find field would send the form.
  form?.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target instanceof Element && event.target.matches("[data-find]")) event.preventDefault();
  });
  refreshWhenAsked();
}
