// The 104 card elements. Each lives as long as the page and is only ever moved, so that the style
// sheet can glide it from place to place whatever happened: a move, an undo, a redeal, a new deal.

import { html } from "../page/dom.js";
import { settings } from "../storage/settings.js";
import { cardFace } from "./card-face.js";
import { cardBox } from "./layout.js";

/** @import { Box } from "./layout.js" */

// Added to the depth of a card that has just moved, so that it flies over the others.
const IN_FLIGHT = 100;
// Styling and painting all 104 faces in one frame would freeze the page.
const FACES_A_FRAME = 15;

// A frame's own callback runs before it is painted, and a timer set there runs after.
const afterPaint = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

/**
 * @param {HTMLElement} element
 * @param {Box} box
 */
export function putAt({ style }, { x, y, width, height }) {
  style.transform = `translate(${x}px, ${y}px)`;
  style.width = `${width}px`;
  style.height = `${height}px`;
}

export class CardLayer {
  #parent;
  /** @type {Record<Place, HTMLElement[]>} Bottom card first. */
  #stacks = {};
  #style = "";

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.#parent = parent;
  }

  /** @param {Place} place */
  topCard(place) {
    return this.#stacks[place].at(-1);
  }

  /**
   * @param {Game} game
   * @param {Layout} layout
   */
  show(game, { spots, face }) {
    const places = Object.keys(spots);
    const lifted = places.flatMap((place) => this.#liftChanged(place, game.cardsAt(place)));
    for (const place of places) {
      const stack = this.#stacks[place];
      const resting = stack.length;
      const cards = game.cardsAt(place);
      for (const card of cards.slice(resting)) stack.push(this.#take(card, place, lifted));
      for (const [depth, element] of stack.entries()) {
        putAt(element, cardBox(spots[place], depth));
        element.style.setProperty("--order", String(depth < resting ? depth : depth + IN_FLIGHT));
        element.classList.toggle("covered", depth < cards.length - 1);
        element.classList.toggle("buried", depth < cards.length - 2 && spots[place].step === 0);
        Object.assign(element.dataset, { place, depth });
      }
    }
    this.#drawFaces(face);
  }

  /**
   * Take from a place every element from the first one that is no longer right.
   * @param {Place} place
   * @param {readonly Card[]} cards
   */
  #liftChanged(place, cards) {
    const stack = (this.#stacks[place] ??= []);
    const changed = stack.findIndex((element, depth) => element.dataset.card !== cards[depth]);
    return changed < 0 ? [] : stack.splice(changed);
  }

  /**
   * Of two like cards, one that is already in the place stays there, as in a redeal.
   * @param {Card} card
   * @param {Place} place
   * @param {HTMLElement[]} lifted
   */
  #take(card, place, lifted) {
    const alike = lifted.filter(({ dataset }) => dataset.card === card);
    const element = alike.find(({ dataset }) => dataset.place === place) ?? alike[0];
    if (element) return lifted.splice(lifted.indexOf(element), 1)[0];
    const made = html("div", { className: "card", ariaHidden: "true" });
    made.dataset.card = card;
    return this.#parent.appendChild(made);
  }

  /**
   * The top cards come first.
   * @param {Face} face
   */
  async #drawFaces(face) {
    const style = `${settings.language} ${face}`;
    if (style === this.#style) return;
    this.#style = style;
    const stacks = Object.values(this.#stacks);
    const waiting = [
      ...stacks.flatMap((stack) => stack.slice(-1)),
      ...stacks.flatMap((stack) => stack.slice(0, -1)),
    ];
    while (waiting.length && style === this.#style) {
      for (const element of waiting.splice(0, FACES_A_FRAME)) {
        element.replaceChildren(cardFace(element.dataset.card ?? "", face));
      }
      await afterPaint();
    }
  }
}
