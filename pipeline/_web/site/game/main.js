// Starts the game and connects its parts.

import { doubtCatalog, knownCatalog, onCatalogChange, openCatalog } from "./deals/catalog.js";
import { today } from "./deals/days.js";
import { isTodayDue, listOf, nextDeal } from "./deals/place.js";
import { closeDialogs, openRules } from "./dialogs/dialogs.js";
import { listenToMenu, showMenu } from "./dialogs/menu.js";
import { listenToPicker, openPicker, refreshPicker } from "./dialogs/picker.js";
import { listenToStatistics, showStatistics } from "./dialogs/statistics.js";
import { reloadIfOutdated } from "./hosting.js";
import { ignoreEchoes } from "./input/echoes.js";
import { listenToKeyboard } from "./input/keyboard.js";
import { listenToPointer } from "./input/pointer.js";
import { followAddress, goTo, playing, playToday, presentSession } from "./navigation.js";
import { tellOfResults, tellOfStorage } from "./page/banners.js";
import { byId, icon, onClick } from "./page/dom.js";
import { translatePage } from "./page/language.js";
import { message, translateLines } from "./page/line.js";
import { asProblem } from "./page/problem.js";
import { redraw, say } from "./page/screen.js";
import { listenToReplayBar, stopReplay } from "./replay.js";
import { sendWaiting, setResultsAddress } from "./storage/outbox.js";
import { readRecord } from "./storage/record.js";
import { shelveOlder } from "./storage/saves.js";
import { onSettingsChange, reloadSettings } from "./storage/settings.js";
import { readShelf } from "./storage/shelf.js";
import { watchOtherTabs, watchTroubles } from "./storage/storage.js";
import { watchScrolling } from "./table/viewport.js";

const HOUR_MS = 3_600_000;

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

/** @type {(id: string, action: (session: Session) => void) => void} */
const onTable = (id, action) =>
  onClick(id, () => {
    closeDialogs();
    stopReplay();
    const session = playing();
    if (session) action(session);
  });

/** @param {Session} session */
function newDeal({ saved }) {
  const find = () => nextDeal(listOf(saved), saved);
  // At the end of a list, the picker says so and offers the others.
  goTo(find, say, ({ words }) => openPicker(words));
}

/** @param {Session} session */
function goOn(session) {
  const { save } = session.saved;
  if (save.date && isTodayDue(save)) playToday();
  else newDeal(session);
}

function connectGame() {
  byId("undo").addEventListener("click", ({ timeStamp }) => playing()?.undo(timeStamp));
  onTable("hint", (session) => session.hint());
  onTable("can-win", (session) => session.askIfWinnable());
  onTable("redeal", (session) => session.redeal());
  onTable("finish", (session) => session.finish());
  onTable("restart", (session) => session.restart());
  onTable("win-again", (session) => session.restart());
  onTable("earlier-game", (session) => session.takeUpEarlier());
  onTable("show-solution", (session) => session.showSolution());
  onTable("replay-close", (session) => session.resume());
  onTable("new-deal", newDeal);
  onTable("win-next", goOn);
  listenToReplayBar();
  listenToPointer();
  listenToKeyboard();
}

function connectStorage() {
  watchTroubles(tellOfStorage);
  watchOtherTabs((name) => {
    if (name !== "games") readRecord();
    readShelf(name).then(refreshPicker);
    reloadSettings();
    presentSession()?.followOtherTab();
    showMenu();
    showStatistics();
  });
  onSettingsChange(sendWaiting);
  addEventListener("online", sendWaiting);
  onCatalogChange(({ resultsAddress }) => {
    setResultsAddress(resultsAddress);
    showSettings();
    refreshPicker();
  });
  // On a phone, a hidden page may be closed without another event.
  const leave = () => presentSession()?.saved.leave();
  document.addEventListener("visibilitychange", () => document.hidden && leave());
  addEventListener("pagehide", leave);
}

/**
 * A tab may stay open for days, and a sleeping one misses its timers. The export that brings a day's
 * deal may come hours after the player's midnight.
 */
function watchTheClock() {
  const hasTodaysDeal = () => knownCatalog()?.hasDay(today());
  let [day, hadDeal, askedAt] = [today(), hasTodaysDeal(), Date.now()];
  function askTheHost() {
    askedAt = Date.now();
    doubtCatalog();
    return openCatalog().catch(asProblem);
  }
  function look() {
    const [isNewDay, hasCome] = [day !== today(), hadDeal === false && hasTodaysDeal()];
    [day, hadDeal] = [today(), hasTodaysDeal()];
    if (isNewDay || Date.now() - askedAt > HOUR_MS) askTheHost();
    if (!isNewDay && !hasCome) return;
    presentSession()?.greetNewDay();
    showMenu();
    refreshPicker();
    showStatistics();
  }
  setInterval(look, 1000);
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) askTheHost().then(reloadIfOutdated);
  });
}

readRecord();
connectPage();
connectGame();
connectStorage();
say(message("loading"));
readShelf().then(() => {
  addEventListener("popstate", followAddress);
  followAddress();
  // A board in a link needs no catalog, and whatever does need it will tell of a failure.
  openCatalog().then(reloadIfOutdated, asProblem);
  watchTheClock();
  shelveOlder();
});
