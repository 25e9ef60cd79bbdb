import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "out/", "dist/", "data/", "reports/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  // The module gets no globals, which keeps it free of both the browser and Node. Only its adviser
  // needs timers and a worker.
  {
    files: ["pipeline/_web/site/crescent/advice/**"],
    languageOptions: { globals: globals.worker },
  },
  { files: ["pipeline/_web/site/*.js"], languageOptions: { globals: globals.serviceworker } },
  {
    files: ["pipeline/_web/site/game/**", "pipeline/_report/**"],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ["tests/**", "benchmarks/**", "examples/**"],
    languageOptions: { globals: globals.node },
  },
];
