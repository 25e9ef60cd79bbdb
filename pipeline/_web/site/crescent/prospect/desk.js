// Answers questions one at a time, in slices, so that its thread can draw or hear of a cancellation.

import * as questions from "./questions.js";

/** @import { GameRecord } from "../crescent.js" */

/** @typedef {{ kind: keyof typeof questions, record: GameRecord, budget: number }} Question */
/** @typedef {{ id: number, question?: Question }} Request Without a question, it cancels. */
/** @typedef {{ id: number, answer?: object, error?: unknown }} Reply */

const SLICE_MILLISECONDS = 12;

export class Desk {
  /** @type {Map<number, Generator<void, object>>} The oldest is first. */
  #work = new Map();
  #isBusy = false;
  #reply;

  /** @param {(reply: Reply) => void} reply */
  constructor(reply) {
    this.#reply = reply;
  }

  /** @param {Request} request */
  receive({ id, question }) {
    if (!question) this.#work.delete(id);
    else this.#work.set(id, questions[question.kind](question.record, question.budget));
    this.#schedule();
  }

  #schedule() {
    if (this.#isBusy || this.#work.size === 0) return;
    this.#isBusy = true;
    setTimeout(() => {
      this.#isBusy = false;
      // Browsers hold back a timer for some milliseconds, which may as well pass while it works.
      this.#schedule();
      this.#workOneSlice();
    });
  }

  #workOneSlice() {
    const end = performance.now() + SLICE_MILLISECONDS;
    for (const [id, work] of this.#work) {
      try {
        let step = work.next();
        while (!step.done && performance.now() < end) step = work.next();
        if (!step.done) return;
        this.#reply({ id, answer: step.value });
      } catch (error) {
        this.#reply({ id, error });
      }
      this.#work.delete(id);
    }
  }
}
