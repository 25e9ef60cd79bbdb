// The win screen.

import { SUITS } from "../../crescent/cards.js";
import { byId, figure, find, icon } from "../page/dom.js";
import { texts } from "../page/language.js";
import { progressIn } from "../storage/progress.js";
import { streaks } from "../storage/streak.js";
import { openDialog } from "./dialogs.js";

/** @import { SavedGame } from "../saved-game.js" */

const SPARKS = 16;

const sparks = Array.from({ length: SPARKS }, (_, index) => {
  const spark = icon(SUITS[index % SUITS.length], "spark");
  spark.style.setProperty("--turn", String(index / SPARKS));
  return spark;
});
byId("win-sky").append(icon("moon", "moon"), ...sparks);

/** @param {SavedGame} saved */
export function showWin(saved) {
  const { labels, par } = texts();
  const { game, save, choice } = saved;
  // Par counts a redeal as a move, as every solution does.
  const [moves, parMoves] = [game.moves.length, choice.deal?.solution_moves];
  const parRedeals = choice.deal?.redeals_used ?? null;
  byId("win-figures").replaceChildren(
    figure("moves", labels.moves, moves, parMoves ? par(parMoves) : ""),
    figure(
      "redeals",
      labels.redeals,
      saved.redealsUsed,
      parRedeals === null ? "" : par(parRedeals),
    ),
    figure("hints", labels.hints, save.hints),
    figure("undos", labels.undos, save.undos),
  );
  const facts = [parMoves && texts().againstPar(moves - parMoves), standing(saved)];
  byId("win-facts").textContent = facts.filter(Boolean).join("\n");
  byId("win-next").textContent = choice.listing?.titles ? labels.nextDeal : labels.newDeal;
  openDialog("win");
}

export function closeWin() {
  find("win", HTMLDialogElement).close();
}

/**
 * Where this win leaves the player.
 * @param {SavedGame} saved
 */
function standing({ day, wasEverWon, choice: { listing } }) {
  if (!listing || !wasEverWon) return "";
  if (day) return texts().dailyStreak(streaks().present);
  const wins = progressIn(listing.key).won.size;
  return listing.titles ? texts().winsInCollection(wins) : texts().winsInLevel(wins);
}
