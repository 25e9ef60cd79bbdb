// The one record of what the player has done: a result for each game, the days won, and the place in
// each list. All that the page says of progress and streaks is derived here.
//
// A result is a line of some 75 characters in the entry of its month, so that ten years of ten games
// a day take half of a browser's room. Which deals were played and won follows from the results.
// A list's own entry has only the marks that no result gives, such as those of the first release.

import { isDate, plusDays, today } from "../deals/days.js";
import { asCount, asText, asTexts, load, namesFrom, remove, store } from "./storage.js";

/** @typedef {ReturnType<typeof resultOf>} Result A game, in the form that `crescent rate` reads. */

/**
 * @typedef {object} Progress In one list. Marks go by id, so they stay true in any order of packs.
 * @property {Set<string>} played The won ones included.
 * @property {Set<string>} won
 * @property {Set<string>} unaided Won with no hint, and without a look at the solution.
 * @property {number} last The number that the player has come to; 0 before any.
 */

const [MONTH, LIST, OLD_RESULT] = ["results:", "progress:", "result:"];

// Nothing that passes needs quotes in CSV, or is a formula in a spreadsheet.
const LINE = /^\w+,\w+,[\da-z]{1,9},\w*(,\d+){7}$/;

/** @type {Map<string, Result>} By attempt. */
const results = new Map();
/** @type {Map<string, Progress>} */
const lists = new Map();

/** Call it at the start, and when another tab has changed the record. */
export function readRecord() {
  results.clear();
  lists.clear();
  for (const name of namesFrom(LIST)) mark(name.slice(LIST.length), load(name));
  for (const name of namesFrom(MONTH)) for (const line of linesOf(name)) take(line);
  // The second release gave each result an entry.
  const old = namesFrom(OLD_RESULT);
  keepResults(old.map(load));
  remove(old);
}

/** @param {string} name */
const linesOf = (name) => asTexts(load(name)).filter((line) => LINE.test(line));

/** @param {any} result */
function lineOf(result) {
  const { attempt, deal, started, list, redeals, moves, redeals_used, hints, undos } = result ?? {};
  const numbers = [redeals, moves, redeals_used, hints, undos, result?.solution_seen, result?.won];
  return [attempt, deal, Date.parse(started).toString(36), list, ...numbers.map(Number)].join();
}

/** @param {string} line */
function resultOf(line) {
  const [attempt, deal, time, list, ...numbers] = line.split(",");
  const [redeals, moves, redeals_used, hints, undos, seen, won] = numbers.map(Number);
  const started = new Date(parseInt(time, 36)).toISOString();
  const game = { deal, won: won > 0, started, attempt, redeals, list };
  return { ...game, moves, redeals_used, hints, undos, solution_seen: seen > 0 };
}

/** @param {string} line */
function take(line) {
  const result = resultOf(line);
  const { played, won, unaided } = progressIn(result.list);
  results.set(result.attempt, result);
  played.add(result.deal);
  if (result.won) won.add(result.deal);
  if (result.won && !result.hints && !result.solution_seen) unaided.add(result.deal);
}

/**
 * A win stands, even if the player then undoes moves. What is no result is passed over.
 * @param {unknown[]} given
 */
export function keepResults(given) {
  /** @type {Map<string, Map<string, string>>} Read afresh, for another tab may have added to them. */
  const months = new Map();
  const attemptOf = (/** @type {string} */ line) => line.slice(0, line.indexOf(","));
  for (const line of given.map(lineOf).filter((text) => LINE.test(text))) {
    const name = MONTH + resultOf(line).started.slice(0, 7);
    const month = months.get(name) ?? new Map(linesOf(name).map((one) => [attemptOf(one), one]));
    months.set(name, month);
    const known = month.get(attemptOf(line));
    const standing = known && resultOf(known).won ? known : line;
    month.set(attemptOf(line), standing);
    take(standing);
  }
  for (const [name, month] of months) store(name, [...month.values()]);
}

/** @param {string} attempt */
export const findResult = (attempt) => results.get(attempt);

/** Oldest first. */
export const allResults = () =>
  [...results.values()].sort((a, b) => Date.parse(a.started) - Date.parse(b.started));

/** @param {string} key Of a list. */
export function progressIn(key) {
  const progress = lists.get(key) ?? {
    played: new Set(),
    won: new Set(),
    unaided: new Set(),
    last: 0,
  };
  lists.set(key, progress);
  return progress;
}

/**
 * @param {string} key
 * @param {any} marks
 * @returns {{ played: string[], won: string[], last: number }} What was new in them, and the place.
 */
function mark(key, marks) {
  const progress = progressIn(key);
  const won = asTexts(marks?.won).filter((id) => !progress.won.has(id));
  const played = asTexts(marks?.played).filter((id) => !progress.played.has(id));
  for (const id of won) progress.won.add(id);
  for (const id of [...played, ...won]) progress.played.add(id);
  progress.last = asCount(marks?.last) || progress.last;
  return { played, won, last: progress.last };
}

/**
 * Add marks, and move the player's place if `last` is given.
 * @param {string} key
 * @param {{ played?: unknown, won?: unknown, last?: unknown }} marks
 */
export function addProgress(key, marks) {
  const place = progressIn(key).last;
  const { played, won, last } = mark(key, marks);
  if (!played.length && !won.length && last === place) return;
  const stored = load(LIST + key);
  store(LIST + key, {
    last,
    won: [...asTexts(stored?.won), ...won],
    played: [...asTexts(stored?.played), ...played],
  });
}

export const allProgress = () =>
  Object.fromEntries(
    [...lists]
      .filter(([key, { played, last }]) => key && (played.size || last))
      .map(([key, { played, won, last }]) => [key, { last, won: [...won], played: [...played] }]),
  );

/**
 * Marks outlive a deal's withdrawal, so the counts are kept within the size of the list.
 * @param {{ key: string, count: number }} list
 */
export function countsIn({ key, count }) {
  const { played, won, unaided } = progressIn(key);
  const within = (/** @type {Set<string>} */ { size }) => Math.min(size, count || size);
  return { played: within(played), won: within(won), unaided: within(unaided) };
}

/** The days whose deal was won on its day, oldest first. */
export const wonDays = () => asTexts(load("days")).filter(isDate);

/** @param {string[]} days */
export function addWonDays(days) {
  const known = wonDays();
  const all = new Set([...known, ...days]);
  if (all.size > known.length) store("days", [...all].sort());
}

/**
 * Today's deal has to be won today, even by a player who has met it in its level.
 * @param {string} date
 * @param {string | null} [id] Of that day's deal.
 * @returns {"won" | "wonLater" | "notWon"}
 */
export function standingOn(date, id) {
  if (asTexts(load("days")).includes(date)) return "won";
  const isWon = id && date < today() && [...lists.values()].some(({ won }) => won.has(id));
  return isWon ? "wonLater" : "notWon";
}

/** The present streak lasts until a whole day has gone by without a win. */
export function streaks() {
  /** @type {Map<string, number>} The length of the streak that ends with each day. */
  const lengths = new Map();
  for (const day of wonDays()) lengths.set(day, (lengths.get(plusDays(day, -1)) ?? 0) + 1);
  return {
    present: lengths.get(today()) ?? lengths.get(plusDays(today(), -1)) ?? 0,
    longest: Math.max(0, ...lengths.values()),
    total: lengths.size,
  };
}

export const randomId = () =>
  [...crypto.getRandomValues(new Uint8Array(10))]
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");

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

export function resultsAsCsv() {
  const [player, all] = [playerId(), allResults()];
  const rows = all.map((result) => [player, ...Object.values(result)]);
  return [["player", ...Object.keys(all[0])], ...rows].map((cells) => `${cells}\n`).join("");
}
