// Hands the player a file.

import { today } from "../deals/days.js";
import { html } from "./dom.js";

// Safari reads the file only after the player has agreed to take it.
const KEPT_MS = 60_000;

/**
 * @param {string} what
 * @param {"json" | "csv"} kind
 * @param {string} text
 */
export function download(what, kind, text) {
  const type = kind === "json" ? "application/json" : "text/csv";
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: `crescent-${what}-${today()}.${kind}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
