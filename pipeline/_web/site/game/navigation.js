// Going from deal to deal: the wait for one, the address bar and the browser's history.

import { follow, usualDeal } from "./deals/lookup.js";
import { closeDialogs } from "./dialogs/dialogs.js";
import { keepOffline, reloadIfOutdated } from "./hosting.js";
import { say } from "./page/screen.js";
import { Wait } from "./page/wait.js";
import { stopReplay } from "./replay.js";
import { Session } from "./session.js";

/** @import { Choice } from "./deals/choice.js" */
/** @import { Problem } from "./page/problem.js" */
/** @import { Tell } from "./page/wait.js" */

/** @type {Session | undefined} */
let session;
const wait = new Wait();

export const presentSession = () => session;

/** For the player's actions. Whoever plays on no longer wants the deal that is on its way. */
export function playing() {
  if (!session) throw new Error("the controls of a game were used before it started");
  stopWaiting();
  return session;
}

/** @param {Tell} [tell] If given, only a wait that speaks through it is stopped. */
export function stopWaiting(tell) {
  if (session && wait.stop(tell)) showAddress(session);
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

/**
 * Open the deal in the address, or else the one played last, or else a new one.
 * @param {boolean} [fromLink]
 */
function followAddress(fromLink) {
  const link = location.hash;
  const find = async () => ({ ...(await (link ? follow(link) : usualDeal())), fromLink });
  wait.for(find, say, start, (problem) => {
    if (session) showAddress(session);
    else if (link) wait.for(usualDeal, say, (choice) => start({ ...choice, note: problem.words }));
  });
}

/** @param {Choice} choice */
function start(choice, isNewEntry = false) {
  closeDialogs();
  stopReplay();
  // The history keeps the title that the page has when its entry is left.
  if (isNewEntry && session && (choice.link !== location.hash || choice.moves)) {
    history.pushState(null, "", choice.link);
  } else {
    history.replaceState(null, "", choice.link);
  }
  session?.leave();
  session = new Session(choice, playToday);
  reloadIfOutdated();
  keepOffline(choice);
}

/** @param {Session} shown */
function showAddress({ saved, choice }) {
  history.replaceState({ fromLink: saved.save.fromLink }, "", choice.link);
}

export function startNavigation() {
  addEventListener("popstate", ({ state }) => followAddress(state?.fromLink));
  followAddress();
}
