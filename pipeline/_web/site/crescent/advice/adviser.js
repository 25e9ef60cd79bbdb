// "Can I still win?", asked of a worker through promises.

import { Game } from "../game.js";

/** @import { AdviceOptions, Adviser as Declared, GameRecord } from "../crescent.js" */
/** @import { Question, Reply, Request } from "./questions.js" */

// A node takes about 70 bytes.
const NODES = 1_000_000;
const QUICK_NODES = NODES / 10;

export class Adviser {
  /** @type {Map<number, { question: Question, settle: (reply: Reply) => void }>} */
  #waiting = new Map();
  #asked = 0;
  /** @type {((request: Request) => void) | null} */
  #send = null;

  /** @type {Declared["prospect"]} */
  prospect(game, options) {
    return this.#ask("prospect", game, options);
  }

  /** @type {Declared["lastChance"]} */
  lastChance(game, options) {
    return this.#ask("lastChance", game, options);
  }

  /** @type {Declared["lastWin"]} */
  lastWin(game, options) {
    return this.#ask("lastWin", game, options);
  }

  /**
   * @param {Question["kind"]} kind
   * @param {{ toJSON(): GameRecord } | GameRecord} game
   * @param {AdviceOptions & { solution?: string | null }} options
   * @returns {Promise<any>}
   */
  #ask(kind, game, { signal, quick, solution } = {}) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const record = new Game("toJSON" in game ? game.toJSON() : game).toJSON();
      const question = { kind, record, solution, budget: quick ? QUICK_NODES : NODES };
      const id = ++this.#asked;
      const cancel = () => {
        settle({ id, error: signal?.reason });
        this.#send?.({ id });
      };
      /** @param {Reply} reply */
      const settle = ({ answer, error }) => {
        this.#waiting.delete(id);
        signal?.removeEventListener("abort", cancel);
        if (answer) resolve(answer);
        else reject(error);
      };
      this.#waiting.set(id, { question, settle });
      signal?.addEventListener("abort", cancel);
      if (this.#send) this.#send({ id, question });
      else this.#startWorker();
    });
  }

  /** @param {Reply} reply */
  #receive = (reply) => this.#waiting.get(reply.id)?.settle(reply);

  #startWorker() {
    try {
      const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      worker.onmessage = ({ data }) => this.#receive(data);
      worker.onerror = () => {
        worker.terminate();
        this.#workHere();
      };
      this.#askAgain((request) => worker.postMessage(request));
    } catch {
      this.#workHere();
    }
  }

  /** The network is large, so a page that has a worker does not load it. */
  async #workHere() {
    this.#send = () => {};
    try {
      const { answering } = await import("./questions.js");
      this.#askAgain(answering(this.#receive));
    } catch (error) {
      this.#send = null;
      for (const [id, { settle }] of this.#waiting) settle({ id, error });
    }
  }

  /** @param {(request: Request) => void} send */
  #askAgain(send) {
    this.#send = send;
    for (const [id, { question }] of this.#waiting) send({ id, question });
  }
}
