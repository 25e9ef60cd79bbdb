// Run by test_adviser.py. Node has no `Worker`, so here the adviser searches on the caller's thread.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { Adviser, Game } from "../../pipeline/_web/site/crescent/crescent.js";
import {
  lastChance,
  lastWin,
  prospect,
} from "../../pipeline/_web/site/crescent/advice/questions.js";
import { finishingMoves } from "../../pipeline/_web/site/crescent/search/finish.js";
import { Nodes } from "../../pipeline/_web/site/crescent/search/nodes.js";
import { addRoot } from "../../pipeline/_web/site/crescent/search/steps.js";

/** @import { GameRecord } from "../../pipeline/_web/site/crescent/crescent.js" */

/** @type {Record<"easy" | "blocked" | "open", GameRecord>} */
const { easy, blocked, open } = JSON.parse(readFileSync(0, "utf8"));

/** @type {<T>(work: Generator<void, T>) => T} */
function finish(work) {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

test("where hints win, no budget is too small", () => {
  const { verdict, solution } = finish(prospect({ record: easy, budget: 1 }));
  assert.equal(verdict, "winnable");
  assert.ok(new Game({ ...easy, moves: String(solution) }).won);
});

test("the deal's solution is a win for as long as it was followed, unless it is wrong", () => {
  const moves = String(finish(prospect({ record: easy, budget: 1 })).solution).split(" ");
  const record = { ...easy, moves: `${moves.slice(0, 9).join(" ")} R R R R` };
  const found = finish(lastWin({ record, budget: 1, solution: moves.join(" ") }));
  assert.deepEqual(found, { verdict: "winnable", solution: moves.slice(9).join(" "), moves: 9 });
  assert.equal(finish(lastWin({ record: blocked, budget: 1000, solution: "R" })).moves, null);
});

test("a game is finished only by moves to the foundations, and only when they win", () => {
  const game = new Game(easy);
  let finishes = 0;
  for (let move; (move = game.hint()); game.play(move)) {
    const last = finishingMoves(game.position).join(" ");
    if (!last) continue;
    finishes++;
    assert.doesNotMatch(last, /R|>\d/);
    assert.ok(new Game({ ...easy, moves: `${game.moves.join(" ")} ${last}` }).won);
  }
  assert.ok(finishes > 0 && finishes < game.moves.length);
});

test("a budget that runs out proves nothing", () => {
  for (const budget of [1, 2, 50, 3000]) {
    assert.deepEqual(finish(prospect({ record: open, budget })), {
      verdict: "unknown",
      solution: null,
    });
    assert.equal(finish(lastChance({ record: open, budget })).moves, 0);
  }
});

test("positions that share a bucket are told apart, even by the redeals left alone", () => {
  const { position } = new Game(easy);
  // Two nodes have four buckets, so some of these pairs must share one.
  for (let first = 0; first < 5; first++) {
    for (let second = 0; second < 5; second++) {
      const nodes = new Nodes(2, 100);
      for (const redealsLeft of [first, second]) addRoot(nodes, { ...position, redealsLeft });
      assert.equal(nodes.count, first === second ? 1 : 2);
    }
  }
});

test("a won game needs no more moves", async () => {
  const adviser = new Adviser();
  const moves = String((await adviser.prospect(easy)).solution);
  assert.deepEqual(await adviser.prospect({ ...easy, moves }), {
    verdict: "winnable",
    solution: "",
  });
});

test("a deal that was lost from the start has no last chance", async () => {
  const game = new Game(blocked);
  game.play(game.legalMoves()[0]);
  const found = await new Adviser().lastChance(game);
  assert.deepEqual(found, { verdict: "lost", solution: null, moves: null });
  assert.equal(game.moves.length, 1);
});

test("a cancelled question makes way for the next", async () => {
  const [adviser, stop] = [new Adviser(), new AbortController()];
  const cancelled = adviser.prospect(open, { signal: stop.signal });
  const next = adviser.prospect(blocked);
  stop.abort();
  await assert.rejects(cancelled, { name: "AbortError" });
  assert.equal((await next).verdict, "lost");
  await assert.rejects(adviser.prospect(open, { signal: stop.signal }), { name: "AbortError" });
});

test("a wrong record is refused as a game would refuse it", async () => {
  await assert.rejects(new Adviser().prospect({ board: "AS" }), { name: "BoardError" });
});

test("a hint prepared search by search is the same hint", () => {
  const game = new Game(easy);
  for (let turn = 0; turn < 12; turn++) game.play(game.legalMoves().at(-2) ?? "R");
  const reloaded = new Game(game.toJSON());
  let pauses = 0;
  while (!reloaded.prepareHint()) pauses++;
  assert.ok(pauses > 1);
  assert.equal(reloaded.hint(), game.hint());
});
