// Makes a part of the page equal to a freshly rendered one by changing only what differs, so that
// focus, selection, scroll and typed text stay with the nodes that have them.

// The visitor sets these, not the server.
const visitorsOwn = new Set(["open", "data-copied"]);

/**
 * @param {Element} current
 * @param {Element} fresh Its children are used up.
 */
export function patch(current, fresh) {
  if (current.hasAttribute("data-scripted")) return; // a script keeps it up to date
  // A control that has been typed in or clicked no longer follows its value and checked attributes.
  for (const name of new Set([...current.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (visitorsOwn.has(name) || value === current.getAttribute(name)) continue;
    if (value === null) current.removeAttribute(name);
    else current.setAttribute(name, value);
  }
  patchChildren(current, fresh);
}

/**
 * @param {Element} current
 * @param {Element} fresh
 */
function patchChildren(current, fresh) {
  const spare = byKey(current);
  const wanted = [...fresh.childNodes].map((node) => {
    const match = spare.get(keyOf(node))?.shift();
    if (match instanceof Element && node instanceof Element) patch(match, node);
    else if (match && match.nodeValue !== node.nodeValue) match.nodeValue = node.nodeValue;
    return match ?? node;
  });
  for (const node of [...spare.values()].flat()) node.remove();

  // Moving a node takes its focus away, so the others are moved around the one that has it.
  let next = null;
  for (const node of wanted.reverse()) {
    const placed = node.parentNode === current && (node.nextSibling === next || node.contains(document.activeElement));
    if (!placed) current.insertBefore(node, next);
    while (node.nextSibling && node.nextSibling !== next) current.insertBefore(node.nextSibling, node);
    next = node;
  }
}

/** @param {Element} parent */
function byKey(parent) {
  /** @type {Map<string, ChildNode[]>} */
  const nodes = new Map();
  for (const node of parent.childNodes) {
    const alike = nodes.get(keyOf(node)) ?? [];
    alike.push(node);
    nodes.set(keyOf(node), alike);
  }
  return nodes;
}

/**
 * Nodes with the same key stand for each other, in order.
 * @param {Node} node
 */
function keyOf(node) {
  if (!(node instanceof Element)) return node.nodeName;
  return `${node.nodeName} ${node.id || node.getAttribute("data-key") || node.classList.item(0)}`;
}
