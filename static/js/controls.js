// Copy buttons, menus and suggested values.

import { announce } from "./announce.js";

/** @param {HTMLElement} button */
async function copy(button) {
  const code = button.parentElement?.querySelector("code");
  if (!code) return;
  try {
    await navigator.clipboard.writeText(code.textContent ?? "");
  } catch {
    // Over plain HTTP there is no clipboard API. If the old way fails too, the text is left selected.
    getSelection()?.selectAllChildren(code);
    if (!document.execCommand("copy")) return;
  }
  button.toggleAttribute("data-copied", true);
  announce("Copied");
  setTimeout(() => button.removeAttribute("data-copied"), 1500);
}

/** @param {EventTarget | null} target */
function closeMenusOutside(target) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!(target instanceof Node && menu.contains(target))) menu.removeAttribute("open");
  }
}

export function watchControls() {
  // Typing replaces a suggestion, and does not add to it.
  const suggested = document.querySelector("[data-suggested]");
  if (suggested instanceof HTMLInputElement) suggested.addEventListener("focus", () => suggested.select(), { once: true });

  document.addEventListener("click", ({ target }) => {
    closeMenusOutside(target);
    const button = target instanceof Element && target.closest(".copy");
    if (button instanceof HTMLElement) copy(button);
  });
  document.addEventListener("keyup", ({ key, target }) => key === "Tab" && closeMenusOutside(target));
  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    document.querySelector(".menu[open]")?.querySelector("summary")?.focus();
    closeMenusOutside(null);
  });
}
