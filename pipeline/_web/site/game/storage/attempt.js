// An attempt is one game of a deal. Starting again sets it aside, and it can be taken up later.

import { asCount, asText } from "./shapes.js";

/** @import { Save } from "./saves.js" */

/**
 * @typedef {object} Attempt
 * @property {string} moves
 * @property {string} attempt A random id, given with the player's first move.
 * @property {string} started The time of that move.
 * @property {string} day The date, if it was begun as the deal of the day.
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
 * Take up the attempt that was set aside last. The present one goes to the back of the queue.
 * @param {Save} save
 * @returns {Save}
 */
export function takeUp(save) {
  const next = asAttempt(save.earlier.at(-1));
  const earlier = worthKeeping([asAttempt(save), ...save.earlier.slice(0, -1)], next);
  return { ...save, ...next, earlier };
}

/**
 * Two saves of one deal as one: the longer game stands, and no other is dropped.
 * @param {Save} one
 * @param {Save} other
 * @returns {Save}
 */
export function joinSaves(one, other) {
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

export const randomId = () =>
  [...crypto.getRandomValues(new Uint8Array(10))]
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");
