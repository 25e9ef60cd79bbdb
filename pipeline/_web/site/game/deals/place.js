// Where the player stands in each list, and the one rule for the deal that comes next. The place moves
// only when a next deal is opened. A deal that is reached any other way is a look, and leaves it.

import { message } from "../page/line.js";
import { Problem } from "../page/problem.js";
import { addProgress, progressIn, standingOn, wonDays } from "../storage/record.js";
import { knownCatalog, openCatalog } from "./catalog.js";
import { listedChoice } from "./choice.js";
import { today } from "./days.js";
import { PACKS } from "./list.js";

const FIRST_GAMES = "first-games";

/**
 * From the player's place on, a collection gives its first unwon deal. A level gives its first
 * unplayed one, as long as it has any.
 * @param {string | undefined} key Of the list.
 * @param {SavedGame} [table] The game that the player wants to leave. Its deal comes last.
 */
export async function nextDeal(key, table) {
  const catalog = await openCatalog();
  const list = catalog.listOrFirst(key);
  if (!list) throw new Problem("noDeals");
  const { played, won, last } = progressIn(list.key);
  const isLevel = PACKS.includes(list.key);
  const leaving = table?.isVisit ? null : table?.choice.id;
  const unwon = [];
  for await (const listed of goRound(catalog, list, last)) {
    const { id } = listed.deal;
    if (won.has(id)) continue;
    const choice = { ...listedChoice(listed), isNext: true };
    if (id !== leaving && !(isLevel && played.has(id))) return choice;
    unwon.push(choice);
  }
  if (!unwon.length) throw new Problem(isLevel ? "levelWon" : "collectionWon");
  const other = unwon.find(({ id }) => id !== leaving);
  return { ...(other ?? unwon[0]), note: message(other ? "allPlayed" : "onlyOneLeft") };
}

/** @param {Choice} choice A deal that is being opened. */
export function movePlace({ isNext, listing }) {
  if (isNext && listing) addProgress(listing.key, { last: listing.number });
}

/**
 * The key of the list that a game goes on in. A deal of the day may come from Any, or from no list,
 * but was chosen for its level.
 * @param {SavedGame} saved
 */
export const listOf = ({ choice: { listing, deal }, save }) =>
  save.date && deal?.level && !listing?.titles ? deal.level : listing?.key;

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
