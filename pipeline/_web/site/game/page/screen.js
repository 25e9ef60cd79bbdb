// The page around the table: counters, buttons and the line that talks to the player.

import { REDEAL } from "../../crescent/notation.js";
import { finishingMoves } from "../../crescent/search/finish.js";
import { nameOf } from "../deals/choice.js";
import { focusMarked } from "../input/keyboard.js";
import { showTable } from "../table/table.js";
import { reveal } from "../table/viewport.js";
import { buttonById, byId } from "./dom.js";
import { texts } from "./language.js";
import { Line, message } from "./line.js";

const messageLine = new Line("message");
const noticeLine = new Line("notice-text");
const pickerLine = new Line("picker-error");

/** @type {Tell} */
export const tellInPicker = (...said) => pickerLine.say(...said);

/** @type {{ game: Game, marked: Move | null } | null} */
let shown = null;
/** @type {Words | null} */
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
  showTable(game, cardMove);
  // If both ends of the move cannot be in view, the card to click must be.
  if (cardMove) reveal(cardMove.to, cardMove.from);
}

/**
 * The player's own game, as against a solution.
 * @param {SavedGame} saved
 * @param {Move | null} hinted
 */
export function showSaved({ game, save, isDayWon }, hinted) {
  showBar("play");
  named = (said) => nameOf(save)(said) + (isDayWon ? " ✓" : "");
  showDealName();
  byId("finish").hidden = !finishingMoves(game.position).length;
  buttonById("undo").disabled = !save.moves && !save.earlier.length;
  showGame(game, hinted);
  if (hinted) focusMarked();
}

function showDealName() {
  const { title, chooseDeal } = texts().labels;
  byId("deal-name").textContent = named?.(texts()) ?? chooseDeal;
  document.title = named ? `${title}: ${named(texts())}` : title;
}

/** Draw the same again, for a new size of window or new settings. */
export function redraw() {
  showDealName();
  if (shown) showGame(shown.game, shown.marked);
}

/** @param {"play" | "replay"} mode */
export function showBar(mode) {
  byId("play-bar").hidden = mode !== "play";
  byId("replay-bar").hidden = mode !== "replay";
  if (mode === "replay") byId("finish").hidden = true;
  byId("table").inert = mode === "replay";
  // With no card to take the focus, the keyboard could not scroll the table.
  if (mode === "replay") byId("felt").tabIndex = 0;
  else byId("felt").removeAttribute("tabindex");
}

/**
 * With no game on the table, the words take the table's place.
 * @param {Words | null} words Null clears the line.
 * @param {Offer[]} offers
 */
export function say(words, ...offers) {
  (shown ? messageLine : noticeLine).say(words, ...offers);
}

/**
 * A legal move in words.
 * @param {Game} game
 * @param {Move} move
 * @returns {Words}
 */
export function moveInWords(game, move) {
  const cardMove = game.describe(move);
  return cardMove ? (said) => said.move(cardMove) : message("redealNow");
}
