// Run by test_module.py, which exports the pack.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import * as crescent from "../../pipeline/_web/site/crescent/crescent.js";

const { Game, InputError, readPack } = crescent;

/** @param {string} path */
const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");

const packText = readFileSync(String(process.env.CRESCENT_PACK), "utf8");
const deals = readPack(packText);
const [{ board }] = deals;

/** @type {(game: crescent.Game, depth: number) => number} */
function countLines(game, depth) {
  if (depth === 1) return game.legalMoves().length;
  return game.legalMoves().reduce((lines, move) => {
    game.play(move);
    const further = countLines(game, depth - 1);
    game.undo();
    return lines + further;
  }, 0);
}

test("the rules agree with an independent implementation", () => {
  const cases = read("../cases/positions.jsonl").trim().split("\n");
  for (const [index, line] of cases.entries()) {
    const expected = JSON.parse(line);
    const game = new Game(expected);
    assert.equal(game.won, expected.won);
    if (game.won) continue;
    assert.deepEqual(game.legalMoves().sort(), expected.legal.toSorted());
    if (index % 10 === 0) assert.equal(countLines(game, 3), expected.lines_of_3);
  }
});

test("exported solutions win, and hints win the easy deals and no hard one", () => {
  for (const level of ["easy", "hard"]) {
    const graded = deals.filter((deal) => deal.level === level);
    assert.ok(graded.length > 0);
    for (const deal of graded) {
      assert.ok(new Game({ ...deal, moves: deal.solution ?? "" }).won);
      const game = new Game(deal);
      for (let move; (move = game.hint());) game.play(move);
      assert.equal(game.won, level === "easy");
    }
  }
});

test("a pack reads the same parsed, or saved with a byte-order mark and CRLF", () => {
  assert.deepEqual(readPack(JSON.parse(packText)), deals);
  assert.deepEqual(readPack(`\uFEFF${packText.replaceAll("\n", "\r\n")}`), deals);
});

test("a deal keeps its number, date, name and collection", () => {
  const file = JSON.parse(packText);
  const labels = { number: 7, date: "2031-01-30", name: "<b>Первая</b>", collection: "expert" };
  const row = { ...file.deals[0], ...labels, pack: null, position: null };
  assert.deepEqual(readPack({ ...file, deals: [row] }), [
    { ...deals[0], ...labels, pack: null, position: null },
  ]);
  assert.deepEqual([deals[0].number, deals[0].collection], [1, null]);
});

test("packs for a site's own hint are read only by a caller who asks for them", () => {
  const file = { ...JSON.parse(packText), hint_version: 1000, hint_owner: "site" };
  assert.throws(() => readPack(file), { name: "PackError", message: /a site's own hint/ });
  assert.deepEqual(readPack(file, { anyHint: true }), deals);
});

test("a pack that cannot be used is refused with its cause", () => {
  const file = JSON.parse(packText);
  /** @param {object} change */
  const withSecondDeal = (change) => ({ ...file, deals: [deals[0], { ...deals[1], ...change }] });
  for (const [source, message] of /** @type {[unknown, RegExp][]} */ ([
    [packText.slice(0, 200), /not JSON/],
    [null, /not a file of deals/],
    [{ ...file, format_version: 2 }, /format version 2/],
    [{ ...file, format_version: "1" }, /not a file of deals/],
    [{ ...file, hint_version: 99 }, /hint version 99/],
    [{ ...file, deals: [null] }, /deal 1: id is "null"/],
    [withSecondDeal({ redeals: 10 }), /deal 2: redeals is "10"/],
    [withSecondDeal({ board: board.slice(2) }), /deal 2: pile 1 must have 6 cards/],
    [withSecondDeal({ solution: "1>X" }), /deal 2: "1>X" is not a move/],
  ])) {
    assert.throws(() => readPack(source), { name: "PackError", message });
  }
});

test("wrong arguments are input errors", () => {
  for (const redeals of [-1, 10, 1.5, NaN]) {
    assert.throws(() => new Game({ board, redeals }), InputError);
  }
  assert.throws(() => new Game({ board }).cardsAt("17"), InputError);
  assert.throws(() => new Game({ board, redeals: 1, moves: "R R" }), {
    name: "IllegalMoveError",
    message: "move 2, R, is illegal: no redeal is left",
  });
});

test("a caller cannot change a game except by playing", () => {
  const game = new Game({ board, moves: "r" });
  game.moves.pop();
  assert.throws(() => /** @type {string[]} */ (game.position.piles[0]).pop(), TypeError);
  assert.deepEqual([game.undo(), game.undo()], ["R", null]);
  assert.deepEqual(game.toJSON(), { board, redeals: 4, moves: "" });
});

test("the module exports exactly what it declares", () => {
  const declarations = read("../../pipeline/_web/site/crescent/crescent.d.ts");
  const declared = declarations.match(/(?<=^export (class|const|function) )\w+/gm);
  assert.deepEqual(Object.keys(crescent), declared?.sort());
});
