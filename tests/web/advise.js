// Puts one question to the adviser about each game of a JSON list on standard input.
//
//   node advise.js prospect|lastChance [quick]

import { readFileSync } from "node:fs";
import { Adviser } from "../../pipeline/_web/site/crescent/crescent.js";

const [question, quick] = process.argv.slice(2);
const adviser = new Adviser();
const ask = question === "prospect" ? adviser.prospect : adviser.lastChance;
for (const game of JSON.parse(readFileSync(0, "utf8"))) {
  console.log(JSON.stringify(await ask.call(adviser, game, { quick: Boolean(quick) })));
}
