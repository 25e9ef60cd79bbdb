// Things that go wrong outside the game and that the player is told about.

export class Problem extends Error {
  /**
   * @param {keyof Texts["problems"]} kind
   * @param {string} [detail] For whoever keeps the site. It is English, so only English shows it.
   */
  constructor(kind, detail) {
    super(kind);
    this.kind = kind;
    /** @type {Words} */
    this.words = ({ problems, language }) =>
      problems[kind] + (detail && language === "en" ? ` (${detail})` : "");
  }

  /** Whether the site is at fault, so that asking again may help. */
  get isOutage() {
    return this.kind === "notLoaded" || this.kind === "unusable";
  }
}

/**
 * Any error but a problem is a fault of the game, and is thrown on.
 * @param {unknown} error
 */
export function asProblem(error) {
  if (error instanceof Problem) return error;
  throw error;
}
