// Every pile that a search meets, as a number. A pile is a card on a shorter pile, and equal piles
// get the same number, so a position is 16 numbers and is compared exactly.

import { ACE, KING, rankOf, suitOf, SUITS } from "../cards.js";

/** @import { Card } from "../crescent.js" */

export const EMPTY = 0;

// A card is its suit in the high bits and its rank in the low four.
const CODES = 64;

/** @param {Card} card */
export const codeOf = (card) => (SUITS.indexOf(suitOf(card)) << 4) | rankOf(card);

/** @param {number} code */
export const rankOfCode = (code) => code & 15;

/** @param {number} code */
export const suitOfCode = (code) => code >> 4;

/** @param {number} code */
export const neighbourAbove = (code) => (rankOfCode(code) === KING ? code - KING + ACE : code + 1);

/** @param {number} code */
export const neighbourBelow = (code) => (rankOfCode(code) === ACE ? code - ACE + KING : code - 1);

/** @type {(code: number, other: number) => boolean} */
export const fitsOn = (code, other) =>
  other === neighbourAbove(code) || other === neighbourBelow(code);

export const MOST_PILES = 1 << 16;

export class Piles {
  count = 1;
  /** At `pile * CODES + card`: the pile that this card makes of it, or 0 if not met yet. */
  #longer;

  /** @param {number} capacity Up to `MOST_PILES`. */
  constructor(capacity) {
    this.top = new Uint8Array(capacity);
    this.length = new Uint8Array(capacity);
    /** The pile without its top card. */
    this.rest = new Uint16Array(capacity);
    /** A byte for each suit, all ones if the pile holds it. */
    this.suits = new Int32Array(capacity);
    this.#longer = new Uint16Array(capacity * CODES);
  }

  clear() {
    this.#longer.fill(0, 0, this.count * CODES);
    this.count = 1;
  }

  /**
   * @param {number} pile
   * @param {number} card
   */
  withCard(pile, card) {
    const entry = pile * CODES + card;
    if (this.#longer[entry] === 0) {
      const made = this.count++;
      this.top[made] = card;
      this.length[made] = this.length[pile] + 1;
      this.rest[made] = pile;
      this.suits[made] = this.suits[pile] | (255 << (8 * suitOfCode(card)));
      this.#longer[entry] = made;
    }
    return this.#longer[entry];
  }

  /**
   * The pile with its bottom card on top.
   * @param {number} pile
   * @returns {number}
   */
  redealt(pile) {
    if (this.length[pile] < 2) return pile;
    const rest = this.redealt(this.rest[pile]);
    return this.withCard(this.withCard(this.rest[rest], this.top[pile]), this.top[rest]);
  }
}
