// The deal being played: each action changes the game, saves it and shows it.

import { finishingMoves } from "../crescent/search/finish.js";
import { Advice } from "./advice.js";
import { today } from "./deals/days.js";
import { isTodayDue } from "./deals/place.js";
import { closeWin, showWin } from "./dialogs/win.js";
import { message, offer } from "./page/line.js";
import { moveInWords, say, showSaved } from "./page/screen.js";
import { Play } from "./play.js";
import { isReplaying, startReplay } from "./replay.js";
import { SavedGame } from "./saved-game.js";
import { readRecord } from "./storage/record.js";
import { shake } from "./table/table.js";
import { canScroll, reveal, scrollToTop } from "./table/viewport.js";
import { transferTip } from "./transfer-tip.js";

/** @import { Option, Reminder } from "./play.js" */

// Presses of Undo that come closer than this are one run.
const RUN_MS = 800;

/** @param {SavedGame} saved */
function greeting({ wasDamaged, isDayWon, isVisit, game, save: { date } }) {
  if (isVisit) return message("linked");
  if (wasDamaged) return message("damagedSave");
  if (date && date < today()) return message("pastDay");
  if (isDayWon) return message("dailyWon");
  if (game.moves.length) return message("resumed");
  return message(date === today() ? "daily" : "welcome");
}

export class Session {
  #advice;
  #undoneAt = -Infinity;
  #hasRunEnded = false;

  /**
   * @param {SavedGame} saved
   * @param {{ playing: () => Session | undefined, playToday: () => void }} navigation
   */
  constructor(saved, { playing, playToday }) {
    const { choice, game, save } = saved;
    this.playing = playing;
    this.playToday = playToday;
    this.choice = choice;
    this.saved = saved;
    this.play = new Play(game);
    this.#advice = new Advice(this);
    this.#changed(choice.note ?? greeting(saved), ...this.#wayOn());
    // Yesterday's win must not stand between the player and today's deal.
    if (save.date && save.date < today()) closeWin();
    scrollToTop();
  }

  /** Whether the next move of a known win is marked without being asked for. */
  get isLeading() {
    return !this.saved.save.paused && Boolean(this.#advice.winningMove());
  }

  /** Back, Forward and a reload find the game by its entry in the tab's history. */
  showAddress() {
    const { save, isVisit, address } = this.saved;
    const entry = { date: save.date, listing: save.listing, visit: isVisit ? save : null };
    if (address === location.hash && JSON.stringify(entry) === JSON.stringify(history.state))
      return;
    try {
      history.replaceState(entry, "", address);
    } catch {
      // Safari refuses a hundred in a row, as from a held Undo. The next move catches up.
    }
  }

  /** Midnight has passed, or today's deal has come, with the page open. */
  greetNewDay() {
    const isDue = isTodayDue(this.saved.save);
    if (isReplaying() || !(isDue || this.saved.save.date)) return;
    closeWin();
    this.resume(isDue ? message("newDay") : undefined);
  }

  /** Show the game again, as after a replay. */
  resume(words = greeting(this.saved)) {
    this.#show();
    say(words, ...this.#wayOn());
  }

  /** Another deal takes the table. */
  leave() {
    this.#advice.stop();
    this.saved.leave();
  }

  /** Catch up with another tab, if it has played on. */
  followOtherTab() {
    if (!this.saved.isStale) return false;
    readRecord();
    this.#take(new SavedGame(this.saved.choice));
    if (isReplaying()) return true;
    if (!this.saved.game.won) closeWin();
    this.resume(message("otherTab"));
    return true;
  }

  /**
   * @param {Place} place
   * @returns {Place} Where the card is afterwards.
   */
  click(place) {
    return this.#answer(place, this.play.click(place));
  }

  /**
   * @param {Place} from
   * @param {Place} to
   */
  drop(from, to) {
    this.#answer(from, this.play.drop(from, to));
  }

  redeal() {
    if (this.saved.game.won) return;
    if (!this.play.redeal()) return say((texts) => texts.reminders.noRedeals);
    this.#moved(message("redealt"));
  }

  finish() {
    const moves = finishingMoves(this.saved.game.position);
    if (!moves.length) return;
    for (const move of moves) this.play.make(move);
    this.#moved(null);
  }

  /**
   * At the start of a game it undoes starting again, but no run of presses crosses between games.
   * @param {number} time Of the press, which a busy page learns of late.
   */
  undo(time) {
    const isInRun = time - this.#undoneAt < RUN_MS;
    const isAtStart = !this.saved.game.moves.length;
    this.#hasRunEnded = isAtStart || (isInRun && this.#hasRunEnded);
    if (!this.#hasRunEnded) this.takeBack(1, null);
    else if (!isInRun) this.takeUpEarlier();
    this.#undoneAt = time;
  }

  /**
   * @param {number} count
   * @param {Words | null} words
   * @param {Offer[]} offers
   */
  takeBack(count, words, ...offers) {
    const undone = Array.from({ length: count }, () => this.play.undo());
    this.saved.save.undos += count;
    this.#changed(words, ...offers);
    if (count === 1 && undone[0] && !this.play.hinted) reveal(undone[0].from);
  }

  /** @param {boolean} isOn Whether to mark each move of the known win in turn. */
  lead(isOn) {
    this.saved.save.paused = !isOn;
    if (!isOn) this.play.hinted = null;
    this.#changed(null);
  }

  restart() {
    const fresh = this.saved.anew();
    this.#switchTo(fresh, fresh.save.earlier.length ? message("restarted") : null);
  }

  takeUpEarlier() {
    if (!this.saved.isVisit && !this.saved.save.earlier.length) return;
    const earlier = this.saved.earlier();
    this.#switchTo(earlier, greeting(earlier));
  }

  hint() {
    const { game } = this.saved;
    if (game.won) return showWin(this.saved);
    const known = this.#advice.winningMove();
    if (known) {
      this.#markWin();
      return this.#changed(moveInWords(game, known));
    }
    this.#advice.hint(game, (move) => {
      this.#mark(move);
      this.saved.keep();
      this.#show();
    });
  }

  askIfWinnable() {
    if (this.saved.game.won) showWin(this.saved);
    else this.#advice.answer(this.saved.game);
  }

  showSolution() {
    this.#advice.stop();
    this.saved.seeSolution();
    if (this.choice.deal) startReplay(this.choice.deal);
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
    // The view stays where the player is working, so a card that may leave it is followed in words.
    if (this.play.hasAlternative) this.#moved(message("clickAgain"));
    else this.#moved(canScroll() ? (texts) => texts.move(outcome) : null);
    return outcome.to;
  }

  /** @param {Words | null} words */
  #moved(words) {
    this.saved.begin();
    const [tip, ...offers] = transferTip(this.saved.game) ?? [words];
    this.#changed(tip, ...offers);
  }

  /** The way on from a game that is not the one to play. */
  #wayOn() {
    const { game, save, isVisit } = this.saved;
    if (isVisit) return [offer("backToGame", () => this.takeUpEarlier())];
    if (isTodayDue(save)) return [offer("today", this.playToday)];
    return game.won ? [offer("restart", () => this.playing()?.restart())] : [];
  }

  /** @param {Move | null} move */
  #mark(move) {
    if (move && !this.play.hinted) this.saved.save.hints++;
    this.play.hinted = move;
  }

  #markWin() {
    this.saved.seeSolution();
    this.#mark(this.#advice.winningMove() ?? null);
  }

  /** @param {SavedGame} saved */
  #take(saved) {
    this.#advice.stop();
    this.saved = saved;
    this.play = new Play(saved.game);
  }

  /**
   * @param {SavedGame} saved
   * @param {Words | null} words
   */
  #switchTo(saved, words) {
    this.saved.leave();
    this.#take(saved);
    this.#changed(words);
    scrollToTop();
  }

  /**
   * @param {Words | null} words
   * @param {Offer[]} offers
   */
  #changed(words, ...offers) {
    const { game, save, isVisit } = this.saved;
    if (this.isLeading) this.#markWin();
    this.#undoneAt = -Infinity;
    this.#advice.stop();
    this.saved.keep();
    this.#show();
    this.showAddress();
    if (!offers.length && (isVisit || game.won)) offers = this.#wayOn();
    if (game.won) {
      say(words ?? ((texts) => texts.labels.youWon), ...offers);
      showWin(this.saved);
    } else if (this.isLeading && this.play.hinted) {
      const stop = offer("stopShowing", () => this.playing()?.lead(false));
      say(moveInWords(game, this.play.hinted), stop);
    } else if (!save.paused && this.#advice.winningMove(game.moves.slice(0, -1))) {
      const undo = offer("undo", () => this.playing()?.undo(performance.now()));
      say(message("strayed"), undo);
    } else if (game.legalMoves().length) {
      say(words ?? (isVisit ? message("linked") : null), ...offers);
    } else {
      this.#advice.tellStuck(game);
    }
  }

  #show() {
    showSaved(this.saved, this.play.hinted);
  }
}
