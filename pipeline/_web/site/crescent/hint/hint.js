// The hint: a plan is kept while the player follows it. docs/hint.md specifies it exactly, and any
// change to what it answers needs a new version in Python too.

import { REDEAL } from "../notation.js";
import { findPlan } from "./search.js";

/** @import { Move, Position } from "../crescent.js" */

export const HINT_VERSION = 1;

// Dropping the plan this often bounds the searches that a reloaded game has to repeat.
const MOVES_BETWEEN_FRESH_PLANS = 100;

/**
 * Each position object stands for one history of moves, so a plan kept under it is right for as
 * long as it lives, and an undo needs no care.
 * @type {WeakMap<Position, readonly Move[]>}
 */
const plans = new WeakMap();

/**
 * Make the next search that the hint needs, if there is one. Returns whether the hint is ready.
 * @param {readonly Position[]} positions The position before each move, then the present one.
 * @param {readonly Move[]} moves
 */
export function prepareHint(positions, moves) {
  const redeals = positions[0].redealsLeft;
  const sinceRedeal = moves.length - (moves.lastIndexOf(REDEAL) + 1);
  const lastFreshPlan = moves.length - (sinceRedeal % MOVES_BETWEEN_FRESH_PLANS);
  /** @type {readonly Move[]} */
  let plan = [];
  for (let at = lastFreshPlan; at <= moves.length; at++) {
    const position = positions[at];
    const isFollowed = plan.length > 1 && plan[0] === moves[at - 1];
    const known = plans.get(position) ?? (isFollowed ? plan.slice(1) : null);
    plan = known ?? findPlan(position, redeals);
    plans.set(position, plan);
    if (!known) return at === moves.length;
  }
  return true;
}

/**
 * @param {readonly Position[]} positions
 * @param {readonly Move[]} moves
 * @returns {Move | null}
 */
export function nextHint(positions, moves) {
  while (!prepareHint(positions, moves));
  return plans.get(positions[moves.length])?.[0] ?? null;
}
