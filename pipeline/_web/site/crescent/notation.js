// Boards and moves as text, in the strict notation of the exports.

import { isFoundation, PILE_SIZE, PILES, RANKS, SUITS } from "./cards.js";
import { BoardError, MalformedMoveError, quoted } from "./errors.js";

/** @import { Card, Move } from "./crescent.js" */

export const REDEAL = "R";

/** Every well-formed move, in the order in which legal moves are listed. */
export const EVERY_MOVE = [
  ...PILES.flatMap((pile) => ["A", "K", ...PILES].map((target) => `${pile}>${target}`)),
  ...[...SUITS].flatMap((suit) => [`A${suit}>K`, `K${suit}>A`]),
  REDEAL,
];

const WELL_FORMED = new Set(EVERY_MOVE);
const CARDS = [...SUITS].flatMap((suit) => [...RANKS].map((rank) => rank + suit));

/**
 * @param {unknown} text
 * @returns {Move}
 */
export function parseMove(text) {
  const move = typeof text === "string" ? text.toUpperCase() : "";
  if (!WELL_FORMED.has(move)) {
    throw new MalformedMoveError(
      `${quoted(text)} is not a move: write 3>12, 3>A, 3>K, AS>K, KS>A or R, with piles from 1 to 16`,
    );
  }
  return move;
}

/**
 * @param {unknown} text
 * @returns {Move[]}
 */
export function parseMoves(text) {
  if (typeof text !== "string") {
    throw new MalformedMoveError("moves are one text, separated by spaces");
  }
  return (text.match(/\S+/g) ?? []).map(parseMove);
}

/**
 * @param {unknown} text
 * @returns {Card[][]}
 */
export function parseBoard(text) {
  if (typeof text !== "string") throw new BoardError("a board is a text");
  const texts = text.trim().split("/");
  if (texts.length !== PILES.length) {
    throw new BoardError(`a board has 16 piles joined by '/', this one has ${texts.length}`);
  }
  const piles = texts.map((pile, index) => parsePile(pile, index + 1));
  checkCopies(piles.flat());
  return piles;
}

/**
 * @param {string} text
 * @param {number} number
 */
function parsePile(text, number) {
  const cards = text.match(/..?/gs) ?? [];
  const stranger = cards.find((card) => !CARDS.includes(card));
  if (stranger) throw new BoardError(`pile ${number}: ${quoted(stranger)} is not a card`);
  if (cards.length !== PILE_SIZE) {
    throw new BoardError(`pile ${number} must have ${PILE_SIZE} cards, not ${cards.length}`);
  }
  return cards;
}

/** @param {Card[]} dealt */
function checkCopies(dealt) {
  const unused = new Map(CARDS.map((card) => [card, isFoundation(card) ? 1 : 2]));
  for (const card of dealt) {
    const copies = unused.get(card);
    if (!copies) {
      throw new BoardError(
        `${card} appears too often (the piles hold each ace and king once, other cards twice)`,
      );
    }
    unused.set(card, copies - 1);
  }
}
