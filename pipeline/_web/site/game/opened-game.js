// Opening a deal: which game goes on the table, and the first words about it.

import { message } from "./page/line.js";
import { playLegal, SavedGame } from "./saved-game.js";
import { addProgress } from "./storage/progress.js";

/** @import { Choice } from "./deals/choice.js" */
/** @import { Words } from "./page/line.js" */

/**
 * A link's position takes the table, and the player's own game of that deal is set aside.
 * @param {Choice} choice
 * @returns {{ saved: SavedGame, words: Words, hasSetAside: boolean }}
 */
export function openGame(choice) {
  const { listing, inTurn, moves = [] } = choice;
  if (listing && inTurn) addProgress(listing.key, { last: listing.number });
  const own = new SavedGame(choice);
  const { game } = playLegal(choice, moves);
  const linked = game.toJSON().moves;
  const saved = linked && linked !== own.save.moves ? own.anew(linked) : own;
  const hasSetAside = saved !== own && Boolean(own.save.moves);
  const good = game.moves.length;
  if (good < moves.length) return { saved, hasSetAside, words: (said) => said.badMove(good + 1) };
  return { saved, hasSetAside, words: linked ? message("linked") : (choice.note ?? greeting(own)) };
}

/** @param {SavedGame} saved */
function greeting(saved) {
  if (saved.wasDamaged) return message("damagedSave");
  if (saved.day && saved.wasEverWon) return message("dailyWon");
  if (saved.game.moves.length) return message("resumed");
  return message(saved.day ? "daily" : "welcome");
}
