// Which positions the exhaustive search tries first. This decides how soon it finds a win, and has
// no say in a proof.

import { SUITS } from "../cards.js";
import { PILE_COUNT } from "../search/nodes.js";
import { EMPTY, fitsOn, MOST_PILES } from "../search/piles.js";
import { haveMet } from "../search/steps.js";

/** @import { Nodes } from "../search/nodes.js" */

// A card costs this, and a little more for each card beneath it or for not lying on a neighbour.
const CARD_COST = 10;
const HEIGHT_COST = 2;
const BREAK_COST = 4;
// For each doubling of the positions seen with the same foundations and round. Most pile moves only
// wander over a plateau.
const CROWDING_COST = 16;
const CROWD_BITS = 16;

export class Costs {
  #nodes;
  #ofPile = new Uint16Array(MOST_PILES);
  #crowds = new Uint32Array(1 << CROWD_BITS);

  /** @param {Nodes} nodes */
  constructor(nodes) {
    this.#nodes = nodes;
  }

  /** @param {number} node One that was not asked about before. */
  of(node) {
    let cost = Math.round(CROWDING_COST * Math.log2(++this.#crowds[this.#crowdOf(node)]));
    for (let index = 0; index < PILE_COUNT; index++) {
      cost += this.#pileCost(this.#nodes.pile(node, index));
    }
    return cost;
  }

  /**
   * @param {number} pile
   * @returns {number}
   */
  #pileCost(pile) {
    if (pile === EMPTY || this.#ofPile[pile] > 0) return this.#ofPile[pile];
    const { top, rest, length } = this.#nodes.piles;
    const fits = rest[pile] === EMPTY || fitsOn(top[pile], top[rest[pile]]);
    const cost = CARD_COST + HEIGHT_COST * length[rest[pile]] + (fits ? 0 : BREAK_COST);
    return (this.#ofPile[pile] = this.#pileCost(rest[pile]) + cost);
  }

  /** @param {number} node */
  #crowdOf(node) {
    const nodes = this.#nodes;
    let kind = nodes.redealsLeft(node);
    for (let suit = 0; suit < SUITS.length; suit++) {
      const tops = nodes.aceTop(node, suit) * 16 + nodes.kingTop(node, suit);
      kind = Math.imul(kind ^ ((haveMet(nodes, node, suit) ? 0 : tops) << 4), 0x9e3779b1);
    }
    return kind >>> (32 - CROWD_BITS);
  }
}
