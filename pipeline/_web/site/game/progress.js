// Which deals of each level were played and won. Marks go by id, so they stay true even if a
// site publishes its packs in another order.

import { load, store } from "./storage.js";

/** @import { Listed } from "./catalog.js" */

/**
 * @typedef {object} Progress
 * @property {Set<string>} played Ids, the won ones included.
 * @property {Set<string>} won
 * @property {number} last The number of the deal that was played last; 0 before any.
 */

/**
 * @param {string} pack
 * @returns {Progress}
 */
export function progressIn(pack) {
  const { played, won, last } = load(`progress:${pack}`) ?? {};
  return {
    played: new Set(Array.isArray(played) ? played : []),
    won: new Set(Array.isArray(won) ? won : []),
    last: Number.isSafeInteger(last) && last > 0 ? last : 0,
  };
}

/**
 * @param {Listed} listed
 * @param {boolean} isWon
 */
export function markPlayed({ pack, number, deal }, isWon) {
  const { played, won } = progressIn(pack);
  played.add(deal.id);
  if (isWon) won.add(deal.id);
  store(`progress:${pack}`, { played: [...played], won: [...won], last: number });
}
