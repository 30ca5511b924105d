/** The server that this module came from, or else one on this machine with the default port. */
function defaultServer() {
  const here = import.meta.url;
  return here.startsWith("http") ? new URL("..", here) : "http://127.0.0.1:7070";
}

/**
 * The world's name is in the path so that a proxy can route by it.
 * @param {string | URL | undefined} server With the scheme http, https, ws or wss.
 * @param {string} world
 */
export function socketAddress(server, world) {
  const url = new URL(server ?? defaultServer());
  if (!/^(http|ws)s?:$/.test(url.protocol)) throw new TypeError(`${server} is not like http://localhost:7070`);
  url.protocol = url.protocol.replace("http", "ws");
  url.pathname = `${url.pathname.replace(/(\/ws)?\/?$/, "")}/ws/${world}`;
  url.hash = "";
  return url;
}

/** Unlike a name that the server makes up, this one is not given to somebody else after a restart. */
export function uniqueWorldName() {
  return `world-${Math.random().toString(36).slice(2)}`;
}
