// Things that go wrong outside the game and that the player is told about.

import { texts } from "./language.js";

/** @import { Texts } from "./texts/en.js" */

export class Problem extends Error {
  /**
   * @param {keyof Texts["problems"]} kind
   * @param {string} [detail] For whoever keeps the site; it is not translated.
   */
  constructor(kind, detail) {
    super(texts().problems[kind] + (detail ? ` (${detail})` : ""));
  }
}

/**
 * The message of a problem. Any other error is a fault of the game and is thrown on.
 * @param {unknown} error
 */
export function explain(error) {
  if (error instanceof Problem) return error.message;
  throw error;
}
