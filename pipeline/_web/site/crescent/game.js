// One game: the moves that stand, and the position after each.

import { isFoundation, PILES } from "./cards.js";
import { IllegalMoveError, InputError, quoted } from "./errors.js";
import { nextHint, prepareHint } from "./hint.js";
import { parseBoard, parseMove, parseMoves, REDEAL } from "./notation.js";
import * as rules from "./rules.js";

/** @import { GameRecord, Move, Place, Position } from "./crescent.js" */

export class Game {
  /** @type {Move[]} */
  #moves = [];
  /** @type {Position[]} The position before each move, then the present one. */
  #positions;

  /** @param {GameRecord} record */
  constructor({ board, redeals = rules.DEFAULT_REDEALS, moves = "" }) {
    if (!rules.isRedealLimit(redeals)) {
      throw new InputError(
        `redeals must be a whole number from 0 to ${rules.MAX_REDEALS}, not ${quoted(redeals)}`,
      );
    }
    this.#positions = [rules.startingPosition(parseBoard(board), redeals)];
    for (const move of parseMoves(moves)) this.play(move);
  }

  get position() {
    return this.#positions[this.#moves.length];
  }

  get moves() {
    return [...this.#moves];
  }

  get won() {
    return this.position.cardsLeft === 0;
  }

  legalMoves() {
    return rules.legalMoves(this.position);
  }

  /** @param {Place} place */
  cardsAt(place) {
    if (!isFoundation(place) && !PILES.includes(place)) {
      throw new InputError(`${quoted(place)} is not a place: write "1" to "16", or "AC" to "KS"`);
    }
    return rules.cardsAt(this.position, place);
  }

  /** @param {Move} move */
  describe(move) {
    const legal = this.#checked(move);
    return legal === REDEAL ? null : rules.cardMove(this.position, legal);
  }

  /** @param {Move} move */
  play(move) {
    const legal = this.#checked(move);
    this.#positions.push(rules.positionAfter(this.position, legal));
    this.#moves.push(legal);
  }

  undo() {
    const move = this.#moves.pop() ?? null;
    if (move) this.#positions.pop();
    return move;
  }

  hint() {
    return nextHint(this.#positions, this.#moves);
  }

  prepareHint() {
    return prepareHint(this.#positions, this.#moves);
  }

  toJSON() {
    const [start] = this.#positions;
    return {
      board: start.piles.map((pile) => pile.join("")).join("/"),
      redeals: start.redealsLeft,
      moves: this.#moves.join(" "),
    };
  }

  /** @param {Move} text */
  #checked(text) {
    const move = parseMove(text);
    const objection = rules.objection(this.position, move);
    if (objection) {
      const number = this.#moves.length + 1;
      throw new IllegalMoveError(`move ${number}, ${move}, is illegal: ${objection}`);
    }
    return move;
  }
}
