// What the player's clicks and drops mean. Nothing here touches the page.

import { isFoundation } from "../crescent/cards.js";
import { REDEAL } from "../crescent/notation.js";

/** @typedef {CardMove & { move: Move }} Option */
/** @typedef {keyof Texts["reminders"]} Reminder The rule that stood in the way. */

export class Play {
  /** @type {Move | null} The hint on show; it lasts until the position changes. */
  hinted = null;
  /** @type {{ options: Option[], taken: Option } | null} The last move, if a click made it. */
  #clicked = null;

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
  }

  /** Whether another click on the card just moved would send it somewhere else. */
  get hasAlternative() {
    return (this.#clicked?.options.length ?? 0) > 1;
  }

  /**
   * Where the top card of a place can go: ace foundation, king foundation, then piles.
   * @param {Place} place
   */
  options(place) {
    return this.game.legalMoves().flatMap((move) => {
      const moved = this.game.describe(move);
      return moved?.from === place ? [{ ...moved, move }] : [];
    });
  }

  /**
   * @param {Place} place
   * @returns {Option | Reminder}
   */
  click(place) {
    // A click on either end of the hint's arrow plays the hint, whatever else it might mean.
    const marked = this.hinted ? this.game.describe(this.hinted) : null;
    const isMarked = place === marked?.from || place === marked?.to;
    const options = this.options(isMarked ? marked.from : place);
    const hinted = options.find(({ move }) => move === this.hinted);
    if (hinted) return this.#take(options, hinted);
    if (this.#clicked?.taken.to === place) return this.#takeNext(this.#clicked);
    return options.length ? this.#take(options, options[0]) : this.#whyStuck(place);
  }

  /**
   * @param {Place} from
   * @param {Place} to
   * @returns {Option | Reminder}
   */
  drop(from, to) {
    const option = this.options(from).find((candidate) => candidate.to === to);
    if (option) {
      this.make(option.move);
      return option;
    }
    if (isFoundation(from)) return isFoundation(to) ? this.#whyStuck(from) : "noReturn";
    if (isFoundation(to)) return "foundationOrder";
    return this.game.cardsAt(to).length ? "pileOrder" : "emptyPile";
  }

  /** Whether one was left. */
  redeal() {
    const allowed = this.game.position.redealsLeft > 0;
    if (allowed) this.make(REDEAL);
    return allowed;
  }

  /** What the undone move did; null for a redeal. */
  undo() {
    const move = this.game.undo();
    this.hinted = this.#clicked = null;
    return move ? this.game.describe(move) : null;
  }

  /** @param {Move} move */
  make(move) {
    this.game.play(move);
    this.hinted = this.#clicked = null;
  }

  /**
   * @param {Option[]} options
   * @param {Option} taken
   */
  #take(options, taken) {
    this.make(taken.move);
    // A transfer has no alternative: another click on that card is a transfer back.
    if (!isFoundation(taken.from)) this.#clicked = { options, taken };
    return taken;
  }

  /**
   * @param {{ options: Option[], taken: Option }} clicked
   * @returns {Option | Reminder}
   */
  #takeNext({ options, taken }) {
    if (options.length === 1) {
      this.#clicked = null;
      return "onlyMove";
    }
    this.game.undo();
    return this.#take(options, options[(options.indexOf(taken) + 1) % options.length]);
  }

  /**
   * @param {Place} place
   * @returns {Reminder}
   */
  #whyStuck(place) {
    const { length } = this.game.cardsAt(place);
    if (isFoundation(place)) return length === 1 ? "startingCard" : "notMet";
    return length ? "noMove" : "emptyPile";
  }
}
