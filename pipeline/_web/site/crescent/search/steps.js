// The rules on nodes. A step is a move to a pile, a redeal, or a card home together with the
// transfers that make room for it. Each `add` leaves out what is a node already.

import { FOUNDATIONS, PILES, SUITS } from "../cards.js";
import { REDEAL } from "../notation.js";
import { PILE_COUNT } from "./nodes.js";
import {
  codeOf,
  EMPTY,
  fitsOn,
  neighbourAbove,
  neighbourBelow,
  rankOfCode,
  suitOfCode,
} from "./piles.js";

/** @import { Move, Position } from "../crescent.js" */
/** @import { Nodes } from "./nodes.js" */

// As the end of a step; the other ends are piles.
const HOME = PILE_COUNT;
const NEXT_ROUND = PILE_COUNT + 1;

/** For each pile, home and four neighbours; and the redeal. */
export const MOST_STEPS = 5 * PILE_COUNT + 1;

const tops = new Uint8Array(PILE_COUNT);

/**
 * @param {Nodes} nodes
 * @param {Position} position
 */
export function addRoot(nodes, position) {
  nodes.draftRoot(position.cardsLeft);
  position.piles.forEach((cards, index) => {
    nodes.draftPile(
      index,
      cards.reduce((pile, card) => nodes.piles.withCard(pile, codeOf(card)), EMPTY),
    );
  });
  FOUNDATIONS.forEach((place, index) => nodes.draftFoundation(index, position.foundations[place]));
  nodes.draftRedealsLeft(position.redealsLeft);
  nodes.keepDraft();
}

/**
 * Pile by pile, home first.
 * @param {Nodes} nodes
 * @param {number} node
 * @param {boolean} moveLastCards Without it a pile's last card only goes home, which can lose a win.
 */
export function addCardSteps(nodes, node, moveLastCards) {
  const { piles } = nodes;
  for (let index = 0; index < PILE_COUNT; index++) tops[index] = piles.top[nodes.pile(node, index)];
  for (let from = 0; from < PILE_COUNT; from++) {
    const length = piles.length[nodes.pile(node, from)];
    if (length === 0) continue;
    const card = tops[from];
    if (canGoHome(nodes, node, card)) addCardStep(nodes, node, from, HOME);
    if (length === 1 && !moveLastCards) continue;
    const above = neighbourAbove(card);
    const below = neighbourBelow(card);
    for (let to = 0; to < PILE_COUNT; to++) {
      if (tops[to] === above || tops[to] === below) addCardStep(nodes, node, from, to);
    }
  }
}

/**
 * @param {Nodes} nodes
 * @param {number} node
 */
export function addHomeSteps(nodes, node) {
  for (let from = 0; from < PILE_COUNT; from++) {
    const card = nodes.piles.top[nodes.pile(node, from)];
    if (card && canGoHome(nodes, node, card)) addCardStep(nodes, node, from, HOME);
  }
}

/**
 * @param {Nodes} nodes
 * @param {number} node
 */
export function addRedeal(nodes, node) {
  if (nodes.redealsLeft(node) === 0) return;
  nodes.draftChild(node, 0, NEXT_ROUND);
  for (let index = 0; index < PILE_COUNT; index++) {
    nodes.draftPile(index, nodes.piles.redealt(nodes.pile(node, index)));
  }
  nodes.draftRedealsLeft(nodes.redealsLeft(node) - 1);
  nodes.keepDraft();
}

/**
 * Whether one move leads back to the node's parent.
 * @param {Nodes} nodes
 * @param {number} node
 */
export function canGoBack(nodes, node) {
  const { top } = nodes.piles;
  if (nodes.parent[node] === node || nodes.to[node] >= PILE_COUNT) return false;
  return fitsOn(top[nodes.pile(node, nodes.to[node])], top[nodes.pile(node, nodes.from[node])]);
}

/** @type {(nodes: Nodes, node: number, suit: number) => boolean} */
export const haveMet = (nodes, node, suit) =>
  nodes.aceTop(node, suit) + 1 === nodes.kingTop(node, suit);

/** @type {(nodes: Nodes, node: number, card: number) => boolean} */
const followsAce = (nodes, node, card) =>
  rankOfCode(card) === nodes.aceTop(node, suitOfCode(card)) + 1;

/** @type {(nodes: Nodes, node: number, card: number) => boolean} */
const canGoHome = (nodes, node, card) =>
  followsAce(nodes, node, card) ||
  rankOfCode(card) === nodes.kingTop(node, suitOfCode(card)) - 1 ||
  haveMet(nodes, node, suitOfCode(card));

/**
 * @param {Nodes} nodes
 * @param {number} parent
 * @param {number} from
 * @param {number} to
 */
function addCardStep(nodes, parent, from, to) {
  const { piles } = nodes;
  const source = nodes.pile(parent, from);
  const card = piles.top[source];
  nodes.draftChild(parent, from, to);
  nodes.draftPile(from, piles.rest[source]);
  if (to === HOME) draftHome(nodes, parent, card);
  else nodes.draftPile(to, piles.withCard(nodes.pile(parent, to), card));
  nodes.keepDraft();
}

/**
 * @param {Nodes} nodes
 * @param {number} parent
 * @param {number} card
 */
function draftHome(nodes, parent, card) {
  const suit = suitOfCode(card);
  const met = haveMet(nodes, parent, suit);
  const toAce = followsAce(nodes, parent, card);
  if (met || toAce) nodes.draftFoundation(2 * suit, rankOfCode(card));
  if (met || !toAce) nodes.draftFoundation(2 * suit + 1, rankOfCode(card));
  nodes.cards[nodes.count]--;
}

/**
 * The steps from the node's root, written out as single moves.
 * @param {Nodes} nodes
 * @param {number} node
 * @returns {Move[]}
 */
export function movesTo(nodes, node) {
  const steps = [];
  for (let at = node; nodes.parent[at] !== at; at = nodes.parent[at]) {
    const [from, to] = [nodes.from[at], nodes.to[at]];
    if (to === HOME) steps.push(movesHome(nodes, nodes.parent[at], from));
    else steps.push([to === NEXT_ROUND ? REDEAL : `${PILES[from]}>${PILES[to]}`]);
  }
  return steps.reverse().flat();
}

/**
 * @param {Nodes} nodes
 * @param {number} node
 * @param {number} from
 * @returns {Move[]}
 */
function movesHome(nodes, node, from) {
  const card = nodes.piles.top[nodes.pile(node, from)];
  const [rank, suit, pile] = [rankOfCode(card), suitOfCode(card), PILES[from]];
  if (!haveMet(nodes, node, suit)) return [`${pile}>${followsAce(nodes, node, card) ? "A" : "K"}`];
  const [up, down] = [nodes.aceTop(node, suit), nodes.kingTop(node, suit)];
  return rank > up
    ? [...Array(rank - down).fill(`K${SUITS[suit]}>A`), `${pile}>A`]
    : [...Array(up - rank).fill(`A${SUITS[suit]}>K`), `${pile}>K`];
}
