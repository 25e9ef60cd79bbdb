// A result for each game that the player began, in the form that `crescent rate` reads.

import { randomId } from "./attempt.js";
import { asArray, asText } from "./shapes.js";
import { load, namesFrom, store } from "./storage.js";

/**
 * @typedef {object} Result
 * @property {string} deal
 * @property {boolean} won
 * @property {string} started
 * @property {string} attempt
 * @property {number} redeals The deal's limit.
 * @property {string} list The key of the level or collection in which it was played.
 * @property {number} moves
 * @property {number} redeals_used
 * @property {number} hints
 * @property {number} undos
 * @property {boolean} solution_seen
 */

/** @type {(keyof Result)[]} */
const COLUMNS = [
  "deal",
  "won",
  "started",
  "attempt",
  "redeals",
  "list",
  "moves",
  "redeals_used",
  "hints",
  "undos",
  "solution_seen",
];

const START = "result:";

// Nothing that passes needs quotes in CSV, or is a formula in a spreadsheet.
const PLAIN = /^(\w[\w:.-]*)?$/;

/** @type {(given: unknown) => Result[]} */
export const asResults = (given) =>
  asArray(given).filter((result) => COLUMNS.every((key) => PLAIN.test(result?.[key] ?? "?")));

/**
 * @param {string} attempt
 * @returns {Result | undefined}
 */
export const findResult = (attempt) => asResults([load(START + attempt)])[0];

/** Oldest first. */
export const allResults = () =>
  asResults(namesFrom(START).map(load)).sort(
    (a, b) => Date.parse(a.started) - Date.parse(b.started),
  );

/**
 * A win stands, even if the player then undoes moves.
 * @param {Result} result
 */
export function keepResult(result) {
  if (!findResult(result.attempt)?.won) store(START + result.attempt, result);
}

/**
 * The player's id. It is made when first needed, and says nothing about the player.
 * @param {unknown} [offered] An id to take if there is none yet.
 */
export function playerId(offered) {
  const stored = load("player");
  const id = [stored, offered].map(asText).find((text) => /^p\w+$/.test(text)) ?? `p${randomId()}`;
  if (id !== stored) store("player", id);
  return id;
}

/** @param {Result} result */
export const rowOf = (result) => ({
  player: playerId(),
  ...Object.fromEntries(COLUMNS.map((column) => [column, result[column]])),
});

export function resultsAsCsv() {
  const rows = allResults().map((result) => Object.values(rowOf(result)));
  return [["player", ...COLUMNS], ...rows].map((cells) => `${cells.join(",")}\n`).join("");
}
