// The rules of Crescent, on frozen positions. Moves given here are already well formed.

import {
  areNeighbours,
  cardOf,
  FOUNDATIONS,
  isFoundation,
  rankOf,
  stepOf,
  suitOf,
} from "./cards.js";
import { EVERY_MOVE, REDEAL } from "./notation.js";

/** @import { Card, CardMove, Move, Place, Position } from "./crescent.js" */

export const DEFAULT_REDEALS = 4;
export const MAX_REDEALS = 9;

/**
 * @param {unknown} redeals
 * @returns {redeals is number}
 */
export function isRedealLimit(redeals) {
  return Number.isInteger(redeals) && Number(redeals) >= 0 && Number(redeals) <= MAX_REDEALS;
}

/**
 * @param {Card[][]} piles
 * @param {number} redeals
 */
export function startingPosition(piles, redeals) {
  const foundations = Object.fromEntries(FOUNDATIONS.map((place) => [place, rankOf(place)]));
  return frozenPosition(piles, foundations, redeals);
}

/**
 * @param {Position} position
 * @param {Place} place
 * @returns {readonly Card[]}
 */
export function cardsAt(position, place) {
  if (!isFoundation(place)) return position.piles[pileIndex(place)];
  const start = rankOf(place);
  const length = Math.abs(position.foundations[place] - start) + 1;
  return Array.from({ length }, (_, depth) => cardOf(start + depth * stepOf(place), suitOf(place)));
}

/** @type {WeakMap<Position, Move[]>} A frontend asks about one position many times. */
const knownMoves = new WeakMap();

/** @param {Position} position */
export function legalMoves(position) {
  const moves =
    knownMoves.get(position) ?? EVERY_MOVE.filter((move) => objection(position, move) === null);
  knownMoves.set(position, moves);
  return [...moves];
}

/**
 * The card and the two places of a move that is not the redeal; null if it has no card to move.
 * @param {Position} position
 * @param {Move} move
 * @returns {CardMove | null}
 */
export function cardMove(position, move) {
  const [from, target] = move.split(">");
  const card = cardsAt(position, from).at(-1);
  if (!card) return null;
  return { card, from, to: target === "A" || target === "K" ? target + suitOf(card) : target };
}

/**
 * Why the move is illegal here, or null if it is legal.
 * @param {Position} position
 * @param {Move} move
 */
export function objection(position, move) {
  if (move === REDEAL) return position.redealsLeft > 0 ? null : "no redeal is left";
  const moved = cardMove(position, move);
  if (!moved) return "that pile is empty";
  const { card, from, to } = moved;
  const top = cardsAt(position, to).at(-1);
  if (!top) return "nothing goes on an empty pile";
  if (!isFoundation(to)) {
    return areNeighbours(card, top) ? null : `${card} does not go on ${top}`;
  }
  // For a transfer, to follow the other foundation's top card is to meet it.
  if (rankOf(card) !== rankOf(top) + stepOf(to)) return `${card} does not follow ${top}`;
  return card === from ? "the starting ace and king never move" : null;
}

/**
 * The position after a legal move.
 * @param {Position} position
 * @param {Move} move
 */
export function positionAfter(position, move) {
  const moved = move === REDEAL ? null : cardMove(position, move);
  if (!moved) {
    const turned = position.piles.map((pile) => [...pile.slice(1), ...pile.slice(0, 1)]);
    return frozenPosition(turned, position.foundations, position.redealsLeft - 1);
  }
  const { card, from, to } = moved;
  const piles = [...position.piles];
  const foundations = { ...position.foundations };
  if (isFoundation(from)) foundations[from] -= stepOf(from);
  else piles[pileIndex(from)] = cardsAt(position, from).slice(0, -1);
  if (isFoundation(to)) foundations[to] = rankOf(card);
  else piles[pileIndex(to)] = [...cardsAt(position, to), card];
  return frozenPosition(piles, foundations, position.redealsLeft);
}

/** @param {Place} pile */
const pileIndex = (pile) => Number(pile) - 1;

/**
 * @param {Position["piles"]} piles
 * @param {Position["foundations"]} foundations
 * @param {number} redealsLeft
 * @returns {Position}
 */
function frozenPosition(piles, foundations, redealsLeft) {
  return Object.freeze({
    piles: Object.freeze(piles.map((pile) => Object.freeze(pile))),
    foundations: Object.freeze(foundations),
    redealsLeft,
    cardsLeft: piles.reduce((count, pile) => count + pile.length, 0),
  });
}
