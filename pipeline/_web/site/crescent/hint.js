// The hint: a plan is kept while the player follows it. docs/hint.md specifies it exactly, and any
// change to what it answers needs a new version in Python too.

import { REDEAL } from "./notation.js";
import { Nodes, PILE_COUNT } from "./search/nodes.js";
import { Queue } from "./search/queue.js";
import { addCardSteps, addRoot, MOST_STEPS, movesTo } from "./search/steps.js";

/** @import { Move, Position } from "./crescent.js" */

export const HINT_VERSION = 1;

// Dropping the plan this often bounds the searches that a reloaded game has to repeat.
const MOVES_BETWEEN_FRESH_PLANS = 100;

const MOST_NODES = 1500;
const LONGEST_PLAN = 50;
const STEP_COST = 2;

/** @param {number} redeals How many the game allows, not how many are left. */
const nodeBudget = (redeals) => (redeals >= 4 ? 300 : MOST_NODES);

/** @param {number} length */
const pileCost = (length) => (length === 0 ? 8 : length * (length + 12));

const ROOT = 0;

// The last node taken may pass the budget by all its steps. The root has up to 96 piles within its
// own, and each other node makes one at most.
const CAPACITY = MOST_NODES + MOST_STEPS;
const nodes = new Nodes(CAPACITY, CAPACITY + 96);
/** How many lead from the root to each node. */
const steps = new Uint8Array(CAPACITY);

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

/**
 * Best first, inside the present round.
 * @param {Position} position
 * @param {number} redeals How many the game allows.
 * @returns {Move[]}
 */
function findPlan(position, redeals) {
  if (position.cardsLeft === 0) return [];
  nodes.clear();
  addRoot(nodes, position);
  const best = search(nodeBudget(redeals));
  if (best !== ROOT) return movesTo(nodes, best);
  return position.redealsLeft > 0 ? [REDEAL] : [];
}

/**
 * The cheapest node with a card home; the root if there is none.
 * @param {number} budget
 */
function search(budget) {
  const { cards } = nodes;
  const queue = new Queue(CAPACITY);
  let [best, bestCost] = [ROOT, Infinity];
  queue.add(ROOT, costOf(ROOT));
  while (!queue.isEmpty && nodes.count < budget) {
    const first = nodes.count;
    const parent = queue.take();
    addCardSteps(nodes, parent, false);
    for (let node = first; node < nodes.count; node++) {
      if (cards[node] === 0) return node;
      steps[node] = steps[parent] + 1;
      const cost = costOf(node);
      if (cards[node] < cards[ROOT] && cost < bestCost) [best, bestCost] = [node, cost];
      if (steps[node] < LONGEST_PLAN) queue.add(node, cost);
    }
  }
  return best;
}

/** @param {number} node */
function costOf(node) {
  let cost = STEP_COST * steps[node];
  for (let index = 0; index < PILE_COUNT; index++) {
    cost += pileCost(nodes.piles.length[nodes.pile(node, index)]);
  }
  return cost;
}
