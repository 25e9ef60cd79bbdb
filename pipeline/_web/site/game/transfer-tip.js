// Teaches the transfer where it would help, until the player makes one or presses OK.

import { isFoundation, PILES, suitOf } from "../crescent/cards.js";
import { offer } from "./page/line.js";
import { say } from "./page/screen.js";
import { changeSettings, settings } from "./storage/settings.js";
import { haveMet } from "./table/table.js";

const learn = () => changeSettings({ knowsTransfer: true });

/**
 * Foundations that have met can make room for any card of their suit.
 * @param {Game} game Just after a move of the player's.
 * @returns {[Words, Offer] | null}
 */
export function transferTip(game) {
  if (isFoundation(game.moves.at(-1)?.slice(0, 2) ?? "")) learn();
  if (settings.knowsTransfer) return null;
  const legal = game.legalMoves();
  const card = PILES.filter((pile) => !legal.includes(`${pile}>A`) && !legal.includes(`${pile}>K`))
    .flatMap((pile) => game.cardsAt(pile).slice(-1))
    .find((top) => haveMet(game, suitOf(top)));
  const dismiss = offer("understood", () => {
    learn();
    say(null);
  });
  return card ? [(texts) => texts.transferTip(card), dismiss] : null;
}
