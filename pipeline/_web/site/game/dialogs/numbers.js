// The picker's grid of numbers. A page is one chunk of a list.

import { choiceInTurn } from "../deals/choice.js";
import { buttonById, byId, html, onClick } from "../page/dom.js";
import { texts } from "../page/language.js";
import { Wait } from "../page/wait.js";
import { progressIn } from "../storage/progress.js";

/** @import { Catalog, Listed } from "../deals/catalog.js" */
/** @import { Choice } from "../deals/choice.js" */
/** @import { List } from "../deals/list.js" */
/** @import { Tell } from "../page/wait.js" */

export class Numbers {
  #tell;
  #choose;
  #wait = new Wait();
  /** @type {{ catalog: Catalog, list: List, playing?: Choice } | undefined} */
  #shown;
  #page = 0;
  /** @type {Listed[]} */
  #deals = [];

  /**
   * @param {Tell} tell
   * @param {(choice: () => Promise<Choice>) => void} choose
   */
  constructor(tell, choose) {
    this.#tell = tell;
    this.#choose = choose;
    onClick("page-back", () => this.#turnTo(this.#page - 1));
    onClick("page-forward", () => this.#turnTo(this.#page + 1));
  }

  /**
   * Show the page with the deal being played, or else with the player's place.
   * @param {Catalog} catalog
   * @param {List} list
   * @param {Choice} [playing]
   */
  show(catalog, list, playing) {
    this.#shown = { catalog, list, playing };
    const { listing } = playing ?? {};
    const number = listing?.key === list.key ? listing.number : progressIn(list.key).last;
    this.#turnTo(catalog.chunkOf(Math.min(Math.max(number, 1), list.last)));
  }

  /** Draw the numbers with the marks that they have now. */
  mark() {
    if (!this.#shown) return;
    const { list, playing } = this.#shown;
    const { played, won } = progressIn(list.key);
    const buttons = this.#deals.map((listed) => {
      const { id } = listed.deal;
      const mark = won.has(id) ? "won" : played.has(id) ? "played" : "unplayed";
      const label = `${listed.number}: ${texts().labels[mark]}`;
      const ariaCurrent = String(id === playing?.id);
      const onclick = () => this.#choose(async () => choiceInTurn(listed));
      const properties = { className: mark, title: label, ariaLabel: label, ariaCurrent, onclick };
      return html("button", properties, String(listed.number));
    });
    byId("numbers").replaceChildren(...buttons);
  }

  /** @param {number} page */
  #turnTo(page) {
    if (!this.#shown) return;
    const { catalog, list } = this.#shown;
    const first = page * catalog.chunkSize + 1;
    const last = Math.min(list.last, first + catalog.chunkSize - 1);
    this.#page = page;
    buttonById("page-back").disabled = first === 1;
    buttonById("page-forward").disabled = last === list.last;
    byId("page-range").textContent = texts().range(first, last, list.last);
    byId("numbers").inert = true;
    this.#wait.for(
      () => catalog.chunk(list, page),
      this.#tell,
      (deals) => {
        this.#deals = deals;
        this.mark();
        byId("numbers").inert = false;
      },
    );
  }
}
