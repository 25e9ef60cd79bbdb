// The deal being played: each action changes the game, saves it and shows it.

import { Advice } from "./advice.js";
import { closeWin, showWin } from "./dialogs/win.js";
import { openGame } from "./opened-game.js";
import { message, offer } from "./page/line.js";
import { say, showBar, showSaved } from "./page/screen.js";
import { Play } from "./play.js";
import { isReplaying } from "./replay.js";
import { SavedGame } from "./saved-game.js";
import { reveal, scrollToTop } from "./table/viewport.js";
import { shake } from "./table/table.js";

/** @import { Place } from "../crescent/crescent.js" */
/** @import { Choice } from "./deals/choice.js" */
/** @import { Offer, Words } from "./page/line.js" */
/** @import { Option, Reminder } from "./play.js" */

export class Session {
  #play;
  #advice;

  /** @param {Choice} choice */
  constructor(choice) {
    const { saved, words, hasSetAside } = openGame(choice);
    this.choice = choice;
    this.saved = saved;
    this.#play = new Play(saved.game);
    this.#advice = new Advice(choice, (count, said) => this.undo(count, said));
    showBar("play");
    this.#changed(words, ...(hasSetAside ? [offer("backToGame", () => this.takeUpEarlier())] : []));
    scrollToTop();
  }

  /** Put the game back on the table after a replay. */
  resume() {
    showBar("play");
    this.#show();
    say(null);
  }

  /** Another deal takes the table. */
  leave() {
    this.#advice.stop();
    this.saved.leave();
  }

  /** Catch up with another tab, if it has played on. */
  followOtherTab() {
    if (!this.saved.isStale) return false;
    this.#take(new SavedGame(this.choice));
    if (isReplaying()) return true;
    this.#show();
    if (!this.saved.game.won) closeWin();
    say(message("otherTab"));
    return true;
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
    return this.followOtherTab() ? place : this.#answer(place, this.#play.click(place));
  }

  /**
   * @param {Place} from
   * @param {Place} to
   */
  drop(from, to) {
    if (!this.followOtherTab()) this.#answer(from, this.#play.drop(from, to));
  }

  redeal() {
    if (this.followOtherTab() || this.saved.game.won) return;
    if (!this.#play.redeal()) return say((texts) => texts.reminders.noRedeals);
    this.saved.begin();
    this.#changed(message("redealt"));
  }

  /**
   * At the start of a game, it undoes starting again.
   * @param {Words | null} words
   */
  undo(count = 1, words = null) {
    if (this.followOtherTab()) return;
    if (!this.saved.game.moves.length) return this.takeUpEarlier();
    const undone = Array.from({ length: count }, () => this.#play.undo());
    this.saved.save.undos += count;
    this.#changed(words);
    if (count === 1 && undone[0]) reveal(undone[0].from);
  }

  restart() {
    this.followOtherTab();
    const hadMoves = this.saved.game.moves.length > 0;
    this.#switchTo(this.saved.anew(), hadMoves ? message("restarted") : null);
  }

  takeUpEarlier() {
    this.followOtherTab();
    if (this.saved.save.earlier.length) this.#switchTo(this.saved.earlier(), message("resumed"));
  }

  hint() {
    this.followOtherTab();
    const { game, save } = this.saved;
    if (game.won) return showWin(this.saved);
    this.#advice.hint(game, (move) => {
      if (move && !this.#play.hinted) save.hints++;
      this.#play.hinted = move;
      this.saved.keep();
      this.#show();
    });
  }

  askIfWinnable() {
    this.followOtherTab();
    if (this.saved.game.won) showWin(this.saved);
    else this.#advice.answer(this.saved.game);
  }

  noteSolutionSeen() {
    this.followOtherTab();
    this.#advice.stop();
    this.saved.save.solutionSeen = true;
    this.saved.keep();
  }

  /**
   * @param {Place} place
   * @param {Option | Reminder} outcome
   */
  #answer(place, outcome) {
    if (typeof outcome === "string") {
      shake(place);
      say((texts) => texts.reminders[outcome]);
      return place;
    }
    this.saved.begin();
    this.#changed(this.#play.hasAlternative ? message("clickAgain") : null);
    reveal(outcome.to);
    return outcome.to;
  }

  /** @param {SavedGame} saved */
  #take(saved) {
    this.#advice.stop();
    this.saved = saved;
    this.#play = new Play(saved.game);
  }

  /**
   * @param {SavedGame} saved
   * @param {Words | null} words
   */
  #switchTo(saved, words) {
    this.saved.leave();
    this.#take(saved);
    showBar("play");
    this.#changed(words);
    scrollToTop();
  }

  /**
   * @param {Words | null} words
   * @param {Offer[]} offers
   */
  #changed(words, ...offers) {
    const { game } = this.saved;
    this.#advice.stop();
    this.saved.keep();
    this.#show();
    if (game.won) {
      say(words ?? ((texts) => texts.labels.youWon), ...offers);
      showWin(this.saved);
    } else if (game.legalMoves().length) {
      say(words, ...offers);
    } else {
      this.#advice.tellStuck(game);
    }
  }

  #show() {
    showSaved(this.saved, this.#play.hinted);
  }
}
