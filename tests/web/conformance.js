// Holds the module to the vectors that `crescent vectors` writes.

import assert from "node:assert/strict";
import { Game, IllegalMoveError } from "../../pipeline/_web/site/crescent/crescent.js";

/**
 * @typedef {object} PositionVector
 * @property {string} board
 * @property {number} redeals
 * @property {string} moves
 * @property {string} piles
 * @property {Record<string, number>} foundations
 * @property {number} redeals_left
 * @property {boolean} won
 * @property {string[]} legal
 * @property {string[]} illegal
 */

/**
 * @typedef {object} GameVector
 * @property {string} kind
 * @property {string} board
 * @property {number} redeals
 * @property {string[]} actions
 * @property {(string | null)[]} hints
 */

/** @param {PositionVector} vector */
export function checkPosition(vector) {
  const game = new Game(vector);
  for (const move of vector.illegal) assert.throws(() => game.play(move), IllegalMoveError);
  const { piles, foundations, redealsLeft } = game.position;
  assert.equal(piles.map((pile) => pile.join("")).join("/"), vector.piles);
  assert.deepEqual(foundations, vector.foundations);
  assert.equal(redealsLeft, vector.redeals_left);
  assert.equal(game.won, vector.won);
  assert.deepEqual(game.legalMoves().sort(), vector.legal.toSorted());
}

/**
 * Play a game's actions and compare every hint.
 * @param {GameVector} vector
 * @param {(game: Game) => string | null} ask
 */
export function checkGame({ kind, board, redeals, actions, hints }, ask) {
  const game = new Game({ board, redeals });
  for (const [step, due] of hints.entries()) {
    if (due !== null) {
      const given = ask(game) ?? "none";
      assert.equal(given, due, `${given}, not ${due}, at step ${step} of ${kind} ${board}`);
    }
    if (actions[step] === "undo") game.undo();
    else if (step < actions.length) game.play(actions[step]);
  }
}

/**
 * The game as a reloaded page has it: the moves, and nothing of the hint's plans.
 * @param {Game} game
 */
export const reloaded = (game) => new Game(JSON.parse(JSON.stringify(game)));
