// What only Node imports. The `browser` field of package.json keeps this file out of a bundle for browsers.
export default {
  /** @returns {Promise<{ WebSocket: any }>} */
  ws: () => import("ws"),
  /** @returns {Promise<{ readFileSync(url: URL): any }>} */
  files: () => import("node:fs"),
};
