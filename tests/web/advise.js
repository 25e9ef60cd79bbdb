// Puts one question to the adviser about each game of a JSON list on standard input.
//
//   node advise.js prospect|lastChance|lastWin [quick]

import { readFileSync } from "node:fs";
import { Adviser } from "../../pipeline/_web/site/crescent/crescent.js";

const [question, quick] = process.argv.slice(2);
const kind = /** @type {keyof Adviser} */ (question);
const adviser = new Adviser();
for (const game of JSON.parse(readFileSync(0, "utf8"))) {
  console.log(
    JSON.stringify(await adviser[kind](game, { quick: Boolean(quick), solution: game.solution })),
  );
}
