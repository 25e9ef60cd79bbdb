// Starts the game and connects its parts.

import { onCatalogOpen, openCatalog } from "./deals/catalog.js";
import { dealAfter } from "./deals/next.js";
import { closeDialogs } from "./dialogs/dialogs.js";
import { listenToMenu, showMenu } from "./dialogs/menu.js";
import { listenToPicker, openPicker, refreshPicker } from "./dialogs/picker.js";
import { openRules } from "./dialogs/rules-page.js";
import { listenToStatistics, showStatistics } from "./dialogs/statistics.js";
import { ignoreEchoes } from "./input/echoes.js";
import { listenToKeyboard } from "./input/keyboard.js";
import { listenToPointer } from "./input/pointer.js";
import { goTo, playing, presentSession, startNavigation } from "./navigation.js";
import { tellOfResults, watchStorage } from "./page/banners.js";
import { byId, icon, onClick } from "./page/dom.js";
import { translatePage } from "./page/language.js";
import { translateLines } from "./page/line.js";
import { asProblem } from "./page/problem.js";
import { redraw, say } from "./page/screen.js";
import { listenToReplayBar, startReplay, stopReplay } from "./replay.js";
import { sendWaiting, setResultsAddress } from "./storage/outbox.js";
import { onSettingsChange, reloadSettings } from "./storage/settings.js";
import { watchOtherTabs } from "./storage/storage.js";
import { watchScrolling } from "./table/viewport.js";

function showSettings() {
  translatePage();
  tellOfResults();
  translateLines();
  showMenu();
  redraw();
}

function connectPage() {
  for (const button of document.querySelectorAll("[data-icon]")) {
    button.prepend(icon(button.getAttribute("data-icon") ?? ""));
  }
  byId("no-script").remove();
  onClick("open-rules", openRules);
  ignoreEchoes();
  listenToMenu();
  listenToPicker();
  listenToStatistics();
  onSettingsChange(showSettings);
  showSettings();
  watchScrolling();
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(byId("felt"));
}

/** @param {() => void} action */
const onTable = (action) => () => {
  closeDialogs();
  stopReplay();
  action();
};

function newDeal() {
  const { choice } = playing();
  closeDialogs();
  // At the end of a list, the picker says so and offers the others.
  goTo(
    () => dealAfter(choice),
    say,
    ({ words }) => openPicker(words),
  );
}

function showSolution() {
  const { deal } = playing().choice;
  playing().noteSolutionSeen();
  if (deal) startReplay(deal);
}

function connectGame() {
  onClick("undo", () => playing().undo());
  onClick("hint", () => playing().hint());
  onClick("can-win", () => playing().askIfWinnable());
  onClick("redeal", () => playing().redeal());
  for (const id of ["restart", "win-again"])
    onClick(
      id,
      onTable(() => playing().restart()),
    );
  for (const id of ["new-deal", "win-next"]) onClick(id, newDeal);
  onClick(
    "earlier-game",
    onTable(() => playing().takeUpEarlier()),
  );
  onClick("show-solution", onTable(showSolution));
  onClick(
    "replay-close",
    onTable(() => playing().resume()),
  );
  listenToReplayBar();
  listenToPointer(playing);
  listenToKeyboard();
}

function connectStorage() {
  watchStorage();
  watchOtherTabs(() => {
    reloadSettings();
    presentSession()?.followOtherTab();
    showMenu();
    refreshPicker();
    showStatistics();
  });
  onSettingsChange(sendWaiting);
  onCatalogOpen(({ resultsAddress }) => {
    setResultsAddress(resultsAddress);
    showSettings();
  });
  // On a phone, a hidden page may be closed without another event.
  const leave = () => presentSession()?.saved.leave();
  document.addEventListener("visibilitychange", () => document.hidden && leave());
  addEventListener("pagehide", leave);
}

connectPage();
connectGame();
connectStorage();
startNavigation();
// A board in a link needs no catalog, and whatever does need it will tell of a failure.
openCatalog().catch(asProblem);
