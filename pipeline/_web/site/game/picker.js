// The dialog that chooses a deal. A page of numbers is one chunk of a pack.

import { PACKS } from "./catalog.js";
import { choiceOf, follow, linkFromText, nextDeal, today } from "./choosing.js";
import { openDialog } from "./dialogs.js";
import { buttonById, byId, find, html, onClick } from "./dom.js";
import { texts } from "./language.js";
import { explain } from "./problem.js";
import { progressIn } from "./progress.js";

/** @import { Catalog, Listed } from "./catalog.js" */
/** @import { Choice } from "./choosing.js" */
/** @import { Progress } from "./progress.js" */

export class Picker {
  #catalog;
  #start;
  #pack = "";
  #page = 0;
  /** @type {Listed | null} */
  #playing = null;

  /**
   * @param {Catalog} catalog
   * @param {(choice: Choice | Promise<Choice>) => Promise<void>} start
   */
  constructor(catalog, start) {
    this.#catalog = catalog;
    this.#start = start;
    onClick("play-next", () => this.#choose(nextDeal(catalog, this.#pack)));
    onClick("play-daily", () => this.#choose(follow(catalog, "#daily")));
    onClick("page-back", () => this.#showPage(this.#page - 1));
    onClick("page-forward", () => this.#showPage(this.#page + 1));
    byId("find").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#choose(follow(catalog, linkFromText(find("find-text", HTMLInputElement).value)));
    });
  }

  /** @param {Listed | null} playing */
  open(playing) {
    this.#playing = playing;
    find("find", HTMLFormElement).reset();
    byId("play-daily").hidden = !this.#catalog.hasDay(today());
    byId("levels").replaceChildren(...PACKS.map((pack) => this.#levelButton(pack)));
    const pack = playing?.pack ?? PACKS.find((name) => this.#catalog.count(name));
    byId("play-next").hidden = byId("pages").hidden = !pack;
    if (pack) this.#showPack(pack);
    openDialog("picker");
  }

  /** @param {Choice | Promise<Choice>} choice */
  #choose(choice) {
    this.#start(choice).catch(showProblem);
  }

  /** @param {string} pack */
  #levelButton(pack) {
    const { name, promise } = texts().packs[pack];
    const { played, won } = progressIn(pack);
    const count = this.#catalog.count(pack);
    const tally = count ? texts().tally(played.size, won.size, count) : texts().labels.notExported;
    return html(
      "button",
      { value: pack, disabled: !count, onclick: () => this.#showPack(pack) },
      html("b", {}, name),
      html("span", {}, promise),
      html("small", {}, tally),
    );
  }

  /** @param {string} pack */
  #showPack(pack) {
    this.#pack = pack;
    for (const button of byId("levels").querySelectorAll("button")) {
      button.ariaPressed = String(button.value === pack);
    }
    const number = this.#playing?.pack === pack ? this.#playing.number : progressIn(pack).last;
    const inPack = Math.min(Math.max(number, 1), this.#catalog.count(pack));
    this.#showPage(this.#catalog.chunkOf(inPack));
  }

  /** @param {number} page */
  async #showPage(page) {
    const pack = this.#pack;
    const count = this.#catalog.count(pack);
    const first = page * this.#catalog.chunkSize + 1;
    const last = Math.min(count, first + this.#catalog.chunkSize - 1);
    this.#page = page;
    buttonById("page-back").disabled = first === 1;
    buttonById("page-forward").disabled = last === count;
    byId("page-range").textContent = texts().range(first, last, count);
    byId("picker-error").textContent = "";
    byId("numbers").inert = true;
    const chunk = (await this.#catalog.chunk(pack, page).catch(showProblem)) ?? [];
    if (pack !== this.#pack || page !== this.#page) return;
    const progress = progressIn(pack);
    byId("numbers").replaceChildren(...chunk.map((listed) => this.#dealButton(listed, progress)));
    byId("numbers").inert = false;
  }

  /**
   * @param {Listed} listed
   * @param {Progress} progress
   */
  #dealButton(listed, { played, won }) {
    const { id } = listed.deal;
    const mark = won.has(id) ? "won" : played.has(id) ? "played" : "unplayed";
    const label = `${listed.number}: ${texts().labels[mark]}`;
    return html(
      "button",
      {
        className: mark,
        title: label,
        ariaLabel: label,
        ariaCurrent: String(id === this.#playing?.deal.id),
        onclick: () => this.#choose(choiceOf(listed)),
      },
      String(listed.number),
    );
  }
}

/** @param {unknown} error */
function showProblem(error) {
  byId("picker-error").textContent = explain(error);
  byId("picker-error").scrollIntoView({ block: "nearest" });
}
