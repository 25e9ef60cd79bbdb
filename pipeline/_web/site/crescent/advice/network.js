// The solver's network, which docs/solver.md describes: the log-odds of a win, in 256ths. It decides
// how soon a win is found, and has no say in a verdict.

import { PILE_COUNT } from "../search/nodes.js";
import { EMPTY, fitsOn, rankOfCode, suitOfCode } from "../search/piles.js";
import * as weights from "./weights.js";

/** @import { Nodes } from "../search/nodes.js" */

/** @param {string} base64 */
function decoded(base64) {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}

const [ROLES, URGENCIES, TOPS_ROWS] = [weights.ROLES, weights.URGENCIES, weights.TOPS_ROWS].map(
  decoded,
);
const OUTPUTS = new Int16Array(decoded(weights.OUTPUTS).buffer);
const BIAS = new Int16Array(decoded(weights.BIAS).buffer);
// A row has 16 lanes. Two share a word, so that one addition serves both.
const WORDS = 8;
const LANES = new Int8Array(decoded(weights.ROWS).buffer);
const ROWS = new Int32Array(LANES.length / 2).map(
  (_, at) => LANES[2 * at] + (LANES[2 * at + 1] << 16),
);

/** Roughly how long a card of each urgency stays in the way of those beneath it. */
const STUBBORNNESS = [1, 1, 2, 3, 1, 2, 3, 4];
const { PLACE_ROWS, PAIR_ROWS, STAGE_ROWS } = weights;
const LAST_STAGE = 4;
/** The sums of a pile, or of a position: a row for each suit. */
const SUMS = 4 * WORDS;
const MEMO_BITS = 12;

/** @type {(tops: number, card: number) => number} */
const roleIndex = (tops, card) =>
  (((tops >> (8 * suitOfCode(card))) & 255) << 4) | rankOfCode(card);

/** @type {(lane: number) => number} */
const rectified = (lane) => lane & ~(lane >> 31);
/** @type {(word: number) => number} */
const low = (word) => rectified((word << 16) >> 16);
/** @type {(word: number) => number} */
const high = (word) => rectified((word + 0x8000) >> 16);

/** Nodes come sibling after sibling, so it corrects the last one's sums by the piles that differ. */
export class Network {
  #nodes;
  #sums = new Int32Array(SUMS);
  /** For each pile of the last node, and for each slot of the memo: two keys, and the sums. */
  #keys = new Int32Array(2 * PILE_COUNT);
  #parts = new Int32Array(SUMS * PILE_COUNT);
  #memoKeys = new Int32Array(2 << MEMO_BITS);
  #memo = new Int32Array(SUMS << MEMO_BITS);

  /** @param {Nodes} nodes */
  constructor(nodes) {
    this.#nodes = nodes;
  }

  /** @param {number} node */
  value(node) {
    const nodes = this.#nodes;
    const sums = this.#sums;
    const stage = Math.min(nodes.redealsLeft(node), LAST_STAGE);
    const tops = nodes.tops[node];
    const keys = this.#keys;
    const { suits } = nodes.piles;
    for (let index = 0; index < PILE_COUNT; index++) {
      const key = nodes.pile(node, index) | (stage << 16);
      const own = tops & suits[key & 0xffff];
      if (keys[2 * index] !== key || keys[2 * index + 1] !== own) this.#replace(index, key, own);
    }
    const first = stage * STAGE_ROWS;
    const clubs = (first + TOPS_ROWS[tops & 255]) * WORDS;
    const diamonds = (first + TOPS_ROWS[(tops >> 8) & 255]) * WORDS;
    const hearts = (first + TOPS_ROWS[(tops >> 16) & 255]) * WORDS;
    const spades = (first + TOPS_ROWS[tops >>> 24]) * WORDS;
    let value = 0;
    for (let word = 0; word < WORDS; word++) {
      const c = sums[word] + ROWS[clubs + word];
      const d = sums[WORDS + word] + ROWS[diamonds + word];
      const h = sums[2 * WORDS + word] + ROWS[hearts + word];
      const s = sums[3 * WORDS + word] + ROWS[spades + word];
      const total = (c + d + h + s) | 0;
      const output = 4 * WORDS * stage + 2 * word;
      value += Math.imul(low(c) + low(d) + low(h) + low(s), OUTPUTS[output]);
      value += Math.imul(high(c) + high(d) + high(h) + high(s), OUTPUTS[output + 1]);
      value += Math.imul(low(total), OUTPUTS[output + 2 * WORDS]);
      value += Math.imul(high(total), OUTPUTS[output + 2 * WORDS + 1]);
    }
    return (value >> 10) + BIAS[stage * 97 + nodes.cards[node]];
  }

  /**
   * @param {number} index
   * @param {number} key The pile and the stage.
   * @param {number} tops Of the pile's own suits.
   */
  #replace(index, key, tops) {
    this.#keys[2 * index] = key;
    this.#keys[2 * index + 1] = tops;
    const slot = Math.imul(Math.imul(tops, 0x85ebca6b) + key, 0x9e3779b1) >>> (32 - MEMO_BITS);
    if (this.#memoKeys[2 * slot] !== key || this.#memoKeys[2 * slot + 1] !== tops) {
      this.#memoKeys[2 * slot] = key;
      this.#memoKeys[2 * slot + 1] = tops;
      this.#sumUp(slot * SUMS, key & 0xffff, key >> 16, tops);
    }
    const sums = this.#sums;
    const parts = this.#parts;
    const memo = this.#memo;
    for (let at = 0, from = slot * SUMS, held = index * SUMS; at < SUMS; at++, from++, held++) {
      const change = (memo[from] - parts[held]) | 0;
      sums[at] += change;
      parts[held] += change;
    }
  }

  /** @type {(start: number, whole: number, stage: number, tops: number) => void} */
  #sumUp = (start, whole, stage, tops) => {
    const { top, rest, length } = this.#nodes.piles;
    const memo = this.#memo;
    const first = stage * STAGE_ROWS;
    for (let at = 0; at < SUMS; at++) memo[start + at] = 0;
    // Of the cards above: 1 and the breaks in their chain, and how stubborn the worst one is.
    let cover = 0;
    let blockage = 0;
    for (let pile = whole; pile !== EMPTY; pile = rest[pile]) {
      const card = top[pile];
      const under = top[rest[pile]];
      const height = length[pile] - 1;
      const isLinked = Number(fitsOn(card, under));
      const kinship = Number(height > 0 && suitOfCode(card) === suitOfCode(under)) + isLinked;
      const urgency = URGENCIES[roleIndex(tops, card)];
      const place = (ROLES[roleIndex(tops, card)] * 6 + Math.min(height, 5)) * 6 + cover;
      const pair = (urgency * 8 + URGENCIES[roleIndex(tops, under)]) * 3 + kinship;
      const placeRow = first + PLACE_ROWS + place;
      const pairRow = first + PAIR_ROWS + (pair * 3 + Math.min(height, 2)) * 5 + blockage;
      const sum = start + suitOfCode(card) * WORDS;
      for (let word = 0; word < WORDS; word++) {
        memo[sum + word] += ROWS[placeRow * WORDS + word] + ROWS[pairRow * WORDS + word];
      }
      cover = Math.min(Math.max(cover, 1) + 1 - isLinked, 5);
      blockage = Math.max(blockage, STUBBORNNESS[urgency]);
    }
  };
}
