// A sound test for positions that cannot be won. The argument is in docs/solver.md.
//
// It plays a looser game in which a card, once shown, stays available for ever. If even that game
// leaves a card buried, the real one is lost.

import { SUITS } from "../cards.js";
import { PILE_COUNT } from "../search/nodes.js";
import { EMPTY, neighbourAbove, neighbourBelow, rankOfCode, suitOfCode } from "../search/piles.js";

/** @import { Nodes } from "../search/nodes.js" */

/** The ranks of each suit, as bits. */
const shown = new Uint16Array(SUITS.length);
/** What has not been lifted off each pile. */
const buried = new Uint16Array(PILE_COUNT);

/** @type {(card: number) => number} */
const show = (card) => (shown[suitOfCode(card)] |= 1 << rankOfCode(card));

/** @type {(card: number) => boolean} */
const isShown = (card) => (shown[suitOfCode(card)] & (1 << rankOfCode(card))) !== 0;

/** @type {(suit: number, low: number, high: number) => boolean} */
const areShownBetween = (suit, low, high) =>
  low < high && (~shown[suit] & ((1 << high) - (2 << low))) === 0;

/**
 * @param {Nodes} nodes
 * @param {number} node
 * @param {number} card
 */
function canBeLifted(nodes, node, card) {
  const suit = suitOfCode(card);
  const up = nodes.aceTop(node, suit);
  const down = nodes.kingTop(node, suit);
  return (
    isShown(neighbourAbove(card)) ||
    isShown(neighbourBelow(card)) ||
    areShownBetween(suit, up, rankOfCode(card)) ||
    areShownBetween(suit, rankOfCode(card), down) ||
    areShownBetween(suit, up, down)
  );
}

/**
 * @param {Nodes} nodes
 * @param {number} node
 */
export function isDead(nodes, node) {
  const { top, rest, length } = nodes.piles;
  const redeals = nodes.redealsLeft(node);
  shown.fill(0);
  for (let index = 0; index < PILE_COUNT; index++) {
    buried[index] = nodes.pile(node, index);
    show(top[buried[index]]);
    for (let pile = buried[index]; redeals > 0 && pile !== EMPTY; pile = rest[pile]) {
      if (length[pile] <= redeals) show(top[pile]);
    }
  }
  for (;;) {
    let hasLifted = false;
    let isStuck = false;
    for (let index = 0; index < PILE_COUNT; index++) {
      let pile = buried[index];
      while (pile !== EMPTY && canBeLifted(nodes, node, top[pile])) {
        pile = rest[pile];
        show(top[pile]);
        hasLifted = true;
      }
      buried[index] = pile;
      isStuck ||= pile !== EMPTY;
    }
    if (!isStuck || !hasLifted) return isStuck;
  }
}
