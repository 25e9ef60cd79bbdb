// The nodes of a search, in flat arrays. A node is drafted in the first free row, and stays only if
// no other has the same piles and redeals left. A hash finds the rows; it never stands in for them.

import { PILES } from "../cards.js";
import { MOST_PILES, Piles } from "./piles.js";

export const PILE_COUNT = PILES.length;

// A row holds the piles, then the redeals left.
const REDEALS_LEFT = PILE_COUNT;
const ROW = PILE_COUNT + 1;

export class Nodes {
  count = 0;
  #rows;
  #hash;
  /** Open addressing; each entry is a node's number plus one. */
  #buckets;

  /**
   * @param {number} capacity
   * @param {number} pileCapacity
   */
  constructor(capacity, pileCapacity = MOST_PILES) {
    this.piles = new Piles(pileCapacity);
    this.#rows = new Uint16Array(capacity * ROW);
    /** A byte for each suit: the rank on its ace foundation, then that on its king foundation. */
    this.tops = new Int32Array(capacity);
    this.#hash = new Int32Array(capacity);
    this.#buckets = new Int32Array(2 ** Math.ceil(Math.log2(2 * capacity)));
    /** A root is its own parent. */
    this.parent = new Int32Array(capacity);
    /** The step from the parent. */
    this.from = new Uint8Array(capacity);
    this.to = new Uint8Array(capacity);
    /** How many are left in the piles. */
    this.cards = new Uint8Array(capacity);
  }

  clear() {
    this.count = 0;
    this.#buckets.fill(0);
    this.piles.clear();
  }

  /**
   * @param {number} node
   * @param {number} index
   */
  pile(node, index) {
    return this.#rows[node * ROW + index];
  }

  /** @param {number} node */
  redealsLeft(node) {
    return this.#rows[node * ROW + REDEALS_LEFT];
  }

  /**
   * @param {number} node
   * @param {number} suit
   */
  aceTop(node, suit) {
    return (this.tops[node] >> (8 * suit + 4)) & 15;
  }

  /**
   * @param {number} node
   * @param {number} suit
   */
  kingTop(node, suit) {
    return (this.tops[node] >> (8 * suit)) & 15;
  }

  /** @param {number} cards */
  draftRoot(cards) {
    const root = this.count;
    this.#rows.fill(0, root * ROW, (root + 1) * ROW);
    this.#hash[root] = 0;
    this.parent[root] = root;
    this.cards[root] = cards;
  }

  /**
   * Begin with a copy of the parent.
   * @param {number} parent
   * @param {number} from
   * @param {number} to
   */
  draftChild(parent, from, to) {
    const child = this.count;
    const rows = this.#rows;
    for (let at = 0; at < ROW; at++) rows[child * ROW + at] = rows[parent * ROW + at];
    this.tops[child] = this.tops[parent];
    this.#hash[child] = this.#hash[parent];
    this.parent[child] = parent;
    this.from[child] = from;
    this.to[child] = to;
    this.cards[child] = this.cards[parent];
  }

  /**
   * @param {number} index
   * @param {number} pile
   */
  draftPile(index, pile) {
    const at = this.count * ROW + index;
    this.#hash[this.count] ^= mix(index, this.#rows[at]) ^ mix(index, pile);
    this.#rows[at] = pile;
  }

  /** @param {number} redeals */
  draftRedealsLeft(redeals) {
    this.draftPile(REDEALS_LEFT, redeals);
  }

  /**
   * @param {number} index As in `FOUNDATIONS`.
   * @param {number} rank
   */
  draftFoundation(index, rank) {
    const shift = 4 * (index ^ 1);
    this.tops[this.count] = (this.tops[this.count] & ~(15 << shift)) | (rank << shift);
  }

  /** Make the draft a node, unless some node is the same. */
  keepDraft() {
    const buckets = this.#buckets;
    const last = buckets.length - 1;
    let bucket = this.#hash[this.count] & last;
    for (; buckets[bucket] !== 0; bucket = (bucket + 1) & last) {
      if (this.#isSameAsDraft(buckets[bucket] - 1)) return;
    }
    buckets[bucket] = ++this.count;
  }

  /** @param {number} node */
  #isSameAsDraft(node) {
    if (this.#hash[node] !== this.#hash[this.count]) return false;
    for (let index = 0; index < ROW; index++) {
      if (this.pile(node, index) !== this.pile(this.count, index)) return false;
    }
    return true;
  }
}

/**
 * @param {number} index
 * @param {number} pile
 */
function mix(index, pile) {
  const spread = Math.imul(pile * ROW + index, 0x9e3779b1);
  const mixed = Math.imul(spread ^ (spread >>> 15), 0x85ebca6b);
  return mixed ^ (mixed >>> 13);
}
