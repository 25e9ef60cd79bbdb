// The hint and "Can I still win?". Both may take a moment, and neither holds up the page.

import { Adviser } from "../crescent/crescent.js";
import { byId } from "./page/dom.js";
import { message, offer } from "./page/line.js";
import { moveInWords, say } from "./page/screen.js";
import { playLegal } from "./saved-game.js";
import { settings } from "./storage/settings.js";

/** @import { Game, Move } from "../crescent/crescent.js" */
/** @import { Choice } from "./deals/choice.js" */
/** @import { Words } from "./page/line.js" */

const SLICE_MS = 15;

const adviser = new Adviser();

/** @type {(moves: Move[], start: Move[]) => boolean} */
const startsWith = (moves, start) => start.every((move, at) => moves[at] === move);

export class Advice {
  #choice;
  #undo;
  #asking = new AbortController();
  /** @type {{ after: Move[], canWinBefore: boolean } | null} The first position proved lost. */
  #loss = null;

  /**
   * @param {Choice} choice
   * @param {(count: number, words: Words) => void} undo
   */
  constructor(choice, undo) {
    this.#choice = choice;
    this.#undo = undo;
  }

  /** Call it when the position changes: what was asked about the old one is dropped. */
  stop() {
    this.#asking.abort();
  }

  /**
   * @param {Game} game
   * @param {(move: Move | null) => void} show
   */
  hint(game, show) {
    this.#ask(async (signal) => {
      // After a reload, the hint has to repeat its searches of this round.
      for (let since = performance.now(); !game.prepareHint(); signal.throwIfAborted()) {
        if (performance.now() - since < SLICE_MS) continue;
        await new Promise((resolve) => setTimeout(resolve));
        since = performance.now();
      }
      const move = game.hint();
      show(move);
      say(move ? moveInWords(game, move) : message("noHint"));
      if (!settings.warnWhenLost) return;
      // A long search seldom proves anything before the last round, and phones have batteries.
      const quick = game.position.redealsLeft > 0;
      if ((await this.#verdict(game, { signal, quick })) !== "lost") return;
      await this.#tellLost(game, message(move ? "lost" : "noHintLost"), signal);
    });
  }

  /** @param {Game} game */
  answer(game) {
    this.#ask(async (signal) => {
      say(message("thinking"));
      const verdict = await this.#verdict(game, { signal });
      if (verdict === "lost") await this.#tellLost(game, message("lost"), signal);
      else say(message(verdict));
    });
  }

  /** @param {Game} game With no legal move. */
  tellStuck(game) {
    this.#ask((signal) => this.#tellLost(game, message("stuck"), signal));
  }

  /** @param {(signal: AbortSignal) => Promise<void>} work */
  #ask(work) {
    this.stop();
    const { signal } = (this.#asking = new AbortController());
    work(signal).catch((error) => {
      if (!signal.aborted) throw error;
    });
  }

  /**
   * @param {Game} game
   * @param {{ signal: AbortSignal, quick?: boolean }} options
   */
  async #verdict(game, options) {
    if (this.#knownLoss(game)) return "lost";
    const solution = this.#choice.deal?.solution?.split(" ") ?? [];
    const isSolved = startsWith(solution, game.moves) && playLegal(this.#choice, solution).game.won;
    const { verdict } = isSolved ? { verdict: "winnable" } : await adviser.prospect(game, options);
    options.signal.throwIfAborted();
    return /** @type {"lost" | "winnable" | "unknown"} */ (verdict);
  }

  /** @param {Game} game */
  #knownLoss({ moves }) {
    return this.#loss && startsWith(moves, this.#loss.after) ? this.#loss : null;
  }

  /**
   * @param {Game} game
   * @param {Words} words
   * @param {AbortSignal} signal
   */
  async #tellLost(game, words, signal) {
    say(words);
    let loss = this.#knownLoss(game);
    if (!loss) {
      const { moves, verdict } = await adviser.lastChance(game, { signal });
      signal.throwIfAborted();
      const after = game.moves.slice(0, moves === null ? 0 : moves + 1);
      this.#loss = loss = { after, canWinBefore: verdict === "winnable" };
    }
    if (!loss.after.length)
      return say(
        words,
        offer("newDeal", () => byId("new-deal").click()),
      );
    const count = game.moves.length - loss.after.length + 1;
    const there = message(loss.canWinBefore ? "winnableAgain" : "lastChance");
    const act = () => this.#undo(count, there);
    say(words, { name: "undoToChance", words: (texts) => texts.undoMoves(count), act });
  }
}
