// The player's games. The recent ones share one entry, which is written at each move. An older one
// goes to the shelf by way of an entry of its own, and stays until it is finished.

import { PILE_SIZE, PILES } from "../../crescent/cards.js";
import { isDate } from "../deals/days.js";
import { asListing } from "../deals/list.js";
import { shelf, shelve, unshelve } from "./shelf.js";
import { asArray, asCount, asText, asTexts, load, namesFrom, remove, store } from "./storage.js";

/** @typedef {{ board: string, redeals: number }} Start */
/**
 * @typedef {object} SavedDeal
 * @property {string} link
 * @property {Listing | null} listing
 * @property {string} date The day as whose deal it was opened, if any.
 * @property {boolean} solutionSeen
 * @property {Attempt[]} earlier
 * @property {string[]} visits The moves of games from links, which earlier releases saved.
 */
/** @typedef {Start & Attempt & SavedDeal} Save */

const RECENT = 30;

/** @type {(start: Start) => string} */
const entryOf = ({ board, redeals }) => `game:${board}:${redeals}`;

/**
 * The order of the keys is that of their worth, should the entry ever be cut short.
 * @param {any} given
 * @returns {Save}
 */
export function asSave(given) {
  const attempts = [...asArray(given.earlier), given];
  const own = attempts.filter((attempt) => !attempt?.fromLink).map(asAttempt);
  const visits = attempts.filter((attempt) => attempt?.fromLink).map(({ moves }) => moves);
  return {
    board: given.board,
    redeals: given.redeals,
    link: asText(given.link),
    ...asAttempt(own.at(-1)),
    listing: asListing(given.listing),
    date: [given.date ?? given.day].map(asText).find(isDate) ?? "",
    solutionSeen: given.solutionSeen === true,
    earlier: own.slice(0, -1),
    visits: asTexts(visits.concat(given.visits)),
  };
}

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

/** @param {Start} start */
export function findSave(start) {
  const name = entryOf(start);
  return recentSaves().find((save) => entryOf(save) === name) ?? olderSave(name);
}

/** @param {Save} save */
export function keepSave(save) {
  const others = recentSaves().filter(
    (other) => entryOf(other) !== entryOf(save) && isBegun(other),
  );
  const older = others.splice(RECENT - 1).filter(isWorthShelving);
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
    else if (isWorthShelving(joined)) older.push(joined);
  }
  store("games", recent);
  return putAway(older);
}

/** That of the deal that was open last. */
export const lastSave = () => recentSaves().at(0);

/** @param {Save} save */
const isBegun = ({ moves, started, earlier, solutionSeen, visits }) =>
  moves || started || earlier.length || solutionSeen || visits.length;

/** @param {Save} save */
const isWorthShelving = (save) => save.visits.length || (isBegun(save) && cardsLeftIn(save));

/**
 * Counting the moves from a pile to a foundation saves replaying the game.
 * @param {{ moves: string }} attempt
 */
export const cardsLeftIn = ({ moves }) =>
  PILES.length * PILE_SIZE - (moves.match(/\d>[AK]/g)?.length ?? 0);

/** @param {Save} save */
export const isUnfinished = (save) =>
  cardsLeftIn(save) > 0 && (save.moves || save.started || save.earlier.some(cardsLeftIn));

/**
 * @typedef {object} Attempt One game of a deal. Starting again sets it aside.
 * @property {string} moves
 * @property {string} attempt A random id, given with the player's first move.
 * @property {string} started The time of that move.
 * @property {string} day The date, if a move was made while it was the deal of the day.
 * @property {string} led The whole winning game that help has found for the player, if any.
 * @property {boolean} paused Whether its moves are marked only when the player asks for a hint.
 * @property {number} hints
 * @property {number} undos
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
  led: asText(given?.led),
  paused: given?.paused === true,
});

/**
 * The save with another attempt on the table. Of the earlier ones, copies and empty ones go.
 * @param {Save} save
 * @param {Attempt} next
 * @param {Attempt[]} earlier
 * @returns {Save}
 */
export function switched(save, next, earlier) {
  /** @type {(attempt: Attempt) => string} */
  const key = ({ attempt, moves }) => `${attempt} ${moves}`;
  const distinct = new Map(earlier.map((attempt) => [key(attempt), asAttempt(attempt)]));
  distinct.delete(key(next));
  return { ...save, ...next, earlier: [...distinct.values()].filter(({ moves }) => moves) };
}

/**
 * Two saves of one deal as one: the longer game stands, and no other is dropped.
 * @param {Save} one
 * @param {Save} other
 */
function joinSaves(one, other) {
  const [longer, shorter] = one.moves.length >= other.moves.length ? [one, other] : [other, one];
  const isBehind = `${longer.moves} `.startsWith(`${shorter.moves} `);
  const earlier = [...longer.earlier, ...shorter.earlier, ...(isBehind ? [] : [shorter])];
  const solutionSeen = one.solutionSeen || other.solutionSeen;
  const visits = [...new Set([...one.visits, ...other.visits])];
  return { ...switched(longer, longer, earlier), solutionSeen, visits };
}
