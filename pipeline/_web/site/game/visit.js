// Whose game it is. A link with moves is a visit: it lives in its entry of the tab's history, and
// touches no save, result or streak. A deal that is opened any other way is the player's own game.

import { today } from "./deals/days.js";
import { linkToPosition } from "./deals/links.js";
import { playLegal, SavedGame } from "./saved-game.js";
import { asSave } from "./storage/saves.js";

/** @param {Choice} choice */
export function openGame(choice) {
  const { game, isWhole } = playLegal(choice, choice.moves ?? []);
  if (!isWhole) choice.note = (texts) => texts.badMove(game.moves.length + 1);
  return game.moves.length ? new Visit(choice, game.moves) : ownGame(choice);
}

/**
 * No earlier win takes a day's game from the player: not today's until it is won today, nor that of
 * a past day which the player asks for. Nor does a win in one list take the next deal of another.
 * @param {Choice} choice
 */
function ownGame(choice) {
  const saved = new SavedGame(choice);
  const isToPlay = saved.save.date === today() ? !saved.isDayWon : choice.date;
  return saved.game.won && (isToPlay || choice.isNext) ? saved.anew() : saved;
}

class Visit extends SavedGame {
  isVisit = true;

  /**
   * @param {Choice} choice
   * @param {string[]} moves
   */
  constructor(choice, moves) {
    super(choice, asSave(choice.entry?.visit ?? { moves: moves.join(" ") }));
    this.address = linkToPosition(choice, moves);
  }

  get isStale() {
    return false;
  }

  anew() {
    return ownGame(this.choice).anew();
  }

  earlier() {
    return ownGame(this.choice);
  }

  seeSolution() {
    new SavedGame(this.choice).seeSolution();
  }

  begin() {}

  keep() {
    this.save.moves = this.game.toJSON().moves;
  }
}
