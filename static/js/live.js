// Keeps the page's one WebSocket open.

import { report, show } from "./status.js";

const revoked = 4401;
const longestPause = 15000;

/**
 * Calls onEvent for all that has happened since the page was rendered, and all that happens next.
 * @param {(type?: string) => void} onEvent
 */
export function watchEvents(onEvent) {
  const route = document.body.dataset.events;
  if (!route) return;
  const url = new URL(route, location.href);
  url.protocol = url.protocol.replace("http", "ws");

  let failures = 0;
  /** @type {number | undefined} */
  let retry;

  function connect() {
    clearTimeout(retry);
    retry = undefined;
    const socket = new WebSocket(url);
    socket.onopen = () => {
      failures = 0;
      report("socket", true);
    };
    socket.onmessage = ({ data }) => {
      const { seq, type } = JSON.parse(data);
      if (seq) url.searchParams.set("after", seq);
      onEvent(type);
    };
    socket.onclose = ({ code }) => {
      if (code === revoked) return show("revoked");
      report("socket", false);
      // A refused handshake does not say why. The page does, if the visitor has been signed out.
      if (failures === 2) onEvent();
      // The jitter keeps all open pages from coming back at once after a restart.
      retry = setTimeout(connect, Math.min(longestPause, 500 * 2 ** failures++) * (0.5 + Math.random() / 2));
    };
  }

  const hurry = () => retry !== undefined && !document.hidden && connect();
  addEventListener("online", hurry);
  document.addEventListener("visibilitychange", hurry);
  connect();
}
