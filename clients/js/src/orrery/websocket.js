import { disconnected } from "./errors.js";
import node from "./node.js";

const OPEN_TIMEOUT_MS = 10_000;

/**
 * Node says what went wrong. A browser keeps that from the page, so each likely cause is named.
 * @param {URL} url
 * @param {Event & { message?: string }} event
 */
function causeOfFailure(url, { message }) {
  const page = globalThis.location;
  if (!page || page.host === url.host) return `${message ? ` (${message})` : ""}; is the server running?`;
  return (
    "; is the server running, and does its --allow-origin name this page's origin? " +
    "A public page also needs the browser's Local Network Access permission to reach a local server"
  );
}

/**
 * @param {URL} url
 * @returns {Promise<import("./connection.js").Socket>}
 */
export async function openWebSocket(url) {
  // Node has a WebSocket of its own from version 22.
  const Socket = globalThis.WebSocket ?? (await node.ws()).WebSocket;
  const socket = new Socket(url);
  socket.binaryType = "arraybuffer";
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => socket.close(), OPEN_TIMEOUT_MS);
    socket.onerror = socket.onclose = (/** @type {Event} */ event) => {
      clearTimeout(timer);
      reject(disconnected(`cannot connect to ${url}${causeOfFailure(url, event)}`));
    };
    socket.onopen = () => {
      clearTimeout(timer);
      resolve(socket);
    };
  });
}
