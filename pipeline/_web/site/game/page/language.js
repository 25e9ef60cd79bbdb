// The texts of the chosen language.

import { settings } from "../storage/settings.js";
import { english } from "../texts/en.js";
import { russian } from "../texts/ru.js";

export const texts = () => (settings.language === "ru" ? russian : english);

/** Fill in every element that names a label in `data-text` or `data-label`. */
export function translatePage() {
  /** @type {Record<string, string>} */
  const labels = texts().labels;
  document.documentElement.lang = settings.language;
  for (const element of document.querySelectorAll("[data-text]")) {
    element.textContent = labels[element.getAttribute("data-text") ?? ""];
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    element.ariaLabel = labels[element.getAttribute("data-label") ?? ""];
    if (element instanceof HTMLButtonElement) element.title = element.ariaLabel;
  }
}
