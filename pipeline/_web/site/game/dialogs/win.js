// The win screen.

import { SUITS } from "../../crescent/cards.js";
import { knownCatalog } from "../deals/catalog.js";
import { isListed } from "../deals/list.js";
import { isTodayDue } from "../deals/place.js";
import { byId, figure, find, icon } from "../page/dom.js";
import { texts } from "../page/language.js";
import { countsIn, streaks } from "../storage/record.js";
import { openDialog } from "./dialogs.js";

const SPARKS = 16;
const PAUSE_MS = 1200;

/** @type {ReturnType<typeof setTimeout> | undefined} */
let pause;
byId("win-title").addEventListener("keyup", awaitPause);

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
  const parOf = (/** @type {number | null} */ count = null) => (count === null ? "" : par(count));
  byId("win-figures").replaceChildren(
    figure("moves", labels.moves, moves, parOf(parMoves)),
    figure("redeals", labels.redeals, saved.redealsUsed, parOf(choice.deal?.redeals_used)),
    figure("hints", labels.hints, save.hints),
    figure("undos", labels.undos, save.undos),
  );
  const facts = [parMoves && texts().againstPar(moves - parMoves), standing(saved)];
  byId("win-facts").textContent = facts.filter(Boolean).join("\n");
  const next = choice.listing?.titles ? labels.nextDeal : labels.newDeal;
  byId("win-next").textContent = save.date && isTodayDue(save) ? labels.today : next;
  openDialog("win");
  byId("win-title").focus();
  awaitPause();
}

/** Enter may still be meant for the table, so the button gets the focus only when the keys rest. */
function awaitPause() {
  clearTimeout(pause);
  pause = setTimeout(() => {
    if (document.activeElement === byId("win-title")) byId("win-next").focus();
  }, PAUSE_MS);
}

export function closeWin() {
  find("win", HTMLDialogElement).close();
}

/**
 * Where this win leaves the player.
 * @param {SavedGame} saved
 */
function standing({ isOnItsDay, isDayWon, isVisit, save: { listing } }) {
  if (isVisit) return texts().messages.linked;
  if (isOnItsDay && isDayWon) return texts().dailyStreak(streaks().present);
  if (!listing || !isListed(listing)) return "";
  const list = knownCatalog()?.lists.find(({ key }) => key === listing.key);
  const { won } = countsIn(list ?? { key: listing.key, count: 0 });
  return listing.titles ? texts().winsInCollection(won) : texts().winsInLevel(won);
}
