// Compares every hint of a vectors file with the JavaScript module's, and times the hints.
//
//   crescent vectors --out out/vectors.json --deals 1000 --seed 6
//   node benchmarks/javascript_hint.js out/vectors.json

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { cpus } from "node:os";
import { Game } from "../pipeline/_web/site/crescent/crescent.js";
import { checkGame, checkPosition } from "../tests/web/conformance.js";

/** @import { GameVector } from "../tests/web/conformance.js" */

const RELOADS = 50;
// The most that a cold hint can have to repeat: a search before each of these moves, and one after.
const WORST_ROUND = 99;

/**
 * @param {string} label
 * @param {number[]} times
 */
function report(label, times) {
  const sorted = times.toSorted((a, b) => a - b);
  const [median, p99, most] = [0.5, 0.99, 1].map((share) =>
    sorted[Math.ceil(share * sorted.length) - 1].toFixed(2),
  );
  console.log(`${label}: ${times.length}; median ${median}, p99 ${p99}, most ${most} ms`);
}

/** @param {GameVector[]} games */
function compareHints(games) {
  /** @type {number[]} */
  const every = [];
  /** @type {number[]} */
  const offTheLine = [];
  for (const vector of games) {
    let expected = "";
    checkGame(vector, (game) => {
      const start = performance.now();
      const hint = game.hint();
      const time = performance.now() - start;
      const { moves } = game.toJSON();
      every.push(time);
      if (moves !== expected) offTheLine.push(time);
      expected = `${moves} ${hint}`.trim();
      return hint;
    });
  }
  console.log(`${games.length} games: every hint is Python's`);
  report("all hints", every);
  report("hints after leaving the line or undoing", offTheLine);
}

/**
 * A first round of aimless moves between piles, which keeps the table full and every search long.
 * With three redeals the hint searches further than with four.
 * @param {string} board
 */
function aimlessGame(board) {
  const game = new Game({ board, redeals: 3 });
  for (let turn = 0; turn < WORST_ROUND; turn++) {
    const moves = game.legalMoves().filter((move) => /^\d+>\d+$/.test(move));
    if (moves.length > 0) game.play(moves[(turn * 7) % moves.length]);
  }
  return game;
}

/**
 * Restore a game and ask for a hint in a new process, where nothing is compiled or remembered.
 * @param {Game} game
 */
function timeAfterReload(game) {
  const options = { input: JSON.stringify(game) };
  return Number(execFileSync(process.execPath, [process.argv[1], "--reloaded"], options));
}

/** @param {string} path */
function main(path) {
  /** @type {{ positions: any[], games: GameVector[] }} */
  const { positions, games } = JSON.parse(readFileSync(path, "utf8"));
  console.log(`Node ${process.version} on ${cpus()[0].model}`);
  positions.forEach(checkPosition);
  console.log(`${positions.length} positions: every one is Python's`);
  compareHints(games);

  const cold = games.filter(({ kind }) => kind === "cold").slice(0, RELOADS);
  const unaided = cold.map(({ board, redeals, actions, hints }) => {
    const moves = actions.filter((_, step) => hints[step] === null).join(" ");
    return new Game({ board, redeals, moves });
  });
  report("reloads late in an unaided game", unaided.map(timeAfterReload));
  const aimless = cold.map(({ board }) => aimlessGame(board));
  report(`reloads after ${WORST_ROUND} aimless moves in one round`, aimless.map(timeAfterReload));
}

const [argument] = process.argv.slice(2);
if (argument === "--reloaded") {
  const saved = readFileSync(0, "utf8");
  const start = performance.now();
  new Game(JSON.parse(saved)).hint();
  console.log(performance.now() - start);
} else if (argument) {
  main(argument);
} else {
  console.error("usage: node benchmarks/javascript_hint.js VECTORS.json");
  process.exitCode = 2;
}
