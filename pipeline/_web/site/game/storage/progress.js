// Which deals of each level and collection were played and won. Marks go by id, so they stay true
// even if a site publishes its packs in another order.

import { asCount, asTexts } from "./shapes.js";
import { load, namesFrom, store } from "./storage.js";

/**
 * @typedef {object} Progress
 * @property {Set<string>} played Ids, the won ones included.
 * @property {Set<string>} won
 * @property {number} last The number that the player has come to; 0 before any.
 */

const START = "progress:";

/**
 * @param {string} key Of a list.
 * @returns {Progress}
 */
export function progressIn(key) {
  const { played, won, last } = load(START + key) ?? {};
  return { played: new Set(asTexts(played)), won: new Set(asTexts(won)), last: asCount(last) };
}

/**
 * Add marks, and move the player's place if `last` is given.
 * @param {string} key
 * @param {{ played?: unknown, won?: unknown, last?: unknown }} news
 */
export function addProgress(key, news) {
  const before = progressIn(key);
  const won = [...new Set([...before.won, ...asTexts(news.won)])];
  const played = [...new Set([...before.played, ...asTexts(news.played), ...won])];
  const last = asCount(news.last) || before.last;
  const isNews = played.length + won.length > before.played.size + before.won.size;
  if (isNews || last !== before.last) store(START + key, { last, won, played });
}

export const allProgress = () =>
  Object.fromEntries(namesFrom(START).map((name) => [name.slice(START.length), load(name)]));

/**
 * Marks outlive a deal's withdrawal, so the counts are kept within the size of the list.
 * @param {{ key: string, count: number }} list
 */
export function countsIn({ key, count }) {
  const { played, won } = progressIn(key);
  return { played: Math.min(played.size, count), won: Math.min(won.size, count) };
}
