// What the adviser can be asked. Each is a generator that yields often and returns the answer.

import { Game } from "../game.js";
import { Proof } from "./proof.js";

/** @import { GameRecord, LastChance, Prospect } from "../crescent.js" */

/**
 * @param {GameRecord} record
 * @param {number} budget
 * @returns {Generator<void, Prospect>}
 */
export function* prospect(record, budget) {
  return yield* judge(new Game(record), new Proof(budget));
}

/**
 * Whatever follows a position also follows the one before it, so one proof serves the whole way
 * back, and costs no more than asking about the position where it ends.
 * @param {GameRecord} record
 * @param {number} budget
 * @returns {Generator<void, LastChance>}
 */
export function* lastChance(record, budget) {
  const [game, proof] = [new Game(record), new Proof(budget)];
  do {
    const found = yield* judge(game, proof);
    if (found.verdict !== "lost") return { ...found, moves: game.moves.length };
  } while (game.undo());
  return { verdict: "lost", solution: null, moves: null };
}

/**
 * @param {Game} game
 * @param {Proof} proof
 * @returns {Generator<void, Prospect>}
 */
function* judge(game, proof) {
  const found = yield* proof.judge(game.position);
  if (found.verdict === "lost") return found;
  // Where hints win, as from the start of every Easy deal, the answer must not be "unknown".
  const solution = found.solution ?? (yield* playHints(game));
  const record = game.toJSON();
  if (new Game({ ...record, moves: `${record.moves} ${solution}` }).won) {
    return { verdict: "winnable", solution };
  }
  if (found.solution !== null) throw new Error(`the search's line does not win: ${record.board}`);
  return found;
}

/**
 * @param {Game} start
 * @returns {Generator<void, string>}
 */
function* playHints(start) {
  const game = new Game(start.toJSON());
  for (;;) {
    do yield;
    while (!game.prepareHint());
    const move = game.hint();
    if (!move) return game.moves.slice(start.moves.length).join(" ");
    game.play(move);
  }
}
