// The nodes of a search, in flat arrays that every search reuses. A node is drafted in the first
// free row, and stays only if its piles are new.

import { FOUNDATIONS, PILES } from "../cards.js";

const PILE_COUNT = PILES.length;
// A row holds the piles, then the top ranks of the foundations.
const ROW = PILE_COUNT + FOUNDATIONS.length;
const BUCKETS = 1 << 13;

export class Nodes {
  count = 0;
  #rows;
  #hash;
  /** Open addressing; each entry is a node's number plus one. */
  #buckets = new Uint16Array(BUCKETS);

  /** @param {number} capacity */
  constructor(capacity) {
    this.#rows = new Uint16Array(capacity * ROW);
    this.#hash = new Int32Array(capacity);
    this.parent = new Uint16Array(capacity);
    /** The step from the parent. */
    this.from = new Uint8Array(capacity);
    this.to = new Uint8Array(capacity);
    this.steps = new Uint8Array(capacity);
    this.cards = new Uint8Array(capacity);
    this.cost = new Int32Array(capacity);
  }

  /** Forget every node and draft an empty one. */
  clear() {
    this.count = this.#hash[0] = 0;
    this.#buckets.fill(0);
    this.#rows.fill(0, 0, ROW);
  }

  /**
   * @param {number} node
   * @param {number} index
   */
  pile(node, index) {
    return this.#rows[node * ROW + index];
  }

  /**
   * @param {number} node
   * @param {number} index As in `FOUNDATIONS`.
   */
  foundation(node, index) {
    return this.#rows[node * ROW + PILE_COUNT + index];
  }

  /** @param {number} parent */
  draftCopyOf(parent) {
    const rows = this.#rows;
    for (let at = 0; at < ROW; at++) rows[this.count * ROW + at] = rows[parent * ROW + at];
    this.#hash[this.count] = this.#hash[parent];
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

  /**
   * @param {number} index
   * @param {number} rank
   */
  draftFoundation(index, rank) {
    this.#rows[this.count * ROW + PILE_COUNT + index] = rank;
  }

  /** Make the draft a node, unless some node has the same piles. Returns whether it did. */
  keepDraft() {
    let bucket = this.#hash[this.count] & (BUCKETS - 1);
    for (; this.#buckets[bucket] !== 0; bucket = (bucket + 1) & (BUCKETS - 1)) {
      if (this.#hasPilesOfDraft(this.#buckets[bucket] - 1)) return false;
    }
    this.#buckets[bucket] = ++this.count;
    return true;
  }

  /** @param {number} node */
  #hasPilesOfDraft(node) {
    for (let index = 0; index < PILE_COUNT; index++) {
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
  const spread = Math.imul(pile * PILE_COUNT + index, 0x9e3779b1);
  return Math.imul(spread ^ (spread >>> 15), 0x85ebca6b) >>> 16;
}
