// What the adviser can be asked. Each question is a generator that yields often and returns the
// answer, so that its thread can draw, or hear of a cancellation.

import { Game } from "../game.js";
import { parseMoves } from "../notation.js";
import { objection } from "../rules.js";
import { Search, UNKNOWN } from "./search.js";

/** @import { GameRecord, LastChance, Prospect } from "../crescent.js" */

/** @typedef {{ record: GameRecord, budget: number, solution?: string | null }} Asked */
/** @typedef {Asked & { kind: "prospect" | "lastChance" | "lastWin" }} Question */
/** @typedef {{ id: number, question?: Question }} Request Without a question, it cancels. */
/** @typedef {{ id: number, answer?: object, error?: unknown }} Reply */

const SLICE_MS = 12;

// A fresh start with other tactics often wins at once where one long hunt would stay stuck.
const TACTICS = [
  { step: 10, card: 20, heap: 25, plateau: 100, noise: 50 },
  { step: 99, card: 156, heap: 131, plateau: 39, noise: 0 },
  { step: 0, card: 20, heap: 25, plateau: 50, noise: 20 },
  { step: 10, card: 40, heap: 50, plateau: 200, noise: 150 },
  { step: 0, card: 20, heap: 25, plateau: 15, noise: 100 },
];

// As shares of a question's budget. A hunt's node takes several times as long as a proof's.
const HUNT_ROOM = 0.015;
const LAST_WIN_ROOM = 0.42;
/** A quick bisection makes fewer hunts, not smaller ones, which would not reach the last round. */
const BISECTING_BUDGET = 1_000_000;
/** After the first bisection of a game, the latest win is looked for within so many moves. */
const REACH = 32;
/** Two bisections in three stop at this gap, for a lucky hunt far ahead gains more. */
const ROUGH_GAP = 8;

/**
 * @param {Asked} asked
 * @returns {Generator<void, Prospect>}
 */
export function* prospect({ record, budget }) {
  const game = new Game(record);
  // Proofs are rare before the last round.
  return yield* judge(game, new Search(budget >> game.position.redealsLeft), budget);
}

/**
 * Whatever follows a position also follows the one before it, so one proof serves the whole way
 * back, and costs no more than asking about the position where it ends.
 * @param {Asked} asked
 * @returns {Generator<void, LastChance>}
 */
export function* lastChance({ record, budget }) {
  const [game, proof] = [new Game(record), new Search(budget)];
  while ((yield* proof.judge(game.position)).verdict === "lost") {
    if (!game.undo()) return { verdict: "lost", solution: null, moves: null };
  }
  return { ...(yield* judge(game, proof, budget)), moves: game.moves.length };
}

/**
 * A win from one position is a win from all before it, so the game is bisected. A hunt that fails
 * proves nothing, so it is bisected again and again, with other tactics and more room.
 * @param {Asked} asked
 * @returns {Generator<void, LastChance>}
 */
export function* lastWin({ record, budget, solution }) {
  const played = new Game(record).moves;
  const after = (/** @type {number} */ count) =>
    new Game({ ...record, moves: played.slice(0, count).join(" ") });
  let [last, line] = [-1, parseMoves(solution ?? "")];
  /** @type {(count: number, moves: string) => void} As far as the player followed it, it stands. */
  const keep = (count, moves) => {
    [last, line] = [count, parseMoves(moves)];
    for (; line.length && line[0] === played[last]; last++) line.shift();
  };
  if (solution && wins(after(0), solution)) keep(0, solution);

  let [left, hopeless] = [budget * LAST_WIN_ROOM, played.length + 1];
  for (let pass = 0; left > 0 && last + 1 < hopeless; pass++) {
    let beyond = Math.min(hopeless, pass ? last + REACH : Infinity);
    const gap = pass % 3 ? ROUGH_GAP : 1;
    do {
      const count = (last + beyond + 1) >> 1;
      const hunt = newHunt(BISECTING_BUDGET * (0.5 + pass / 10), pass);
      const found = yield* hunt.judge(after(count).position);
      left -= Math.max(hunt.nodes.count, budget / 500);
      if (found.solution !== null) keep(count, found.solution);
      else if (hunt.isFull) beyond = count;
      else beyond = hopeless = count;
    } while (beyond > last + gap);
  }
  if (last >= 0) return { ...winnable(after(last), line.join(" ")), moves: last };
  const start = yield* prospect({ record: after(0).toJSON(), budget });
  return { ...start, moves: start.verdict === "winnable" ? 0 : null };
}

/** @type {(budget: number, turn: number) => Search} */
const newHunt = (budget, turn) =>
  new Search(Math.ceil(budget * HUNT_ROOM), TACTICS[turn % TACTICS.length]);

/**
 * @param {Game} game
 * @param {Search} proof
 * @param {number} budget
 * @returns {Generator<void, Prospect>}
 */
function* judge(game, proof, budget) {
  const hunts = (/** @type {number[]} */ ...turns) => turns.map((turn) => newHunt(budget, turn));
  for (const search of [...hunts(0), proof, ...hunts(1, 2)]) {
    const { verdict, solution } = yield* search.judge(game.position);
    if (solution !== null) return winnable(game, solution);
    if (verdict === "lost") return { verdict, solution };
  }
  // Where hints win, as from the start of every Easy deal, the answer must not be "unknown".
  const hinted = new Game(game.toJSON());
  for (;;) {
    do yield;
    while (!hinted.prepareHint());
    const move = hinted.hint();
    if (!move) break;
    hinted.play(move);
  }
  return hinted.won ? winnable(game, hinted.moves.slice(game.moves.length).join(" ")) : UNKNOWN;
}

/**
 * @param {Game} game
 * @param {string} solution
 */
function wins(game, solution) {
  const trial = new Game(game.toJSON());
  for (const move of parseMoves(solution)) {
    if (objection(trial.position, move)) return false;
    trial.play(move);
  }
  return trial.won;
}

/** @type {(game: Game, solution: string) => Prospect} */
function winnable(game, solution) {
  if (wins(game, solution)) return { verdict: "winnable", solution };
  throw new Error(`the search's line does not win: ${game.toJSON().board}`);
}

/**
 * Answers the questions that it receives, the oldest first.
 * @param {(reply: Reply) => void} reply
 * @returns {(request: Request) => void}
 */
export function answering(reply) {
  /** @type {Map<number, Generator<void, object>>} */
  const open = new Map();
  let isScheduled = false;

  function schedule() {
    if (isScheduled || !open.size) return;
    isScheduled = true;
    setTimeout(() => {
      isScheduled = false;
      // Browsers hold back a timer for some milliseconds, which may as well pass while it works.
      schedule();
      workUntil(performance.now() + SLICE_MS);
    });
  }

  /** @param {number} end */
  function workUntil(end) {
    for (const [id, work] of open) {
      try {
        let step = work.next();
        while (!step.done && performance.now() < end) step = work.next();
        if (!step.done) return;
        reply({ id, answer: step.value });
      } catch (error) {
        reply({ id, error });
      }
      open.delete(id);
    }
  }

  return ({ id, question }) => {
    if (question) open.set(id, { prospect, lastChance, lastWin }[question.kind](question));
    else open.delete(id);
    schedule();
  };
}
