// The table: the cards, and over each top card a button that takes clicks, drags and the keyboard.

import { FOUNDATIONS, isFoundation, PILES, suitOf } from "../../crescent/cards.js";
import { byId, find, html, icon } from "../page/dom.js";
import { texts } from "../page/language.js";
import { settings } from "../storage/settings.js";
import { CardLayer, putAt } from "./card-layer.js";
import { cardBox, layOut } from "./layout.js";

/** @import { CardMove, Game, Place } from "../../crescent/crescent.js" */
/** @import { Box } from "./layout.js" */

export const PLACES = [...FOUNDATIONS, ...PILES];

const felt = byId("felt");
const table = byId("table");
const cards = new CardLayer(table);

/**
 * @param {(place: Place) => HTMLElement} make
 * @returns {Record<Place, HTMLElement>}
 */
const oneForEachPlace = (make) =>
  Object.fromEntries(PLACES.map((place) => [place, table.appendChild(make(place))]));

/** The outline and caption of each place, under its cards. */
const bases = oneForEachPlace(() => html("div", { className: "base", ariaHidden: "true" }));

export const slots = oneForEachPlace((place) => {
  const slot = html("button", { className: "slot", tabIndex: place === PILES[0] ? 0 : -1 });
  slot.dataset.place = place;
  if (isFoundation(place) && place.startsWith("K")) slot.append(icon("swap"));
  return slot;
});

/** @param {Place} place */
export const topCard = (place) => cards.topCard(place);

/**
 * @param {Game} game
 * @param {CardMove | null} marked
 */
export function showTable(game, marked) {
  const room = { width: felt.clientWidth, height: felt.clientHeight, large: settings.large };
  const layout = layOut(
    room,
    game.position.piles.map(({ length }) => length),
  );
  table.hidden = false;
  table.style.height = `${layout.height}px`;
  table.style.setProperty("--card-width", `${layout.cardWidth}px`);
  cards.show(game, layout);

  /** @param {Place} place */
  const topBox = (place) => cardBox(layout.spots[place], game.cardsAt(place).length - 1);
  for (const place of PLACES) {
    const slot = slots[place];
    putAt(bases[place], layout.spots[place]);
    putAt(slot, topBox(place));
    bases[place].dataset.caption = isFoundation(place) ? texts().directions[place[0]] : place;
    slot.ariaLabel = texts().contents(place, game.cardsAt(place).toReversed());
    slot.classList.toggle("source", place === marked?.from);
    slot.classList.toggle("target", place === marked?.to);
    slot.classList.toggle("met", isFoundation(place) && haveMet(game, suitOf(place)));
  }
  const outline = marked ? arrow(topBox(marked.from), topBox(marked.to)) : "";
  find("arrow-path", SVGPathElement).setAttribute("d", outline);
}

/** @type {(game: Game, suit: string) => boolean} */
const haveMet = ({ position: { foundations } }, suit) =>
  foundations[`A${suit}`] + 1 === foundations[`K${suit}`];

export const isMotionUnwanted = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/**
 * Shake a top card that cannot move.
 * @param {Place} place
 */
export function shake(place) {
  if (isMotionUnwanted()) return;
  topCard(place)?.animate({ translate: ["0", "-4px", "4px", "-3px", "2px", "0"] }, 280);
}

/**
 * The part of the window that a place covers, from its bottom card to its top card.
 * @param {Place} place
 */
export function extentOf(place) {
  const { x, y, width } = bases[place].getBoundingClientRect();
  return new DOMRect(x, y, width, slots[place].getBoundingClientRect().bottom - y);
}

/**
 * A shape that widens from a point on one card to an arrowhead on the other. It starts and ends
 * low on the cards, clear of their ranks and suits.
 * @param {Box} from
 * @param {Box} to
 */
function arrow(from, to) {
  const [start, tip] = [from, to].map((box) => ({
    x: box.x + box.width / 2,
    y: box.y + box.height * 0.66,
  }));
  const [across, down] = [tip.x - start.x, tip.y - start.y];
  const bend = across > 0 ? 0.14 : -0.14;
  const control = { x: start.x + across / 2 - down * bend, y: start.y + down / 2 + across * bend };
  const heading = Math.atan2(tip.y - control.y, tip.x - control.x);
  const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
  const unit = Math.max(3, to.width / 18);

  /** @type {(point: { x: number, y: number }, back: number, aside: number) => string} */
  const near = ({ x, y }, back, aside) =>
    `${x - unit * (back * cos + aside * sin)} ${y - unit * (back * sin - aside * cos)}`;
  return [
    `M${near(start, 0, 0.3)} Q${near(control, 0, 0.8)} ${near(tip, 4.5, 1)}`,
    `L${near(tip, 5, 3)} ${near(tip, 0, 0)} ${near(tip, 5, -3)} ${near(tip, 4.5, -1)}`,
    `Q${near(control, 0, -0.8)} ${near(start, 0, -0.3)}Z`,
  ].join(" ");
}
