// The player's own game, with all that is stored of it: its save, its result and the progress.

import { Game, InputError } from "../crescent/crescent.js";
import { REDEAL } from "../crescent/notation.js";
import { plusDays, today } from "./deals/days.js";
import { isListed } from "./deals/list.js";
import { post } from "./storage/outbox.js";
import * as record from "./storage/record.js";
import { asAttempt, asSave, findSave, keepSave, switched } from "./storage/saves.js";
import { askToPersist } from "./storage/storage.js";

/**
 * The game after as many of the moves as are legal.
 * @param {Choice} choice
 * @param {Move[]} moves
 */
export function playLegal({ board, redeals }, moves) {
  const game = new Game({ board, redeals });
  try {
    for (const move of moves) game.play(move);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return { game, isWhole: game.moves.length === moves.length };
}

/** @type {(save: Save) => string} */
const stateOf = (save) => JSON.stringify([asAttempt(save), save.earlier, save.solutionSeen]);

export class SavedGame {
  isVisit = false;

  /**
   * @param {Choice} choice
   * @param {Save} [save]
   */
  constructor(choice, save = findSave(choice)) {
    const { board, redeals, link, listing, deal, entry } = choice;
    const isDated = deal?.date === today() || (listing && !isListed(listing));
    const date = (isDated ? deal?.date : null) ?? choice.date ?? entry?.date ?? save?.date;
    this.choice = { ...choice, date };
    this.address = link;
    this.save = asSave({ ...save, board, redeals, link, listing, date });
    const { game, isWhole } = playLegal(choice, this.save.moves.match(/\S+/g) ?? []);
    this.game = game;
    this.wasDamaged = !isWhole;
  }

  /** Whether another tab has played on. */
  get isStale() {
    const stored = findSave(this.choice);
    return Boolean(stored && stateOf(stored) !== stateOf(this.save));
  }

  /** Whether a win now adds to the streak. A game played on its day may end on the next. */
  get isOnItsDay() {
    return this.save.day >= plusDays(today(), -1);
  }

  /** Whether it is a day's deal that the player has won. */
  get isDayWon() {
    const { date } = this.save;
    return Boolean(date) && !this.isVisit && record.standingOn(date, this.choice.id) !== "notWon";
  }

  get redealsUsed() {
    return this.game.moves.filter((move) => move === REDEAL).length;
  }

  /** Start again. This attempt is set aside. */
  anew() {
    const { save } = this;
    return new SavedGame(this.choice, switched(save, asAttempt(), [...save.earlier, save]));
  }

  /** The attempt that was set aside last. This one goes behind the others. */
  earlier() {
    const { save } = this;
    const next = asAttempt(save.earlier.at(-1));
    return new SavedGame(this.choice, switched(save, next, [save, ...save.earlier]));
  }

  /** Call it after each move of the player's. */
  begin() {
    const { save, choice } = this;
    askToPersist();
    if ([save.date, choice.deal?.date].includes(today()))
      save.day = save.date = choice.date = today();
    save.attempt ||= `a${record.randomId()}`;
    save.started ||= new Date().toISOString();
  }

  seeSolution() {
    this.save.solutionSeen = true;
    this.keep();
  }

  /** Call it after any change. */
  keep() {
    const { save, game } = this;
    const { id, listing } = this.choice;
    const isWin = game.won && save.moves !== game.toJSON().moves;
    save.moves = game.toJSON().moves;
    keepSave(save);
    if (!id || !(save.started || save.moves)) return;
    const isFirstWin = isWin && !record.findResult(save.attempt)?.won;
    if (isFirstWin && this.isOnItsDay) record.addWonDays([save.day]);
    if (save.started) record.keepResults([this.#result(id)]);
    if (listing) record.addProgress(listing.key, { played: [id], won: game.won ? [id] : [] });
    if (isWin) post(save.attempt);
  }

  /** The player has left this game, perhaps for good. */
  leave() {
    if (!this.game.won) post(this.save.attempt);
  }

  /** @param {string} deal */
  #result(deal) {
    const { started, attempt, redeals, hints, undos, listing, solutionSeen } = this.save;
    const game = { deal, won: this.game.won, started, attempt, redeals, list: listing?.key ?? "" };
    const used = { moves: this.game.moves.length, redeals_used: this.redealsUsed, hints, undos };
    return { ...game, ...used, solution_seen: solutionSeen };
  }
}
