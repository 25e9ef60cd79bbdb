// The hint and "Can I still win?". Both may take a moment, and neither holds up the page.

import { Adviser } from "../crescent/crescent.js";
import { byId } from "./page/dom.js";
import { message, offer } from "./page/line.js";
import { moveInWords, say } from "./page/screen.js";
import { playLegal } from "./saved-game.js";
import { settings } from "./storage/settings.js";

const SLICE_MS = 15;

const adviser = new Adviser();

/** @type {(moves: Move[], start: Move[]) => boolean} */
const startsWith = (moves, start) => start.every((move, at) => moves[at] === move);

export class Advice {
  #session;
  #asking = new AbortController();
  /** @type {Move[][]} Whole games of this deal that win. */
  #wins = [];
  /** @type {Move[][]} Games that are proved lost, however they go on. */
  #losses = [];
  /** @type {Move[] | null} A lost game that has been searched for its latest win. */
  #searched = null;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#learn(session.choice.deal?.solution ?? "");
  }

  /** @param {string} line From the deal's start. It is passed over unless it wins. */
  #learn(line) {
    const moves = line.split(" ");
    if (!line || this.#wins.some((win) => startsWith(win, moves))) return;
    if (playLegal(this.#session.choice, moves).game.won) this.#wins.unshift(moves);
  }

  /** @param {Game} game */
  #winThrough({ moves }) {
    return this.#wins.some((win) => startsWith(win, moves));
  }

  /** The next move of the win that the player has been offered, if these moves keep to it. */
  winningMove(moves = this.#session.saved.game.moves) {
    const { led } = this.#session.saved.save;
    this.#learn(led);
    const win = this.#wins.find((known) => known.join(" ") === led);
    return win && startsWith(win, moves) ? win.at(moves.length) : undefined;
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
      // The hint stands, even if the check cannot be loaded.
      const verdict = await this.#verdict(game, { signal, quick }).catch(() => "unknown");
      signal.throwIfAborted();
      if (verdict === "lost") await this.#help(game, move ? "lost" : "noHintLost", signal);
      else if (!move) await this.#help(game, "noHint", signal);
    });
  }

  /** @param {Game} game */
  answer(game) {
    this.#ask(async (signal) => {
      say(message("thinking"));
      const isLost = (await this.#verdict(game, { signal, quick: true })) === "lost";
      const wayBack = await this.#help(game, isLost ? "lost" : "unknown", signal);
      if (isLost || this.#winThrough(game)) return;
      // The long search seldom settles anything, so the player is not kept waiting for it.
      const verdict = await this.#verdict(game, { signal });
      if (verdict === "lost") say(message("lost"), ...wayBack);
      if (verdict === "winnable") await this.#help(game, "unknown", signal);
    });
  }

  /** @param {Game} game With no legal move. */
  tellStuck(game) {
    this.#ask((signal) => this.#help(game, "stuck", signal));
  }

  /** @param {(signal: AbortSignal) => Promise<unknown>} work */
  #ask(work) {
    this.stop();
    const { signal } = (this.#asking = new AbortController());
    work(signal).catch((error) => {
      if (signal.aborted) return;
      const retry = offer("retry", () => this.#ask(work));
      say(message("notChecked"), retry);
      // A script that cannot be fetched gives a TypeError. Anything else is a fault of the game.
      if (!(error instanceof TypeError)) throw error;
    });
  }

  /**
   * @param {Game} game
   * @param {{ signal: AbortSignal, quick?: boolean }} options
   */
  async #verdict(game, options) {
    const { moves } = game;
    if (this.#winThrough(game)) return "winnable";
    if (this.#losses.some((loss) => startsWith(moves, loss))) return "lost";
    const { verdict, solution } = await adviser.prospect(game, options);
    options.signal.throwIfAborted();
    if (verdict === "lost") this.#losses.push(moves);
    if (solution) this.#learn([...moves, solution].join(" "));
    return verdict;
  }

  /**
   * Offer to show a win, from here or from the latest position where one can be found.
   * @param {Game} game
   * @param {keyof Texts["messages"]} news What to say if there is none from here.
   * @param {AbortSignal} signal
   * @returns {Promise<Offer[]>} The offers made instead.
   */
  async #help(game, news, signal) {
    const { moves } = game;
    const shared = (/** @type {Move[]} */ win) => win.findIndex((move, at) => move !== moves[at]);
    const nearest = () =>
      this.#wins.toSorted((a, b) => shared(b) - shared(a) || a.length - b.length).at(0);
    if (!this.#winThrough(game) && !(this.#searched && startsWith(moves, this.#searched))) {
      if (news !== "unknown") say((texts) => `${texts.messages[news]} ${texts.messages.looking}`);
      const found = await adviser.lastWin(game, { signal, solution: nearest()?.join(" ") });
      signal.throwIfAborted();
      if (this.#losses.some((loss) => startsWith(moves, loss))) this.#searched = moves;
      if (found.moves !== null)
        this.#learn([...moves.slice(0, found.moves), found.solution].join(" "));
    }
    const showHow = offer("showHow", () => this.#session.playing()?.lead(true));
    const win = nearest();
    const count = win ? moves.length - shared(win) : 0;
    const { saved } = this.#session;
    if (win && !this.winningMove()) Object.assign(saved.save, { led: win.join(" "), paused: true });
    saved.keep();
    if (win && !count) {
      say(message("winnable"), showHow);
      return [];
    }
    /** @type {Offer} */
    const wayBack = {
      name: "undoToChance",
      words: (texts) => texts.undoMoves(count),
      act: () => {
        if (!this.#session.playing()) return;
        saved.seeSolution();
        this.#session.takeBack(count, message("winnableAgain"), showHow);
      },
    };
    const offers = [win ? wayBack : offer("newDeal", () => byId("new-deal").click())];
    say(message(news), ...offers);
    return offers;
  }
}
