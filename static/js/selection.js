// Adds "select all", ranges and a count to a list's checkboxes. The selection is the boxes
// themselves, which a patch leaves alone, so nothing is acted on that is not on the page.

const boxes = () => [.../** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("input[name=pick][type=checkbox]"))];

/** Brings the bar into line with the boxes. */
export function showSelection() {
  const all = document.getElementById("select-all");
  const count = document.getElementById("selected");
  if (!(all instanceof HTMLInputElement) || !count) return;
  const ticked = boxes().filter((box) => box.checked).length;
  all.checked = ticked > 0 && ticked === boxes().length;
  all.indeterminate = ticked > 0 && !all.checked;
  const words = ticked > 0 ? `${ticked} selected` : "None selected";
  if (count.textContent !== words) count.textContent = words;
  for (const button of document.querySelectorAll("#bulk button")) button.toggleAttribute("disabled", ticked === 0);
}

export function watchSelection() {
  /** @type {HTMLInputElement | undefined} */
  let last;
  document.addEventListener("click", ({ target, shiftKey }) => {
    if (!(target instanceof HTMLInputElement)) return;
    const list = boxes();
    if (target.id === "select-all") {
      for (const box of list) box.checked = target.checked;
    } else if (list.includes(target)) {
      const ends = [list.indexOf(target), shiftKey && last ? list.indexOf(last) : -1].filter((index) => index >= 0);
      for (const box of list.slice(Math.min(...ends), Math.max(...ends) + 1)) box.checked = target.checked;
      last = target;
    }
    showSelection();
  });
  showSelection();
}
