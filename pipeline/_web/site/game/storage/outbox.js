// Sends results to the address that the export names, unless the player refuses.
//
// A request that fails may have arrived all the same: under `Cross-Origin-Resource-Policy` the browser
// hides an answer just as it hides a server that is down. So its rows stay in doubt, and go again only
// after that server has been seen to answer, if need be to a request with no rows.

import { findResult, playerId } from "./record.js";
import { settings } from "./settings.js";
import { asTexts, load, remove, store } from "./storage.js";

// A request that may outlive the page has a limit of 64 KB.
const ROWS_A_REQUEST = 100;
const IN_DOUBT = "?";
const MOST_IN_DOUBT = 1000;

/** @type {URL | null} */
let address = null;
/** @type {Set<string>} What this page has posted, so that each switch of tabs sends no copy. */
const posted = new Set();

export const resultsAddress = () => address;

/** @param {URL | null} url */
export function setResultsAddress(url) {
  if (address?.href === url?.href) return;
  address = url;
  sendWaiting();
}

/**
 * Send a game's result. One that was left and later won goes twice, and `rate` joins the two.
 * @param {string} attempt
 */
export function post(attempt) {
  const result = findResult(attempt);
  const news = `${attempt} ${result?.won}`;
  // A game opened from its save may be played before the address is known.
  const isWanted = settings.sendResults ?? Boolean(address);
  if (!isWanted || !result || posted.has(news)) return;
  posted.add(news);
  changeWaiting((all) => [...all, attempt]);
  sendWaiting();
}

/** What could not be sent waits for the next result or the next visit; a refusal drops it. */
export async function sendWaiting() {
  if (settings.sendResults === false) return remove(["outbox"]);
  const waiting = asTexts(load("outbox"));
  if (!address || !waiting.length || !navigator.onLine) return;
  const batch = waiting.filter((attempt) => !attempt.startsWith(IN_DOUBT)).slice(0, ROWS_A_REQUEST);
  // Taken out first: a page that is closing never learns the answer.
  changeWaiting((all) => all.filter((attempt) => !batch.includes(attempt)));
  const response = await deliver(address, batch).catch(() => null);
  if (!response) {
    const doubted = batch.map((attempt) => IN_DOUBT + attempt);
    changeWaiting((all) => [...all, ...doubted].slice(-MOST_IN_DOUBT));
  } else if (batch.length && !response.ok && response.type !== "opaque") {
    changeWaiting((all) => [...all, ...batch]);
  } else {
    changeWaiting((all) => all.map((attempt) => attempt.replace(IN_DOUBT, "")));
    sendWaiting();
  }
}

/** @param {(attempts: string[]) => string[]} change */
function changeWaiting(change) {
  if (settings.sendResults !== false)
    store("outbox", [...new Set(change(asTexts(load("outbox"))))]);
}

/**
 * @param {URL} url
 * @param {string[]} attempts
 */
function deliver(url, attempts) {
  const results = attempts.flatMap((attempt) => findResult(attempt) ?? []);
  // With plain text and no CORS, the server needs no headers; its answer is then hidden from us.
  return fetch(url, {
    method: "POST",
    body: results
      .map((result) => `${JSON.stringify({ player: playerId(), ...result })}\n`)
      .join(""),
    mode: "no-cors",
    credentials: "omit",
    referrerPolicy: "no-referrer",
    keepalive: true,
  });
}
