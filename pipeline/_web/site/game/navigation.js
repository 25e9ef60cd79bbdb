// Going from deal to deal: the wait for one, the address bar and the browser's history.

import { follow, usualDeal } from "./deals/lookup.js";
import { movePlace } from "./deals/place.js";
import { closeDialogs } from "./dialogs/dialogs.js";
import { keepOffline, reloadIfOutdated } from "./hosting.js";
import { say } from "./page/screen.js";
import { Wait } from "./page/wait.js";
import { stopReplay } from "./replay.js";
import { Session } from "./session.js";
import { openGame } from "./visit.js";

/** @type {Session | undefined} */
let session;
const wait = new Wait();

export const presentSession = () => session;

/**
 * For the player's actions; none if another tab has played on, which is then shown instead. Whoever
 * plays on no longer wants the deal that is on its way.
 */
export function playing() {
  stopWaiting();
  return session?.followOtherTab() ? undefined : session;
}

/** @param {Tell} [tell] If given, only a wait that speaks through it is stopped. */
export function stopWaiting(tell) {
  if (wait.stop(tell)) session?.showAddress();
}

/**
 * Go to another deal. Back returns to the present one.
 * @param {() => Promise<Choice>} find
 * @param {Tell} [tell]
 * @param {(problem: Problem) => unknown} [onRefusal]
 */
export function goTo(find, tell = say, onRefusal) {
  wait.for(find, tell, (choice) => start(choice, true), onRefusal);
}

/** @param {Tell} [tell] */
export const playToday = (tell) => goTo(() => follow("#daily"), tell);

/** Open the deal in the address, or else the one played last, or else a new one. */
export function followAddress() {
  const [link, entry] = [location.hash, history.state];
  const find = async () =>
    link ? { ...(await follow(link, entry?.listing)), entry } : usualDeal();
  wait.for(find, say, start, (problem) => {
    if (session) session.showAddress();
    else if (link) wait.for(usualDeal, say, (choice) => start({ ...choice, note: problem.words }));
  });
}

/** @param {Choice} choice */
function start(choice, isNewEntry = false) {
  closeDialogs();
  stopReplay();
  session?.leave();
  movePlace(choice);
  const saved = openGame(choice);
  // The history keeps the title that the page has when its entry is left.
  if (isNewEntry && session && saved.address !== location.hash) history.pushState(null, "");
  session = new Session(saved, { playing, playToday });
  reloadIfOutdated();
  keepOffline(choice);
}
