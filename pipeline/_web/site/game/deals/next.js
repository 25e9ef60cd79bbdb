// Which deal of a list comes next. Only deals taken in turn move the player's place in a list:
// a link or the deal of the day does not.

import { message } from "../page/line.js";
import { Problem } from "../page/problem.js";
import { progressIn } from "../storage/progress.js";
import { openCatalog } from "./catalog.js";
import { choiceInTurn } from "./choice.js";
import { today } from "./days.js";
import { PACKS } from "./list.js";

/** @import { Listed } from "./catalog.js" */
/** @import { Choice } from "./choice.js" */
/** @import { List } from "./list.js" */

/**
 * A level gives its next unplayed deal and, when all are played, its next unwon one. A collection
 * gives its first unwon deal, or the next such to a player who leaves one of its deals.
 * @param {List} list
 * @param {string | null} [leaving] The id of the deal on the table, which comes last.
 * @returns {Promise<Choice>}
 */
export async function nextDeal(list, leaving = null) {
  const { played, won, last } = progressIn(list.key);
  const isLevel = PACKS.includes(list.key);
  /** @type {Listed[]} */
  const unwon = [];
  for await (const listed of goRound(list, isLevel || leaving ? last : 1)) {
    const { id } = listed.deal;
    if (won.has(id)) continue;
    if (id !== leaving && !(isLevel && played.has(id))) return choiceInTurn(listed);
    unwon.push(listed);
  }
  if (!unwon.length) throw new Problem(isLevel ? "levelWon" : "collectionWon");
  const other = unwon.find(({ deal }) => deal.id !== leaving);
  return { ...choiceInTurn(other ?? unwon[0]), note: message(other ? "allPlayed" : "onlyOneLeft") };
}

/**
 * Another deal like this one.
 * @param {Choice} choice
 */
export async function dealAfter({ id, listing, deal }) {
  const catalog = await openCatalog();
  // A stand-in for the deal of the day comes from Any, but was chosen for its level.
  const isStandIn = listing?.key === "any" && deal?.date === today();
  const list = catalog.listOrFirst(isStandIn ? deal.level : listing?.key);
  if (!list) throw new Problem("noDeals");
  return nextDeal(list, id);
}

/** The next deal of the easiest list. */
export async function firstDeal() {
  const list = (await openCatalog()).listOrFirst();
  if (!list) throw new Problem("noDeals");
  return nextDeal(list);
}

/**
 * Every deal of a list once, from a number to the end and then from the start.
 * @param {List} list
 * @param {number} place
 */
async function* goRound(list, place) {
  const catalog = await openCatalog();
  const from = place >= 1 && place <= list.last ? place : 1;
  const chunks = catalog.chunkOf(list.last) + 1;
  // The first chunk comes twice: its deals before `from` are the last.
  for (let turn = 0; turn <= chunks; turn++) {
    const chunk = await catalog.chunk(list, (catalog.chunkOf(from) + turn) % chunks);
    yield* chunk.filter(({ number }) => (turn ? turn < chunks || number < from : number >= from));
  }
}
