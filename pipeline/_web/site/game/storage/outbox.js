// Sends results to the address that the export names, unless the player refuses.
//
// A row leaves the outbox only when its delivery is known: by an answer of 2xx, with no redirect,
// that CORS lets us read. Until then it is in doubt, and goes again after the next such answer.
// A collector without CORS headers never gives one, so it gets each row a few times instead.

import { findResult, playerId } from "./record.js";
import { settings } from "./settings.js";
import { asTexts, load, remove, store } from "./storage.js";

// A request that may outlive the page has a limit of 64 KB.
const ROWS_A_REQUEST = 100;
const MOST_KEPT = 1000;
// An entry is an attempt after a "?" for each time that an answer left it in doubt. With these many,
// it goes again to a collector whose answers are hidden.
const RESENT_AT = [1, 2, 8, 32];

/** @type {URL | null} */
let address = null;
/** Whether the collector was last seen to be up with its answers hidden. */
let isHidden = false;
/** @type {Set<string>} What this page has posted, so that each switch of tabs sends no copy. */
const posted = new Set();

export const resultsAddress = () => address;

/** @param {URL | null} url */
export function setResultsAddress(url) {
  if (address?.href === url?.href) return;
  address = url;
  sendWaiting();
}

/** @type {(entry: string) => number} */
const doubts = (entry) => entry.lastIndexOf("?") + 1;
/** @type {(entry: string) => string} */
const attemptOf = (entry) => entry.slice(doubts(entry));
/** @type {(entry: string) => string} */
const rowOf = (entry) => JSON.stringify({ player: playerId(), ...findResult(attemptOf(entry)) });
const waiting = () => asTexts(load("outbox"));

/** @param {string[]} entries */
function keep(entries) {
  if (settings.sendResults !== false) store("outbox", entries.slice(-MOST_KEPT));
}

/**
 * Send a game's result. One that is left and then played on goes again, and `rate` joins the rows.
 * @param {string} attempt
 */
export function post(attempt) {
  // A game opened from its save may be played before the address is known.
  const isWanted = settings.sendResults ?? Boolean(address);
  if (!isWanted || !findResult(attempt) || posted.has(rowOf(attempt))) return;
  posted.add(rowOf(attempt));
  keep([...waiting().filter((entry) => attemptOf(entry) !== attempt), attempt]);
  sendWaiting();
}

/** What is not delivered waits for the next result or the next visit; a refusal drops it. */
export async function sendWaiting() {
  if (settings.sendResults === false) return remove(["outbox"]);
  if (!address || !waiting().length || !navigator.onLine) return;
  const fresh = waiting().filter((entry) => !doubts(entry));
  const sentBlind = isHidden ? fresh : [];
  // Marked first: a page that is closing never learns the answer.
  keep(waiting().map((entry) => (doubts(entry) ? entry : `?${entry}`)));
  if (sentBlind.length) await deliver(sentBlind, "no-cors");
  if (await deliver(isHidden ? [] : fresh, "cors")) {
    isHidden = false;
    if (waiting().length) await deliver(waiting(), "cors");
  } else if (await deliver([], "no-cors")) {
    // The collector is up. Only in this mode do rows follow a redirect that has no CORS headers.
    isHidden = true;
    const old = waiting().filter((entry) => !sentBlind.includes(attemptOf(entry)));
    const aging = old.filter((entry) => doubts(entry) <= Math.max(...RESENT_AT));
    keep(waiting().map((entry) => (aging.includes(entry) ? `?${entry}` : entry)));
    const due = old.filter((entry) => RESENT_AT.includes(doubts(entry)));
    if (due.length) await deliver(due, "no-cors");
  }
}

/**
 * @param {string[]} entries With none, it asks only whether the collector answers.
 * @param {RequestMode} mode
 * @returns {Promise<boolean>} With CORS, whether delivery is known; without, whether it answered.
 */
async function deliver(entries, mode) {
  if (!address || settings.sendResults === false) return false;
  const batch = entries.slice(0, ROWS_A_REQUEST);
  const rows = batch.filter((entry) => findResult(attemptOf(entry))).map(rowOf);
  const answer = await fetch(address, {
    method: "POST",
    body: rows.map((row) => `${row}\n`).join(""),
    mode,
    credentials: "omit",
    referrerPolicy: "no-referrer",
    keepalive: true,
  }).catch(() => null);
  if (!answer || (mode === "cors" && (!answer.ok || answer.redirected))) return false;
  if (mode === "cors") keep(waiting().filter((entry) => !rows.includes(rowOf(entry))));
  return entries.length <= ROWS_A_REQUEST || deliver(entries.slice(ROWS_A_REQUEST), mode);
}
