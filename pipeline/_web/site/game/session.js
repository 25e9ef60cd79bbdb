// The deal being played: each action changes the game, saves it and shows it.

import { Game } from "../crescent/crescent.js";
import { texts } from "./language.js";
import { Play } from "./play.js";
import { markPlayed } from "./progress.js";
import { restoreGame, saveGame } from "./saves.js";
import { moveInWords, say, showBar, showDealName, showGame } from "./screen.js";
import { shake } from "./table.js";
import { showWin } from "./win.js";

/** @import { Place } from "../crescent/crescent.js" */
/** @import { Choice } from "./choosing.js" */
/** @import { Option, Reminder } from "./play.js" */

export class Session {
  #play;

  /** @param {Choice} choice */
  constructor(choice) {
    const { game, damaged } = restoreGame(choice);
    this.choice = choice;
    this.#play = new Play(game);
    showDealName(choice);
    showBar("play");
    const { damagedSave, resumed, welcome } = texts().messages;
    this.#changed(damaged ? damagedSave : game.moves.length ? resumed : welcome);
  }

  /** Put the game back on the table after a replay. */
  resume() {
    showBar("play");
    showGame(this.#play.game, this.#play.hinted);
    say("");
  }

  /** @param {Place} place */
  targets(place) {
    return this.#play.options(place).map(({ to }) => to);
  }

  /**
   * @param {Place} place
   * @returns {Place} Where the card is afterwards.
   */
  click(place) {
    return this.#answer(place, this.#play.click(place));
  }

  /**
   * @param {Place} from
   * @param {Place} to
   */
  drop(from, to) {
    this.#answer(from, this.#play.drop(from, to));
  }

  redeal() {
    if (this.#play.game.won) return;
    if (this.#play.redeal()) this.#changed(texts().messages.redealt);
    else say(texts().reminders.noRedeals);
  }

  undo() {
    this.#play.undo();
    this.#changed("");
  }

  restart() {
    this.#play = new Play(new Game(this.choice));
    showBar("play");
    this.#changed("");
  }

  hint() {
    this.#play.hint();
    const { game, hinted } = this.#play;
    if (game.won) return showWin(game, this.choice);
    showGame(game, hinted);
    say(hinted ? moveInWords(game, hinted) : texts().messages.noHint);
  }

  /**
   * @param {Place} place
   * @param {Option | Reminder} outcome
   */
  #answer(place, outcome) {
    if (typeof outcome === "string") {
      shake(place);
      say(texts().reminders[outcome]);
      return place;
    }
    this.#changed(this.#play.hasAlternative ? texts().messages.clickAgain : "");
    return outcome.to;
  }

  /** @param {string} message */
  #changed(message) {
    const { game } = this.#play;
    const { listed } = this.choice;
    saveGame(this.choice, game);
    if (listed && game.moves.length) markPlayed(listed, game.won);
    showGame(game, null);
    if (game.won) {
      say(texts().labels.youWon);
      showWin(game, this.choice);
    } else {
      say(game.legalMoves().length ? message : texts().messages.stuck);
    }
  }
}
