// Run by test_module.py, which has Python write the vectors.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import * as crescent from "../../pipeline/_web/site/crescent/crescent.js";
import { checkGame, checkPosition, reloaded } from "./conformance.js";

/** @import { GameVector } from "./conformance.js" */

const vectors = JSON.parse(readFileSync(String(process.env.CRESCENT_VECTORS), "utf8"));

test("the hint has Python's version", () => {
  assert.equal(crescent.HINT_VERSION, vectors.hint_version);
});

test("positions and their legal moves are Python's", () => {
  assert.ok(vectors.positions.length > 0);
  vectors.positions.forEach(checkPosition);
});

test("malformed boards and moves are refused as such", () => {
  const game = new crescent.Game({ board: vectors.positions[0].board });
  for (const move of vectors.malformed_moves) {
    assert.throws(() => game.play(move), crescent.MalformedMoveError);
  }
  for (const board of vectors.malformed_boards) {
    assert.throws(() => new crescent.Game({ board }), crescent.BoardError);
  }
});

for (const kind of ["hinted", "strayed", "undone", "cold"]) {
  /** @type {GameVector[]} */
  const games = vectors.games.filter((/** @type {GameVector} */ game) => game.kind === kind);

  test(`every hint of the ${kind} games is Python's`, () => {
    assert.ok(games.length > 0);
    for (const vector of games) checkGame(vector, (game) => game.hint());
  });

  test(`a reload changes no hint of the first ${kind} game`, () => {
    let asked = 0;
    checkGame(games[0], (game) => (asked++ % 5 ? game : reloaded(game)).hint());
  });
}

test("the comparison notices a wrong hint", () => {
  assert.throws(() => checkGame(vectors.games[0], () => "1>1"), assert.AssertionError);
});
