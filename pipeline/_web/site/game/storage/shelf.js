// The unfinished games that are no longer recent. Years of them would not fit in local storage, so
// they lie in the browser's database, with a copy in memory.

import { randomId } from "./record.js";
import { load, PREFIX, store } from "./storage.js";

// This entry of local storage changes with the shelf, which tells other tabs. Without it there is none.
const STAMP = "shelf";
// A database can fail to answer at all, and the game must start without it.
const PATIENCE_MS = 5000;

/** @type {Map<string, unknown>} By name. */
export let shelf = new Map();

/** @param {string} [changed] The entry that another tab has stored, if that is known. */
export async function readShelf(changed = STAMP) {
  if (changed !== STAMP || !load(STAMP)) return;
  const reading = transact((games) => {
    games.getAll().onsuccess = ({ target }) =>
      (shelf = new Map(/** @type {IDBRequest} */ (target).result));
  });
  await Promise.race([reading, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
}

/**
 * @param {[name: string, game: unknown][]} entries
 * @returns {Promise<boolean>} Whether the database took them.
 */
export async function shelve(entries) {
  if (!(await transact((games) => entries.forEach((entry) => games.put(entry, entry[0])))))
    return false;
  for (const entry of entries) shelf.set(...entry);
  store(STAMP, randomId());
  return true;
}

/** @param {string} name */
export async function unshelve(name) {
  if (shelf.delete(name) && (await transact((games) => games.delete(name))))
    store(STAMP, randomId());
}

/**
 * @param {(games: IDBObjectStore) => unknown} act
 * @returns {Promise<boolean>}
 */
const transact = (act) =>
  new Promise((resolve, reject) => {
    const opening = indexedDB.open(PREFIX);
    opening.onupgradeneeded = () => opening.result.createObjectStore("games");
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("games", "readwrite");
      transaction.oncomplete = () => resolve(true);
      transaction.onabort = reject;
      act(transaction.objectStore("games"));
      opening.result.close();
    };
  }).catch(() => false);
