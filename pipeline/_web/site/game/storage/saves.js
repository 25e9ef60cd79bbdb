// The player's games. The recent ones share one entry, which is written at each move. An older one
// goes to the shelf by way of an entry of its own, and stays until it is finished.

import { PILE_SIZE, PILES } from "../../crescent/cards.js";
import { isDate } from "../deals/days.js";
import { asListing } from "../deals/list.js";
import { shelf, shelve, unshelve } from "./shelf.js";
import { asArray, asCount, asText, load, namesFrom, remove, store } from "./storage.js";

/** @import { Listing } from "../deals/list.js" */

/** @typedef {{ board: string, redeals: number }} Start */
/**
 * @typedef {object} SavedDeal
 * @property {string} link
 * @property {Listing | null} listing
 * @property {string} date The day as whose deal it was opened, if any.
 * @property {boolean} inTurn Whether it was opened as the next deal, or by its number.
 * @property {boolean} solutionSeen
 * @property {Attempt[]} earlier
 */
/** @typedef {Start & Attempt & SavedDeal} Save */

const RECENT = 30;

/** @type {(start: Start) => string} */
const entryOf = ({ board, redeals }) => `game:${board}:${redeals}`;

/**
 * The order of the keys is that of their worth, should the entry ever be cut short.
 * @type {(given: any) => Save}
 */
export const asSave = (given) => ({
  board: given.board,
  redeals: given.redeals,
  link: asText(given.link),
  ...asAttempt(given),
  listing: asListing(given.listing),
  date: [given.date ?? given.day].map(asText).find(isDate) ?? "",
  inTurn: given.inTurn === true,
  solutionSeen: given.solutionSeen === true,
  earlier: asArray(given.earlier).map(asAttempt),
});

/** @type {(given: unknown) => Save[]} */
export const asSaves = (given) =>
  asArray(given)
    .filter((save) => typeof save?.board === "string" && Number.isInteger(save.redeals))
    .map(asSave);

/** Newest first. */
const recentSaves = () => asSaves(load("games"));

/** The recent ones first. */
export function allSaves() {
  const recent = recentSaves();
  const older = new Set([...namesFrom("game:"), ...shelf.keys()]);
  for (const save of recent) older.delete(entryOf(save));
  return [...recent, ...[...older].flatMap((name) => olderSave(name) ?? [])];
}

/** @type {(name: string) => Save | undefined} */
const olderSave = (name) => asSaves([load(name) ?? shelf.get(name)])[0];

/**
 * @param {Start} start
 * @returns {Save | undefined}
 */
export function findSave(start) {
  const name = entryOf(start);
  return recentSaves().find((save) => entryOf(save) === name) ?? olderSave(name);
}

/** @param {Save} save */
export function keepSave(save) {
  const others = recentSaves().filter(
    (other) => entryOf(other) !== entryOf(save) && isBegun(other),
  );
  const older = others.splice(RECENT - 1).filter(isUnfinished);
  const staying = [...others, ...older.filter((other) => !store(entryOf(other), other))];
  if (store("games", [save, ...staying])) {
    remove([entryOf(save)]);
    unshelve(entryOf(save));
  }
  if (older.length) shelveOlder();
}

export const shelveOlder = () => putAway(asSaves(namesFrom("game:").map(load)));

/** @param {Save[]} saves Where there is no shelf, each keeps an entry of its own. */
async function putAway(saves) {
  if (!saves.length) return;
  if (await shelve(saves.map((save) => [entryOf(save), save]))) remove(saves.map(entryOf));
  else for (const save of saves) store(entryOf(save), save);
}

/** @param {Save[]} saves From a file. */
export function addSaves(saves) {
  const [recent, older] = [recentSaves(), /** @type {Save[]} */ ([])];
  const names = recent.map(entryOf);
  for (const save of saves) {
    const age = names.indexOf(entryOf(save));
    const own = recent[age] ?? olderSave(entryOf(save));
    const joined = own ? joinSaves(own, save) : save;
    if (age >= 0) recent[age] = joined;
    else if (isUnfinished(joined)) older.push(joined);
  }
  store("games", recent);
  return putAway(older);
}

/** That of the deal that was open last. */
export const lastSave = () => recentSaves().at(0);

/** @type {(save: Save) => boolean} */
const isBegun = (save) =>
  Boolean(save.moves || save.started || save.earlier.length || save.solutionSeen);

/**
 * Counting the moves from a pile to a foundation saves replaying the game.
 * @param {Attempt} attempt
 */
export const cardsLeftIn = ({ moves }) =>
  PILES.length * PILE_SIZE - (moves.match(/\d>[AK]/g)?.length ?? 0);

/**
 * A link to a won position does not finish the player's own game.
 * @type {(save: Save) => boolean}
 */
export const isUnfinished = (save) =>
  isBegun(save) && (cardsLeftIn(save) > 0 || (save.fromLink && save.earlier.length > 0));

/**
 * @typedef {object} Attempt One game of a deal. Starting again sets it aside.
 * @property {string} moves
 * @property {string} attempt A random id, given with the player's first move.
 * @property {string} started The time of that move.
 * @property {string} day The date, if it was begun as the deal of the day.
 * @property {string} led The whole winning game along which the player is being led, if any.
 * @property {number} hints
 * @property {number} undos
 * @property {boolean} fromLink Whether its first moves came in a link.
 */

/**
 * A new attempt, but for whatever is given.
 * @param {any} [given]
 * @returns {Attempt}
 */
export const asAttempt = (given) => ({
  moves: asText(given?.moves),
  attempt: asText(given?.attempt),
  started: asText(given?.started),
  day: asText(given?.day),
  hints: asCount(given?.hints),
  undos: asCount(given?.undos),
  fromLink: given?.fromLink === true,
  led: asText(given?.led),
});

/**
 * @param {Save} save
 * @param {Attempt} next
 * @returns {Save}
 */
export const setAside = (save, next) => ({
  ...save,
  ...next,
  earlier: worthKeeping([...save.earlier, asAttempt(save)], next),
});

/**
 * Take up an attempt that was set aside. The present one goes to the back of the queue.
 * @param {Save} save
 * @param {Attempt} next
 * @returns {Save}
 */
export function takeUp(save, next) {
  return { ...save, ...next, earlier: worthKeeping([asAttempt(save), ...save.earlier], next) };
}

/**
 * Two saves of one deal as one: the longer game stands, and no other is dropped.
 * @param {Save} one
 * @param {Save} other
 * @returns {Save}
 */
function joinSaves(one, other) {
  const [longer, shorter] = one.moves.length >= other.moves.length ? [one, other] : [other, one];
  const isBehind = `${longer.moves} `.startsWith(`${shorter.moves} `);
  const all = [...longer.earlier, ...shorter.earlier, ...(isBehind ? [] : [asAttempt(shorter)])];
  const solutionSeen = one.solutionSeen || other.solutionSeen;
  return { ...longer, solutionSeen, earlier: worthKeeping(all, longer) };
}

/**
 * @param {Attempt[]} attempts
 * @param {Attempt} present
 */
function worthKeeping(attempts, present) {
  /** @type {(attempt: Attempt) => string} */
  const key = ({ attempt, moves }) => `${attempt} ${moves}`;
  const distinct = new Map(attempts.map((attempt) => [key(attempt), attempt]));
  distinct.delete(key(present));
  return [...distinct.values()].filter(({ moves }) => moves);
}
