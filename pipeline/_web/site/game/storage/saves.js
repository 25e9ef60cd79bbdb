// The player's games. The recent ones share one entry, which is written at each move. An older one
// moves to an entry of its own, and stays there until it is finished, however many there are.

import { PILE_SIZE, PILES } from "../../crescent/cards.js";
import { asListing } from "../deals/list.js";
import { asAttempt, joinSaves } from "./attempt.js";
import { asArray, asText } from "./shapes.js";
import { load, namesFrom, remove, store } from "./storage.js";

/** @import { Listing } from "../deals/list.js" */
/** @import { Attempt } from "./attempt.js" */

/** @typedef {{ board: string, redeals: number }} Start */
/**
 * @typedef {object} SavedDeal
 * @property {string} link
 * @property {Listing | null} listing
 * @property {boolean} solutionSeen
 * @property {Attempt[]} earlier
 */
/** @typedef {Start & Attempt & SavedDeal} Save */

const RECENT = 30;

/** @type {(start: Start) => string} */
const nameOf = ({ board, redeals }) => `game:${board}:${redeals}`;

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
  const older = namesFrom("game:").filter((name) => !recent.some((save) => nameOf(save) === name));
  return [...recent, ...asSaves(older.map(load))];
}

/**
 * @param {Start} start
 * @returns {Save | undefined}
 */
export function findSave(start) {
  const name = nameOf(start);
  return recentSaves().find((save) => nameOf(save) === name) ?? asSaves([load(name)])[0];
}

/** @param {Save} save */
export function keepSave(save) {
  const others = recentSaves().filter((other) => nameOf(other) !== nameOf(save) && isBegun(other));
  const older = others.splice(RECENT - 1).filter(isUnfinished);
  const staying = [...others, ...older.filter((other) => !store(nameOf(other), other))];
  if (store("games", [save, ...staying])) remove(nameOf(save));
}

/** @param {Save} save From a file. */
export function addSave(save) {
  const own = findSave(save);
  const joined = own ? joinSaves(own, save) : save;
  const recent = recentSaves();
  const age = recent.findIndex((other) => nameOf(other) === nameOf(save));
  if (age >= 0) store("games", recent.with(age, joined));
  else if (isUnfinished(joined)) store(nameOf(joined), joined);
}

/** The link of the deal that was open last, or an empty one. */
export const lastLink = () => recentSaves()[0]?.link ?? "";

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
