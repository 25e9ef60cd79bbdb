// The menu: the settings, and what can be done with the present deal.

import { openDialog } from "./dialogs.js";
import { buttonById, byId, find, onClick } from "./dom.js";
import { texts } from "./language.js";
import { changeSettings, settings } from "./settings.js";

/** @import { Choice } from "./choosing.js" */

const LANGUAGES = /** @type {const} */ (["en", "ru"]);

const fourColours = find("four-colours", HTMLInputElement);
const link = find("deal-link", HTMLInputElement);

/** @type {Choice | undefined} */
let described;

export function listenToSettings() {
  for (const language of LANGUAGES) {
    onClick(`language-${language}`, () => changeSettings({ language }));
  }
  onClick("large", () => changeSettings({ large: !settings.large }));
  onClick("four-colours", () => changeSettings({ fourColours: fourColours.checked }));
  onClick("copy-link", copyLink);
}

export function showSettings() {
  for (const language of LANGUAGES) {
    byId(`language-${language}`).ariaPressed = String(language === settings.language);
  }
  byId("large").ariaPressed = String(settings.large);
  fourColours.checked = settings.fourColours;
  document.body.classList.toggle("four-colours", settings.fourColours);
  describeDeal();
}

/** @param {Choice | undefined} choice */
export function openMenu(choice) {
  described = choice;
  describeDeal();
  openDialog("menu");
}

function describeDeal() {
  byId("this-deal").hidden = !described;
  if (!described) return;
  const deal = described.listed?.deal;
  const facts = [texts().redealLimit(described.redeals)];
  if (deal && deal.difficulty !== null) facts.push(texts().difficulty(Math.round(deal.difficulty)));
  if (!deal?.solution) facts.push(texts().messages.noSolution);
  byId("deal-facts").textContent = facts.join(" ");
  byId("copy-link").textContent = texts().labels.copyLink;
  buttonById("show-solution").disabled = !deal?.solution;
  link.value = new URL(described.link, location.href).href;
}

async function copyLink() {
  link.select();
  try {
    await navigator.clipboard.writeText(link.value);
    byId("copy-link").textContent = texts().labels.copied;
  } catch {
    // A page on plain HTTP has no clipboard. The link stays selected for the player to copy.
  }
}
