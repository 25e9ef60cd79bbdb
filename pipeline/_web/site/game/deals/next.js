// Which deal of a list comes next. The player's place in a list moves with each next deal, and with
// a move in a deal that was picked by its number. A look, a link or a deal of the day leaves it.

import { message } from "../page/line.js";
import { Problem } from "../page/problem.js";
import { progressIn, standingOn, wonDays } from "../storage/record.js";
import { knownCatalog, openCatalog } from "./catalog.js";
import { choiceInTurn } from "./choice.js";
import { today } from "./days.js";
import { PACKS } from "./list.js";

/** @import { SavedGame } from "../saved-game.js" */
/** @import { Catalog, Listed } from "./catalog.js" */
/** @import { Choice } from "./choice.js" */
/** @import { List } from "./list.js" */

const FIRST_GAMES = "first-games";

/**
 * A level gives its next unplayed deal and, when all are played, its next unwon one. A collection
 * gives its first unwon deal, or the next such to a player who leaves one of its deals.
 * @param {string | undefined} key Of the list.
 * @param {string | null} [leaving] The id of the deal on the table, which comes last.
 * @param {number} [from] The number to go on from, if not the player's place.
 * @returns {Promise<Choice>}
 */
export async function nextDeal(key, leaving = null, from) {
  const catalog = await openCatalog();
  const list = catalog.listOrFirst(key);
  if (!list) throw new Problem("noDeals");
  const { played, won, last } = progressIn(list.key);
  const isLevel = PACKS.includes(list.key);
  /** @type {Listed[]} */
  const unwon = [];
  for await (const listed of goRound(catalog, list, from ?? (isLevel || leaving ? last : 1))) {
    const { id } = listed.deal;
    if (won.has(id)) continue;
    if (id !== leaving && !(isLevel && played.has(id))) return asNext(listed);
    unwon.push(listed);
  }
  if (!unwon.length) throw new Problem(isLevel ? "levelWon" : "collectionWon");
  const other = unwon.find(({ deal }) => deal.id !== leaving);
  return { ...asNext(other ?? unwon[0]), note: message(other ? "allPlayed" : "onlyOneLeft") };
}

/** @type {(listed: Listed) => Choice} */
const asNext = (listed) => ({ ...choiceInTurn(listed), isNext: true });

/**
 * Another deal like this one.
 * @param {SavedGame} saved
 */
export function dealAfter({ choice: { id, listing, deal }, save }) {
  // A deal of the day may come from Any, or from no list, but was chosen for its level.
  const key = save.date && deal?.level && !listing?.titles ? deal.level : listing?.key;
  return nextDeal(key, id, save.inTurn && key === listing?.key ? listing?.number : undefined);
}

/**
 * Whether this is a player of the deals of the day who has yet to win today's.
 * @param {SavedGame["save"]} save Of the deal on the table.
 */
export function isTodayDue({ date }) {
  const isOpen = knownCatalog()?.hasDay(today()) && standingOn(today()) === "notWon";
  return isOpen && (date ? date !== today() : wonDays().length > 0);
}

/** The next of the first games, or else of the easiest list. */
export async function firstDeal() {
  const { lists } = await openCatalog();
  const first = lists.find(({ name }) => name?.toLowerCase() === FIRST_GAMES);
  const hasMore = first && progressIn(first.key).won.size < first.count;
  return nextDeal(hasMore ? first.key : undefined);
}

/**
 * Every deal of a list once, from a number to the end and then from the start.
 * @param {Catalog} catalog
 * @param {List} list
 * @param {number} place
 */
async function* goRound(catalog, list, place) {
  const from = place >= 1 && place <= list.last ? place : 1;
  const chunks = catalog.chunkOf(list.last) + 1;
  // The first chunk comes twice: its deals before `from` are the last.
  for (let turn = 0; turn <= chunks; turn++) {
    const chunk = await catalog.chunk(list, (catalog.chunkOf(from) + turn) % chunks);
    yield* chunk.filter(({ number }) => (turn ? turn < chunks || number < from : number >= from));
  }
}
