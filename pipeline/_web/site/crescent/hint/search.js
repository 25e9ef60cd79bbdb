// The best-first search for a plan, inside the present round.

import { ACE, FOUNDATIONS, KING, PILES, SUITS } from "../cards.js";
import { REDEAL } from "../notation.js";
import { Nodes } from "./nodes.js";
import { codeOf, EMPTY, Piles, rankOfCode, suitOfCode } from "./piles.js";
import { Queue } from "./queue.js";

/** @import { Move, Position } from "../crescent.js" */

const MOST_NODES = 1500;
const LONGEST_PLAN = 50;
const STEP_COST = 2;

/** @param {number} redeals How many the game allows, not how many are left. */
const nodeBudget = (redeals) => (redeals >= 4 ? 300 : MOST_NODES);

/** @param {number} length */
const pileCost = (length) => (length === 0 ? 8 : length * (length + 12));

const PILE_COUNT = PILES.length;
// As the end of a step; the other ends are piles.
const HOME = PILE_COUNT;
const ROOT = 0;

// The last node taken may pass the budget by all its steps: for each pile, home and four
// neighbours. The root has up to 96 piles within its own, and each other node makes one at most.
const CAPACITY = MOST_NODES + 5 * PILE_COUNT + 1;
const nodes = new Nodes(CAPACITY);
const piles = new Piles(CAPACITY + 96);
const queue = new Queue(CAPACITY);
const tops = new Uint8Array(PILE_COUNT);

/**
 * @param {Position} position
 * @param {number} redeals How many the game allows.
 * @returns {Move[]}
 */
export function findPlan(position, redeals) {
  if (position.cardsLeft === 0) return [];
  addRoot(position);
  const best = search(nodeBudget(redeals));
  if (best !== ROOT) return movesTo(best);
  return position.redealsLeft > 0 ? [REDEAL] : [];
}

/**
 * The cheapest node with a card home; the root if there is none.
 * @param {number} budget
 */
function search(budget) {
  const { cards, cost, steps } = nodes;
  let best = ROOT;
  queue.clear();
  queue.add(ROOT, cost[ROOT]);
  while (queue.size > 0 && nodes.count < budget) {
    const first = nodes.count;
    addChildren(queue.take());
    for (let node = first; node < nodes.count; node++) {
      if (cards[node] === 0) return node;
      if (cards[node] < cards[ROOT] && (best === ROOT || cost[node] < cost[best])) best = node;
      if (steps[node] < LONGEST_PLAN) queue.add(node, cost[node]);
    }
  }
  return best;
}

/** @param {Position} position */
function addRoot(position) {
  nodes.clear();
  piles.clear();
  position.piles.forEach((cards, index) => {
    nodes.draftPile(
      index,
      cards.reduce((pile, card) => piles.withCard(pile, codeOf(card)), EMPTY),
    );
  });
  FOUNDATIONS.forEach((place, index) => nodes.draftFoundation(index, position.foundations[place]));
  nodes.keepDraft();
  nodes.cards[ROOT] = position.cardsLeft;
  nodes.cost[ROOT] = position.piles.reduce((cost, { length }) => cost + pileCost(length), 0);
}

/** @param {number} node */
function addChildren(node) {
  for (let index = 0; index < PILE_COUNT; index++) tops[index] = piles.top[nodes.pile(node, index)];
  for (let from = 0; from < PILE_COUNT; from++) {
    const length = piles.length[nodes.pile(node, from)];
    if (length === 0) continue;
    const card = tops[from];
    if (canGoHome(node, card)) addChild(node, from, HOME);
    if (length === 1) continue;
    const above = rankOfCode(card) === KING ? card - KING + ACE : card + 1;
    const below = rankOfCode(card) === ACE ? card - ACE + KING : card - 1;
    for (let to = 0; to < PILE_COUNT; to++) {
      if (tops[to] === above || tops[to] === below) addChild(node, from, to);
    }
  }
}

/** @type {(node: number, card: number) => number} */
const aceTop = (node, card) => nodes.foundation(node, 2 * suitOfCode(card));

/** @type {(node: number, card: number) => number} */
const kingTop = (node, card) => nodes.foundation(node, 2 * suitOfCode(card) + 1);

/** @type {(node: number, card: number) => boolean} */
const haveMet = (node, card) => aceTop(node, card) + 1 === kingTop(node, card);

/** @type {(node: number, card: number) => boolean} */
const followsAce = (node, card) => rankOfCode(card) === aceTop(node, card) + 1;

/** @type {(node: number, card: number) => boolean} */
const canGoHome = (node, card) =>
  followsAce(node, card) || rankOfCode(card) === kingTop(node, card) - 1 || haveMet(node, card);

/**
 * @param {number} parent
 * @param {number} from
 * @param {number} to
 */
function addChild(parent, from, to) {
  const child = nodes.count;
  const source = nodes.pile(parent, from);
  const card = piles.top[source];
  let cost = nodes.cost[parent] + STEP_COST + costChange(source, -1);
  nodes.draftCopyOf(parent);
  nodes.draftPile(from, piles.rest[source]);
  if (to === HOME) {
    draftHome(parent, card);
  } else {
    const target = nodes.pile(parent, to);
    nodes.draftPile(to, piles.withCard(target, card));
    cost += costChange(target, 1);
  }
  if (!nodes.keepDraft()) return;
  nodes.parent[child] = parent;
  nodes.from[child] = from;
  nodes.to[child] = to;
  nodes.steps[child] = nodes.steps[parent] + 1;
  nodes.cards[child] = nodes.cards[parent] - (to === HOME ? 1 : 0);
  nodes.cost[child] = cost;
}

/** @type {(pile: number, growth: number) => number} */
const costChange = (pile, growth) =>
  pileCost(piles.length[pile] + growth) - pileCost(piles.length[pile]);

/**
 * @param {number} parent
 * @param {number} card
 */
function draftHome(parent, card) {
  const ace = 2 * suitOfCode(card);
  const met = haveMet(parent, card);
  if (met || followsAce(parent, card)) nodes.draftFoundation(ace, rankOfCode(card));
  if (met || !followsAce(parent, card)) nodes.draftFoundation(ace + 1, rankOfCode(card));
}

/**
 * The steps from the root, written out as single moves.
 * @param {number} node
 * @returns {Move[]}
 */
function movesTo(node) {
  if (node === ROOT) return [];
  const [parent, from, to] = [nodes.parent[node], nodes.from[node], nodes.to[node]];
  const step = to === HOME ? movesHome(parent, from) : [`${PILES[from]}>${PILES[to]}`];
  return [...movesTo(parent), ...step];
}

/**
 * @param {number} node
 * @param {number} from
 * @returns {Move[]}
 */
function movesHome(node, from) {
  const card = piles.top[nodes.pile(node, from)];
  if (!haveMet(node, card)) return [`${PILES[from]}>${followsAce(node, card) ? "A" : "K"}`];
  const [rank, suit] = [rankOfCode(card), SUITS[suitOfCode(card)]];
  return rank > aceTop(node, card)
    ? [...Array(rank - kingTop(node, card)).fill(`K${suit}>A`), `${PILES[from]}>A`]
    : [...Array(aceTop(node, card) - rank).fill(`A${suit}>K`), `${PILES[from]}>K`];
}
