// The search dialog: a combobox whose options the server renders.

const typingPause = 80;

const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("search"));
const words = /** @type {HTMLInputElement} */ (document.getElementById("search-words"));
const results = /** @type {HTMLElement} */ (document.getElementById("search-results"));
const summary = /** @type {HTMLElement} */ (document.getElementById("search-summary"));
const opener = /** @type {HTMLAnchorElement} */ (document.getElementById("open-search"));
const slashOpens = /** @type {HTMLInputElement} */ (document.getElementById("slash-opens"));

let asking = new AbortController();
/** Settles when the options are those for what has been typed. */
let answered = Promise.resolve();

const options = () => [...results.querySelectorAll("a")];
const chosen = () => options().find((option) => option.ariaSelected === "true");

/** @param {HTMLElement | undefined} choice */
function choose(choice) {
  for (const option of options()) option.ariaSelected = String(option === choice);
  if (choice) words.setAttribute("aria-activedescendant", choice.id);
  else words.removeAttribute("aria-activedescendant");
  choice?.scrollIntoView({ block: "nearest" });
}

/**
 * @param {Element[]} found
 * @param {string} inWords
 */
function offer(found, inWords) {
  results.replaceChildren(...found);
  results.hidden = found.length === 0;
  words.ariaExpanded = String(found.length > 0);
  if (summary.textContent !== inWords) summary.textContent = inWords;
  choose(options()[0]);
}

async function suggest() {
  asking.abort();
  const { signal } = (asking = new AbortController());
  if (!words.value.trim()) return offer([], "");
  try {
    await new Promise((resolve) => setTimeout(resolve, typingPause));
    const response = await fetch(`${dialog.dataset.suggestions}?${new URLSearchParams({ q: words.value })}`, { signal });
    const found = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("suggestions");
    if (!found) throw new Error(response.statusText);
    offer([...found.children], found.dataset.summary ?? "");
  } catch {
    if (!signal.aborted) offer([], "The search did not answer. Press Enter to try its page.");
  }
}

/** @param {KeyboardEvent} event */
async function steer(event) {
  if (event.isComposing) return;
  if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    event.preventDefault();
    const all = options();
    const at = all.findIndex((option) => option === chosen());
    choose(all.at((at + (event.key === "ArrowDown" ? 1 : -1)) % all.length));
  } else if (event.key === "Enter" && words.value.trim()) {
    await answered; // whoever types fast means what the words find, and not what was on show
    location.assign(chosen()?.href ?? `${opener.href}?${new URLSearchParams({ q: words.value })}`);
  }
}

/** @param {Event} event */
function open(event) {
  event.preventDefault();
  if (!dialog.open) dialog.showModal();
  words.focus();
  words.select();
  answered = suggest();
}

/** @param {KeyboardEvent} event */
function opens({ key, ctrlKey, metaKey, altKey, shiftKey, target }) {
  if (ctrlKey || metaKey) return key?.toLowerCase() === "k" && !altKey && !shiftKey;
  const typing = target instanceof Element && target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  // A dialog that has just closed keeps the focus until the next frame.
  const justLeft = target === words && !dialog.open;
  return key === "/" && (!typing || justLeft) && slashOpens.checked;
}

export function watchSearch() {
  if (!dialog) return;
  opener.addEventListener("click", (event) => event.ctrlKey || event.metaKey || open(event));
  document.addEventListener("keydown", (event) => opens(event) && open(event));
  words.addEventListener("input", () => (answered = suggest()));
  words.addEventListener("keydown", steer);
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog || (target instanceof Element && target.closest("#close-search"))) dialog.close();
  });
  addEventListener("pagehide", () => dialog.close());
  try {
    slashOpens.checked = localStorage.getItem(slashOpens.id) !== "false";
    slashOpens.addEventListener("change", () => localStorage.setItem(slashOpens.id, String(slashOpens.checked)));
  } catch {
    // The browser keeps nothing for this site, so the choice lasts for the page.
  }
}
