// The win screen.

import { SUITS } from "../crescent/cards.js";
import { REDEAL } from "../crescent/notation.js";
import { openDialog } from "./dialogs.js";
import { byId, icon } from "./dom.js";
import { texts } from "./language.js";
import { progressIn } from "./progress.js";

/** @import { Game } from "../crescent/crescent.js" */
/** @import { Choice } from "./choosing.js" */

const SPARKS = 16;

const sparks = Array.from({ length: SPARKS }, (_, index) => {
  const spark = icon(SUITS[index % SUITS.length], "spark");
  spark.style.setProperty("--turn", String(index / SPARKS));
  return spark;
});
byId("win-sky").append(icon("moon", "moon"), ...sparks);

/**
 * @param {Game} game
 * @param {Choice} choice
 */
export function showWin({ moves }, { listed }) {
  const redeals = moves.filter((move) => move === REDEAL).length;
  const facts = [texts().winFacts(moves.length - redeals, redeals)];
  if (listed) facts.push(texts().winsInLevel(progressIn(listed.pack).won.size));
  byId("win-facts").textContent = facts.join("\n");
  openDialog("win");
}
