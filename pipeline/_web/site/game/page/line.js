// A line that talks to the player, and may offer a button or two. It follows the language.

import { byId, html } from "./dom.js";
import { texts } from "./language.js";

/** @typedef {(texts: Texts) => string} Words */
/** @typedef {{ name: string, words: Words, act: () => unknown }} Offer */

/** @type {Line[]} */
const lines = [];

/** @type {(key: keyof Texts["messages"]) => Words} */
export const message = (key) => (said) => said.messages[key];

/** @type {(label: keyof Texts["labels"], act: () => unknown) => Offer} */
export const offer = (label, act) => ({ name: label, words: (said) => said.labels[label], act });

export class Line {
  #text;
  #buttons = html("span", { className: "offers" });
  /** @type {Words | null} */
  #words = null;
  /** @type {Offer[]} */
  #offers = [];

  /** @param {string} id Of the element for its text. The buttons go after it. */
  constructor(id) {
    this.#text = byId(id);
    this.#text.after(this.#buttons);
    lines.push(this);
  }

  /**
   * @param {Words | null} words Null clears the line.
   * @param {Offer[]} offers
   */
  say(words, ...offers) {
    this.#words = words;
    this.#offers = offers;
    this.show();
  }

  show() {
    this.#text.textContent = this.#words?.(texts()) ?? "";
    this.#text.parentElement?.classList.toggle("silent", !this.#words);
    const buttons = this.#offers.map(({ name, words, act }) =>
      html("button", { name, type: "button", onclick: () => act() }, words(texts())),
    );
    this.#buttons.replaceChildren(...buttons);
  }
}

export function translateLines() {
  for (const line of lines) line.show();
}
