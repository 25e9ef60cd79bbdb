// Starts the game and connects its parts.

import { openCatalog } from "./catalog.js";
import { follow, nextDeal } from "./choosing.js";
import { closeDialogs } from "./dialogs.js";
import { byId, icon, onClick } from "./dom.js";
import { listenToKeyboard } from "./keyboard.js";
import { translatePage } from "./language.js";
import { listenToSettings, openMenu, showSettings } from "./menu.js";
import { Picker } from "./picker.js";
import { listenToPointer } from "./pointer.js";
import { explain } from "./problem.js";
import { listenToReplayBar, startReplay, stopReplay } from "./replay.js";
import { openRules } from "./rules-page.js";
import { lastLink } from "./saves.js";
import { complain, redraw, say } from "./screen.js";
import { watchScrolling } from "./scrolling.js";
import { Session } from "./session.js";
import { onSettingsChange } from "./settings.js";

/** @import { Catalog } from "./catalog.js" */
/** @import { Choice } from "./choosing.js" */

/** @type {Session | undefined} */
let session;
/** @type {unknown} The deal asked for last; one that arrives after it is no longer wanted. */
let awaited;

function playing() {
  if (!session) throw new Error("the controls of a game were used before it started");
  return session;
}

/** @param {unknown} error */
const report = (error) => complain(explain(error));

function leaveDialogsAndReplay() {
  closeDialogs();
  stopReplay();
}

/** @param {Choice | Promise<Choice>} coming */
async function start(coming) {
  awaited = coming;
  const choice = await coming;
  if (awaited !== coming) return;
  leaveDialogsAndReplay();
  history.replaceState(null, "", choice.link);
  session = new Session(choice);
}

/**
 * Open the deal in the address, or else the one played last, or else a new one.
 * @param {Catalog} catalog
 */
async function followAddress(catalog) {
  const usual = () => follow(catalog, lastLink()).catch(() => nextDeal(catalog));
  if (!location.hash) return start(usual());
  try {
    await start(follow(catalog, location.hash));
  } catch (error) {
    if (session) history.replaceState(null, "", session.choice.link);
    else await start(usual());
    report(error);
  }
}

function applySettings() {
  translatePage();
  showSettings();
  say("");
  redraw();
}

function connectPage() {
  for (const button of document.querySelectorAll("[data-icon]")) {
    button.prepend(icon(button.getAttribute("data-icon") ?? ""));
  }
  onClick("open-rules", openRules);
  onClick("open-menu", () => openMenu(session?.choice));
  listenToSettings();
  onSettingsChange(applySettings);
  applySettings();
  watchScrolling();
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(byId("felt"));
}

function connectGame() {
  onClick("undo", () => playing().undo());
  onClick("hint", () => playing().hint());
  onClick("redeal", () => playing().redeal());
  for (const button of ["restart", "win-again"]) {
    onClick(button, () => {
      leaveDialogsAndReplay();
      playing().restart();
    });
  }
  onClick("show-solution", () => {
    const { listed } = playing().choice;
    closeDialogs();
    if (listed) startReplay(listed.deal);
  });
  onClick("replay-close", () => {
    stopReplay();
    playing().resume();
  });
  listenToReplayBar();
  listenToPointer(playing);
  listenToKeyboard();
}

/** @param {Catalog} catalog */
function connectCatalog(catalog) {
  const picker = new Picker(catalog, start);
  onClick("open-picker", () => picker.open(session?.choice.listed ?? null));
  for (const button of ["new-deal", "win-next"]) {
    onClick(button, () => {
      const { listed } = playing().choice;
      closeDialogs();
      start(nextDeal(catalog, listed?.pack, listed?.number)).catch(report);
    });
  }
  addEventListener("hashchange", () => followAddress(catalog).catch(report));
  return followAddress(catalog);
}

connectPage();
connectGame();
openCatalog().then(connectCatalog).catch(report);
