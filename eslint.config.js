import js from "@eslint/js";
import globals from "globals";

const node = { globals: globals.nodeBuiltin };
const browser = { globals: globals.browser };

export default [
  { ignores: ["build*/", "clients/js/types/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["*.js", "bench/**", "clients/js/**", "examples/**", "tests/**", "tools/**", "wasm/**"],
    languageOptions: node,
  },
  { files: ["clients/**", "examples/**", "tests/browser/**"], languageOptions: browser },
];
