// Cards, and the places where they lie.

/** @import { Card, Place } from "./crescent.js" */

export const RANKS = "A23456789TJQK";
export const SUITS = "CDHS";
export const ACE = 1;
export const KING = 13;
export const PILE_SIZE = 6;

/** @type {readonly Place[]} */
export const PILES = Array.from({ length: 16 }, (_, index) => String(index + 1));

/**
 * A foundation is named by its starting card, so `rankOf` and `suitOf` apply to it too.
 * @type {readonly Place[]}
 */
export const FOUNDATIONS = [...SUITS].flatMap((suit) => [`A${suit}`, `K${suit}`]);

/** @param {Card} card */
export const rankOf = (card) => RANKS.indexOf(card[0]) + 1;

/** @param {Card} card */
export const suitOf = (card) => card[1];

/** @type {(rank: number, suit: string) => Card} */
export const cardOf = (rank, suit) => RANKS[rank - 1] + suit;

/** @param {Place} place */
export const isFoundation = (place) => FOUNDATIONS.includes(place);

/**
 * By how much the rank changes from one card of a foundation to the next.
 * @param {Place} foundation
 */
export const stepOf = (foundation) => (rankOf(foundation) === ACE ? 1 : -1);

/**
 * Same suit and one rank apart, where ace and king count as one apart.
 * @param {Card} card
 * @param {Card} other
 */
export function areNeighbours(card, other) {
  const apart = Math.abs(rankOf(card) - rankOf(other));
  return suitOf(card) === suitOf(other) && (apart === 1 || apart === KING - ACE);
}
