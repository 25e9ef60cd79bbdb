// The menu: the settings, the progress file, and what can be done with the present deal.

import { knownCatalog } from "../deals/catalog.js";
import { nameOf } from "../deals/choice.js";
import { linkToPosition } from "../deals/links.js";
import { follow } from "../deals/lookup.js";
import { goTo, presentSession, stopWaiting } from "../navigation.js";
import { buttonById, byId, find, onClick } from "../page/dom.js";
import { texts } from "../page/language.js";
import { Line, message } from "../page/line.js";
import { asProblem } from "../page/problem.js";
import { say } from "../page/screen.js";
import { loadBackup, saveBackup } from "../storage/backup.js";
import { resultsAddress } from "../storage/outbox.js";
import { changeSettings, settings } from "../storage/settings.js";
import { closeDialogs, isOpen, openDialog } from "./dialogs.js";

const LANGUAGES = /** @type {const} */ (["en", "ru"]);

const switches = [...byId("menu").querySelectorAll("input")].filter(({ name }) => name);
const link = find("deal-link", HTMLInputElement);
const file = find("progress-file", HTMLInputElement);
const fileLine = new Line("progress-problem");

export function listenToMenu() {
  onClick("open-menu", () => {
    stopWaiting();
    fileLine.say(null);
    openDialog("menu");
    showMenu();
  });
  for (const language of LANGUAGES) {
    onClick(`language-${language}`, () => changeSettings({ language }));
  }
  for (const box of switches) box.onclick = () => changeSettings({ [box.name]: box.checked });
  onClick("large", () => changeSettings({ large: !settings.large }));
  onClick("copy-link", () => copyLink("copy-link"));
  onClick("copy-position", () => copyLink("copy-position"));
  onClick("save-progress", saveBackup);
  onClick("load-progress", () => file.click());
  file.addEventListener("change", loadProgress);
}

export function showMenu() {
  for (const language of LANGUAGES) {
    byId(`language-${language}`).ariaPressed = String(language === settings.language);
  }
  for (const box of switches) box.checked = Reflect.get(settings, box.name) !== false;
  byId("large").ariaPressed = String(settings.large);
  document.body.classList.toggle("four-colours", settings.fourColours);
  const address = resultsAddress();
  byId("sending").hidden = !address;
  byId("sending-label").textContent = address && texts().sendResultsTo(address.host);
  if (isOpen("menu")) describeDeal();
}

function describeDeal() {
  const saved = presentSession()?.saved;
  byId("this-deal").hidden = !saved;
  if (!saved) return;
  const { choice, game, save } = saved;
  const { deal } = choice;
  const facts = [`${nameOf(save)(texts())}.`, texts().redealLimit(choice.redeals)];
  if (deal && deal.difficulty !== null) {
    const difficulty = Math.round(deal.difficulty);
    facts.push(texts().difficulty(difficulty));
    if (knownCatalog()?.countsLosers) facts.push(texts().losers(difficulty));
  }
  if (deal?.solution_moves) facts.push(texts().parOfDeal(deal.solution_moves));
  if (!deal?.solution) facts.push(texts().messages.noSolution);
  byId("deal-facts").textContent = facts.join(" ");
  buttonById("show-solution").disabled = !deal?.solution;
  buttonById("copy-position").disabled = !game.moves.length;
  byId("earlier-game").hidden = !save.earlier.length && !saved.isVisit;
  showLink(choice.link);
}

/** @param {string} fragment */
function showLink(fragment) {
  link.value = new URL(fragment, location.href).href;
  byId("copy-link").textContent = texts().labels.copyLink;
  byId("copy-position").textContent = texts().labels.copyPosition;
}

/** @param {"copy-link" | "copy-position"} button */
async function copyLink(button) {
  const saved = presentSession()?.saved;
  if (!saved) return;
  const { choice, game } = saved;
  showLink(button === "copy-link" ? choice.link : linkToPosition(choice, game.moves));
  link.select();
  try {
    await navigator.clipboard.writeText(link.value);
    byId(button).textContent = texts().labels.copied;
  } catch {
    // A page on plain HTTP has no clipboard. The link stays selected for the player to copy.
  }
}

async function loadProgress() {
  const [chosen] = file.files ?? [];
  // Else choosing the same file again would be no change.
  file.value = "";
  if (!chosen) return;
  try {
    const isAtStart = !presentSession()?.saved.game.moves.length;
    const lastLink = await loadBackup(chosen);
    const note = message("progressLoaded");
    closeDialogs();
    presentSession()?.followOtherTab();
    say(note);
    const lastDeal = async () => ({ ...(await follow(lastLink)), note });
    if (isAtStart && lastLink) goTo(lastDeal, say, () => say(note));
  } catch (error) {
    fileLine.say(asProblem(error).words);
    byId("progress-problem").scrollIntoView({ block: "nearest" });
  }
}
