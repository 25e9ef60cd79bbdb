// A game together with all that is stored of it: its save, its result and the player's progress.

import { Game, InputError } from "../crescent/crescent.js";
import { REDEAL } from "../crescent/notation.js";
import { dayBefore, today } from "./deals/days.js";
import { asAttempt, randomId, setAside, takeUp } from "./storage/attempt.js";
import { post } from "./storage/outbox.js";
import { addProgress, progressIn } from "./storage/progress.js";
import { keepResult } from "./storage/results.js";
import { asSave, findSave, keepSave } from "./storage/saves.js";
import { askToPersist } from "./storage/storage.js";
import { addWonDays } from "./storage/streak.js";

/** @import { Move } from "../crescent/crescent.js" */
/** @import { Choice } from "./deals/choice.js" */
/** @import { Save } from "./storage/saves.js" */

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
  /**
   * @param {Choice} choice
   * @param {Save} [save]
   */
  constructor(choice, save = findSave(choice)) {
    const { board, redeals, link, listing } = choice;
    this.choice = choice;
    this.save = asSave({ ...save, board, redeals, link, listing });
    const { game, isWhole } = playLegal(choice, this.save.moves.match(/\S+/g) ?? []);
    this.game = game;
    this.wasDamaged = !isWhole;
  }

  /** Whether another tab has played on. */
  get isStale() {
    const stored = findSave(this.choice);
    return Boolean(stored && stateOf(stored) !== stateOf(this.save));
  }

  /** The date, if this is the deal of the day. A game begun as such may end the day after. */
  get day() {
    if (this.choice.deal?.date === today()) return today();
    return [today(), dayBefore(today())].includes(this.save.day) ? this.save.day : "";
  }

  /** Whether the player has won this deal, in any attempt. */
  get wasEverWon() {
    const { id, listing } = this.choice;
    return Boolean(id && listing && progressIn(listing.key).won.has(id));
  }

  get redealsUsed() {
    return this.game.moves.filter((move) => move === REDEAL).length;
  }

  /** @param {string} moves Those of a link, if the new attempt starts from one. */
  anew(moves = "") {
    const attempt = asAttempt({ moves, fromLink: Boolean(moves) });
    return new SavedGame(this.choice, setAside(this.save, attempt));
  }

  earlier() {
    return new SavedGame(this.choice, takeUp(this.save));
  }

  /** Call it after each move of the player's. */
  begin() {
    askToPersist();
    if (this.save.started) return;
    const started = new Date().toISOString();
    Object.assign(this.save, { attempt: `a${randomId()}`, started, day: this.day });
  }

  /** Call it after any change. */
  keep() {
    const { save, game } = this;
    const { id, listing } = this.choice;
    const isWin = game.won && save.moves !== game.toJSON().moves;
    save.moves = game.toJSON().moves;
    // With all of a link's moves undone, the game is the player's own.
    if (save.fromLink && !save.moves) Object.assign(save, asAttempt());
    keepSave(save);
    if (id && listing && (save.started || (save.moves && !save.fromLink))) {
      addProgress(listing.key, { played: [id], won: game.won ? [id] : [] });
    }
    if (this.day && this.wasEverWon) addWonDays([this.day]);
    if (id && save.started && !save.fromLink) keepResult(this.#result(id));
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
