// Sends results to the address that the export names, unless the player refuses.

import { findResult, rowOf } from "./results.js";
import { settings } from "./settings.js";
import { asTexts } from "./shapes.js";
import { load, remove, store } from "./storage.js";

// A request that may outlive the page has a limit of 64 KB.
const ROWS_A_REQUEST = 100;

/** @type {URL | null} */
let address = null;
/** @type {Set<string>} What this page has posted, so that each switch of tabs sends no copy. */
const posted = new Set();

export const resultsAddress = () => address;

/** @param {URL | null} url */
export function setResultsAddress(url) {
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
  addWaiting([attempt]);
  sendWaiting();
}

/** What could not be sent waits for the next result or the next visit; a refusal drops it. */
export async function sendWaiting() {
  if (settings.sendResults === false) return remove("outbox");
  const waiting = asTexts(load("outbox"));
  if (!address || !waiting.length) return;
  // Taken out first: a page that is closing never learns the answer.
  store("outbox", waiting.slice(ROWS_A_REQUEST));
  const batch = waiting.slice(0, ROWS_A_REQUEST);
  if (await deliver(address, batch)) sendWaiting();
  else addWaiting(batch);
}

/** @param {string[]} attempts */
function addWaiting(attempts) {
  if (settings.sendResults === false) return;
  store("outbox", [...new Set([...asTexts(load("outbox")), ...attempts])]);
}

/**
 * @param {URL} url
 * @param {string[]} attempts
 */
async function deliver(url, attempts) {
  const results = attempts.flatMap((attempt) => findResult(attempt) ?? []);
  try {
    // With plain text and no CORS, the server needs no headers; its answer is then hidden from us.
    const response = await fetch(url, {
      method: "POST",
      body: results.map((result) => `${JSON.stringify(rowOf(result))}\n`).join(""),
      mode: "no-cors",
      credentials: "omit",
      referrerPolicy: "no-referrer",
      keepalive: true,
    });
    return response.ok || response.type === "opaque";
  } catch {
    return false;
  }
}
