// The page around the table: counters, buttons and the line that talks to the player.

import { REDEAL } from "../crescent/notation.js";
import { buttonById, byId } from "./dom.js";
import { texts } from "./language.js";
import { showTable, slots } from "./table.js";

/** @import { Game, Move } from "../crescent/crescent.js" */
/** @import { Choice } from "./choosing.js" */

/** @type {{ game: Game, marked: Move | null } | null} */
let shown = null;
/** @type {Choice | null} */
let named = null;

/**
 * @param {Game} game
 * @param {Move | null} marked A legal move to point out.
 */
export function showGame(game, marked) {
  shown = { game, marked };
  const { cardsLeft, redealsLeft } = game.position;
  const cardMove = marked ? game.describe(marked) : null;
  byId("notice").hidden = true;
  byId("cards-left").textContent = texts().cardsLeft(cardsLeft);
  byId("redeals-left").textContent = String(redealsLeft);
  byId("redeal").classList.toggle("marked", marked === REDEAL);
  // Not `disabled`: the button keeps the focus, and a click on it is answered with the rule.
  byId("redeal").ariaDisabled = String(redealsLeft === 0);
  buttonById("undo").disabled = game.moves.length === 0;
  showTable(game, cardMove);
  // If both ends of the move cannot be in view, the card to click must be.
  for (const place of cardMove ? [cardMove.to, cardMove.from] : []) {
    slots[place].scrollIntoView({ block: "nearest" });
  }
}

/** @param {Choice | null} choice */
export function showDealName(choice) {
  named = choice;
  const { labels, packs, dealName } = texts();
  const listed = choice?.listed;
  const unlisted = choice ? labels.ownDeal : labels.chooseDeal;
  const name = listed ? dealName(packs[listed.pack].name, listed.number) : unlisted;
  byId("deal-name").textContent = name;
  document.title = choice ? `${labels.title}: ${name}` : labels.title;
}

/** Draw the same again, for a new size of window or new settings. */
export function redraw() {
  showDealName(named);
  if (shown) showGame(shown.game, shown.marked);
}

/** @param {"play" | "replay"} mode */
export function showBar(mode) {
  byId("play-bar").hidden = mode !== "play";
  byId("replay-bar").hidden = mode !== "replay";
  byId("table").inert = mode === "replay";
}

/** @param {string} message Empty clears the line. */
export function say(message) {
  byId("message").textContent = message;
}

/**
 * Tell of a problem. With no game on the table, it takes the table's place.
 * @param {string} message
 */
export function complain(message) {
  if (shown) return say(message);
  byId("notice").textContent = message;
  byId("notice").classList.add("urgent");
}

/**
 * A legal move in words.
 * @param {Game} game
 * @param {Move} move
 */
export function moveInWords(game, move) {
  const cardMove = game.describe(move);
  return cardMove ? texts().move(cardMove) : texts().messages.redealNow;
}
