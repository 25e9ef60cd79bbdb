// Waiting for the network in plain view: a word when it is slow, and a way to try again.

import { abortRequests, lookAfresh } from "../deals/catalog.js";
import { message, offer } from "./line.js";
import { asProblem } from "./problem.js";

/** @typedef {(words: Words | null, ...offers: Offer[]) => void} Tell */

const NOTICED_MS = 150;
const SLOW_MS = 3000;

/** It waits for one thing at a time: whatever was asked for earlier is no longer wanted. */
export class Wait {
  /** @type {{ tell: Tell, hasSpoken: boolean } | null} */
  #present = null;

  /**
   * @template T
   * @param {() => Promise<T>} fetch
   * @param {Tell} tell
   * @param {(found: T) => void} use
   * @param {(problem: Problem) => unknown} [onRefusal] For a problem that is no outage.
   */
  async for(fetch, tell, use, onRefusal) {
    this.stop();
    const asked = { tell, hasSpoken: false };
    this.#present = asked;
    /** @type {Tell} */
    const speak = (...said) => {
      if (this.#present !== asked) return;
      asked.hasSpoken = true;
      tell(...said);
    };
    const retry = offer("retry", async () => {
      this.stop();
      await abortRequests();
      this.for(fetch, tell, use, onRefusal);
    });
    const timers = [
      setTimeout(() => speak(message("loading")), NOTICED_MS),
      setTimeout(() => speak(message("slow"), retry), SLOW_MS),
    ];
    try {
      const found = await lookAfresh(fetch);
      if (this.#present !== asked) return;
      this.stop();
      use(found);
    } catch (error) {
      const problem = asProblem(error);
      if (this.#present !== asked) return;
      if (problem.isOutage) return speak(problem.words, retry);
      this.#present = null;
      tell(problem.words);
      onRefusal?.(problem);
    } finally {
      timers.forEach(clearTimeout);
    }
  }

  /**
   * @param {Tell} [tell] If given, only a wait that speaks through it is stopped.
   * @returns {boolean} Whether there was one to stop.
   */
  stop(tell) {
    const stopped = this.#present;
    if (!stopped || (tell && tell !== stopped.tell)) return false;
    this.#present = null;
    if (stopped.hasSpoken) stopped.tell(null);
    return true;
  }
}
