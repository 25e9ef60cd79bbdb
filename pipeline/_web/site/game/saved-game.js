// A game together with all that is stored of it: its save, its result and the player's progress.

import { Game, InputError } from "../crescent/crescent.js";
import { REDEAL } from "../crescent/notation.js";
import { plusDays, today } from "./deals/days.js";
import { isListed } from "./deals/list.js";
import { post } from "./storage/outbox.js";
import {
  addProgress,
  addWonDays,
  findResult,
  keepResults,
  randomId,
  standingOn,
} from "./storage/record.js";
import { asAttempt, asSave, findSave, keepSave, setAside, takeUp } from "./storage/saves.js";
import { askToPersist } from "./storage/storage.js";

/** @import { Move } from "../crescent/crescent.js" */
/** @import { Choice } from "./deals/choice.js" */
/** @import { Attempt, Save } from "./storage/saves.js" */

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

  /** Whether a win now adds to the streak. A game begun on its day may end on the next. */
  get isOnItsDay() {
    const { date, day } = this.save;
    return date === today() || (date === day && date === plusDays(today(), -1));
  }

  /** Whether it is a day's deal that the player has won. */
  get isDayWon() {
    return Boolean(this.save.date) && standingOn(this.save.date, this.choice.id) !== "notWon";
  }

  get redealsUsed() {
    return this.game.moves.filter((move) => move === REDEAL).length;
  }

  /** @param {string} moves Those of a link, if the new attempt starts from one. */
  anew(moves = "") {
    const attempt = asAttempt({ moves, fromLink: Boolean(moves) });
    return new SavedGame(this.choice, setAside(this.save, attempt));
  }

  /** @param {Attempt} attempt */
  earlier(attempt) {
    return new SavedGame(this.choice, takeUp(this.save, attempt));
  }

  /** Call it after each move of the player's. */
  begin() {
    askToPersist();
    const { listing, inTurn, started, date } = this.save;
    if (listing && inTurn) addProgress(listing.key, { last: listing.number });
    if (started) return;
    const [attempt, day] = [`a${randomId()}`, date === today() ? date : ""];
    Object.assign(this.save, { attempt, started: new Date().toISOString(), day });
  }

  /** Call it after any change. */
  keep() {
    const { save, game } = this;
    const { id, listing } = this.choice;
    const isWin = game.won && save.moves !== game.toJSON().moves;
    save.moves = game.toJSON().moves;
    if (game.won) save.led = "";
    // With all of a link's moves undone, the game is the player's own.
    if (save.fromLink && !save.moves) Object.assign(save, asAttempt());
    keepSave(save);
    // A link's moves are somebody else's, so its game is no part of the record.
    if (!id || save.fromLink || !(save.started || save.moves)) return;
    if (isWin && this.isOnItsDay && !findResult(save.attempt)?.won) addWonDays([save.date]);
    if (save.started) keepResults([this.#result(id)]);
    if (listing) addProgress(listing.key, { played: [id], won: game.won ? [id] : [] });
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

/**
 * The player's own game of a deal, as it is asked for this time.
 * @param {Choice} choice
 */
export function openGame(choice) {
  const { listing, deal, inTurn, isNext, fromLink } = choice;
  if (listing && isNext) addProgress(listing.key, { last: listing.number });
  const stored = findSave(choice);
  const saved = new SavedGame(choice, stored);
  const { save } = saved;
  const isDated = deal?.date === today() || (listing && !isListed(listing));
  save.date = choice.date ?? (isDated ? deal?.date : null) ?? (inTurn ? "" : save.date);
  save.inTurn = inTurn ?? (save.inTurn && !choice.date && stored?.listing?.key === listing?.key);
  if (fromLink !== undefined && fromLink !== save.fromLink) {
    const left = save.earlier.findLast((attempt) => attempt.fromLink === fromLink);
    if (left || !fromLink) return left ? saved.earlier(left) : saved.anew();
  }
  // A win from before the deal's day does not take the day's game from the player.
  const isFromBefore = save.date === today() && saved.game.won && !saved.isDayWon && !save.fromLink;
  return isFromBefore ? saved.anew() : saved;
}
