// What only Node imports. The `browser` field of package.json keeps this file out of a bundle for browsers.
export default {
  ws: () => import("ws"),
  files: () => import("node:fs"),
};
