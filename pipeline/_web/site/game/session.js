// The deal being played: each action changes the game, saves it and shows it.

import { finishingMoves } from "../crescent/search/finish.js";
import { Advice } from "./advice.js";
import { today } from "./deals/days.js";
import { isTodayDue } from "./deals/next.js";
import { closeWin, showWin } from "./dialogs/win.js";
import { message, offer } from "./page/line.js";
import { moveInWords, say, showBar, showSaved } from "./page/screen.js";
import { Play } from "./play.js";
import { isReplaying } from "./replay.js";
import { openGame, playLegal, SavedGame } from "./saved-game.js";
import { readRecord } from "./storage/record.js";
import { shake } from "./table/table.js";
import { isInView, reveal, scrollToTop } from "./table/viewport.js";

/** @import { Move, Place } from "../crescent/crescent.js" */
/** @import { Choice } from "./deals/choice.js" */
/** @import { Offer, Words } from "./page/line.js" */
/** @import { Option, Reminder } from "./play.js" */

// Presses of Undo that come closer than this are one run.
const RUN_MS = 800;

/** @param {SavedGame} saved */
function greeting({ wasDamaged, isDayWon, game, save: { date } }) {
  if (wasDamaged) return message("damagedSave");
  if (date && date < today()) return message("pastDay");
  if (isDayWon) return message("dailyWon");
  if (game.moves.length) return message("resumed");
  return message(date === today() ? "daily" : "welcome");
}

export class Session {
  #play;
  #advice;
  #playToday;
  #undoneAt = -Infinity;
  #hasRunEnded = false;

  /**
   * A link's position takes the table, and the player's own game of that deal is set aside.
   * @param {Choice} choice
   * @param {() => void} playToday
   */
  constructor(choice, playToday) {
    const own = openGame(choice);
    const { game, isWhole } = playLegal(choice, choice.moves ?? []);
    const linked = game.toJSON().moves;
    this.choice = choice;
    this.saved = linked && linked !== own.save.moves ? own.anew(linked) : own;
    this.#play = new Play(this.saved.game);
    this.#advice = new Advice(this);
    this.#playToday = playToday;
    /** @type {Words} */
    const badMove = (texts) => texts.badMove(game.moves.length + 1);
    const words = linked ? message("linked") : (choice.note ?? greeting(own));
    const offers =
      this.saved !== own && own.save.moves
        ? [offer("backToGame", () => this.takeUpEarlier())]
        : this.#todayOffers();
    showBar("play");
    this.#changed(isWhole ? words : badMove, ...offers);
    // Yesterday's win must not stand between the player and today's deal.
    if (own.save.date && own.save.date < today()) closeWin();
    scrollToTop();
  }

  /** Midnight has passed, or today's deal has come, with the page open. */
  greetNewDay() {
    if (isReplaying()) return;
    const { save } = this.saved;
    const offers = this.#todayOffers();
    this.#show();
    if (offers.length || save.date) {
      closeWin();
      say(offers.length ? message("newDay") : greeting(this.saved), ...offers);
    }
  }

  /** Put the game back on the table after a replay. */
  resume() {
    showBar("play");
    const offers = this.#todayOffers();
    this.#show();
    say(offers.length ? greeting(this.saved) : null, ...offers);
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

  finish() {
    if (this.followOtherTab()) return;
    const moves = finishingMoves(this.saved.game.position);
    if (!moves.length) return;
    for (const move of moves) this.#play.make(move);
    this.saved.begin();
    this.#changed(null);
  }

  /**
   * At the start of a game it undoes starting again, but no run of presses crosses between games.
   * @param {number} time Of the press, which a busy page learns of late.
   */
  undo(time) {
    if (this.followOtherTab()) return;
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
    if (this.followOtherTab()) return;
    const undone = Array.from({ length: count }, () => this.#play.undo());
    this.saved.save.undos += count;
    this.#changed(words, ...offers);
    if (count === 1 && undone[0] && !this.#play.hinted) reveal(undone[0].from);
  }

  /** Mark each move of a known win in turn, for as long as the player follows it. */
  lead() {
    if (this.followOtherTab()) return;
    this.saved.save.led = this.#advice.winThrough(this.saved.game)?.join(" ") ?? "";
    this.#changed(null);
  }

  restart() {
    this.followOtherTab();
    const hadMoves = this.saved.game.moves.length > 0;
    this.#switchTo(this.saved.anew(), hadMoves ? message("restarted") : null);
  }

  takeUpEarlier() {
    this.followOtherTab();
    const attempt = this.saved.save.earlier.at(-1);
    if (attempt) this.#switchTo(this.saved.earlier(attempt), message("resumed"));
  }

  hint() {
    this.followOtherTab();
    const { game, save } = this.saved;
    if (game.won) return showWin(this.saved);
    this.#advice.hint(game, (move) => {
      save.led = "";
      this.#mark(move);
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
    // The view stays where the player is working, so a card that leaves it is followed in words.
    /** @type {Words | null} */
    const where = isInView(outcome.to) ? null : (texts) => texts.move(outcome);
    this.#changed(where ?? (this.#play.hasAlternative ? message("clickAgain") : null));
    return outcome.to;
  }

  #todayOffers() {
    return isTodayDue(this.saved.save) ? [offer("today", this.#playToday)] : [];
  }

  /** @param {Move | null} move */
  #mark(move) {
    if (move && !this.#play.hinted) this.saved.save.hints++;
    this.#play.hinted = move;
  }

  /** The move to mark, if the player is being led and has kept to the line. */
  #nextLed() {
    const { game, save } = this.saved;
    if (!save.led) return undefined;
    this.#advice.learn(save.led);
    return this.#advice.winThrough(game)?.at(game.moves.length);
  }

  #stopLeading() {
    this.saved.save.led = "";
    this.#play.hinted = null;
    this.#changed(null);
  }

  #rejoin() {
    this.takeBack(1, null);
    this.lead();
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
    const { game, save } = this.saved;
    const wasLed = Boolean(save.led);
    const next = this.#nextLed();
    if (next) this.#mark(next);
    else save.led = "";
    this.#undoneAt = -Infinity;
    this.#advice.stop();
    this.saved.keep();
    this.#show();
    // Back and Forward return to the game that was left, be it a link's or the player's own.
    if (history.state?.fromLink !== save.fromLink)
      history.replaceState({ fromLink: save.fromLink }, "");
    if (game.won) {
      say(words ?? ((texts) => texts.labels.youWon), ...offers);
      showWin(this.saved);
    } else if (next) {
      say(
        moveInWords(game, next),
        offer("stopShowing", () => this.#stopLeading()),
      );
    } else if (wasLed) {
      say(
        message("strayed"),
        offer("undo", () => this.#rejoin()),
      );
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
