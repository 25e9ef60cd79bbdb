import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "out/", "dist/", "data/", "reports/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" } },
  // The module gets no globals at all, which keeps it free of both the browser and Node.
  { files: ["pipeline/_web/site/game/**"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**", "benchmarks/**"], languageOptions: { globals: globals.node } },
];
