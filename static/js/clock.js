// Shows times in the visitor's zone, and keeps running durations ticking.

// The visitor's clock may be wrong, so durations are told by the server's.
const skew = Date.parse(document.body.dataset.now ?? "") - Date.now() || 0;

/** @type {Intl.DateTimeFormatOptions} */
const brief = { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" };
const inFull = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });
const inBrief = new Intl.DateTimeFormat(undefined, brief);
const toTheSecond = new Intl.DateTimeFormat(undefined, { ...brief, second: "2-digit" });
const withYear = new Intl.DateTimeFormat(undefined, { ...brief, year: "numeric" });
const asDate = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/**
 * Words a duration as the server's `span` does, in whole seconds.
 * @param {number} seconds
 */
function span(seconds) {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes < 1) return `${seconds}s`;
  if (hours < 1) return `${minutes}m ${seconds % 60}s`;
  if (hours < 24) return `${hours}h ${minutes % 60}m`;
  return `${Math.floor(hours / 24)}d ${hours % 24}h`;
}

/** @type {Record<string, (time: number, age: number) => string>} */
const wordings = {
  elapsed: (_, age) => span(age),
  moment: (time) => inBrief.format(time),
  day: (time) => asDate.format(time),
  dated: (time) => withYear.format(time),
  instant: (time) => toTheSecond.format(time),
  ago(time, age) {
    if (age < 60) return "just now";
    if (age < 3600) return `${Math.floor(age / 60)} min ago`;
    if (age < 86400) return `${Math.floor(age / 3600)} h ago`;
    return asDate.format(time);
  },
};

/**
 * Words all times under root for this moment.
 * @param {ParentNode} root
 */
export function showTimes(root) {
  for (const element of root.querySelectorAll("time")) {
    const time = Date.parse(element.dateTime);
    const age = Math.max(0, Math.floor((Date.now() + skew - time) / 1000));
    const text = wordings[element.dataset.show ?? ""]?.(time, age);
    if (!text) continue;
    if (text !== element.textContent) element.textContent = text;
    element.title ||= inFull.format(time);
  }
}

export function watchClock() {
  showTimes(document);
  setInterval(() => document.hidden || showTimes(document), 1000);
}
