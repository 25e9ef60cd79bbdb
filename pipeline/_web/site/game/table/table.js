// The table: the cards, and over each top card a button that takes clicks, drags and the keyboard.

import { FOUNDATIONS, isFoundation, PILES, suitOf } from "../../crescent/cards.js";
import { byId, find, html, icon } from "../page/dom.js";
import { texts } from "../page/language.js";
import { settings } from "../storage/settings.js";
import { CardLayer, putAt } from "./card-layer.js";
import { cardBox, layOut } from "./layout.js";

export const PLACES = [...FOUNDATIONS, ...PILES];

const felt = byId("felt");
const table = byId("table");
const cards = new CardLayer(table);

/** @param {(place: Place) => HTMLElement} make */
function oneForEachPlace(make) {
  const made = Object.fromEntries(PLACES.map((place) => [place, table.appendChild(make(place))]));
  for (const place of PLACES) made[place].dataset.place = place;
  return made;
}

/** The outline and caption of each place, under its cards. */
const bases = oneForEachPlace(() => html("div", { className: "base", ariaHidden: "true" }));

export const slots = oneForEachPlace((place) => {
  const slot = html("button", { className: "slot", tabIndex: place === PILES[0] ? 0 : -1 });
  if (place.startsWith("K")) slot.append(icon("swap"));
  return slot;
});

/** @type {Layout["spots"]} Where each place lies on the table. */
export let spots = {};
/** @type {CardMove | null} */
let arrow = null;
felt.addEventListener("scroll", drawArrow);

/** @param {Place} place */
export const topCard = (place) => cards.topCard(place);

/** @param {Place} place */
const topBox = (place) => cardBox(spots[place], Number(topCard(place)?.dataset.depth ?? 0));

/**
 * @param {Game} game
 * @param {CardMove | null} marked
 */
export function showTable(game, marked) {
  const room = { width: felt.clientWidth, height: felt.clientHeight, large: settings.large };
  const lengths = game.position.piles.map(({ length }) => length);
  const layout = layOut(room, lengths);
  table.hidden = false;
  table.style.height = `${layout.height}px`;
  table.style.setProperty("--card-width", `${layout.cardWidth}px`);
  spots = layout.spots;
  table.style.setProperty("--tray-left", `${spots.AC.x}px`);
  table.style.setProperty("--tray-bottom", `${spots.AC.y + spots.AC.height}px`);
  cards.show(game, layout);

  for (const place of PLACES) {
    const slot = slots[place];
    putAt(bases[place], spots[place]);
    putAt(slot, topBox(place));
    bases[place].dataset.caption = isFoundation(place) ? texts().directions[place[0]] : place;
    slot.ariaLabel = texts().contents(place, game.cardsAt(place).toReversed());
    slot.classList.toggle("source", place === marked?.from);
    slot.classList.toggle("target", place === marked?.to);
    slot.classList.toggle("met", isFoundation(place) && haveMet(game, suitOf(place)));
  }
  arrow = marked;
  drawArrow();
}

/** @type {(game: Game, suit: string) => boolean} */
export const haveMet = ({ position: { foundations } }, suit) =>
  foundations[`A${suit}`] + 1 === foundations[`K${suit}`];

/** @param {Place} place Whose top card cannot move. */
export function shake(place) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  topCard(place)?.animate({ translate: ["0", "-4px", "4px", "-3px", "2px", "0"] }, 280);
}

/** Where the foundations end in the window. Piles scroll away under them. */
export const trayBottom = () => slots.AC.getBoundingClientRect().bottom;

/**
 * The part of the window that a place is seen in, from its bottom card to its top card.
 * @param {Place} place
 */
export function extentOf(place) {
  const { left, right, bottom } = slots[place].getBoundingClientRect();
  const { top } = bases[place].getBoundingClientRect();
  return { left, right, bottom, top: isFoundation(place) ? top : Math.max(top, trayBottom()) };
}

/** It starts and ends low on the cards, clear of their ranks and suits. */
function drawArrow() {
  const path = find("arrow-path", SVGPathElement);
  if (!arrow) return path.removeAttribute("d");
  const [start, tip] = [arrow.from, arrow.to].map((place) => {
    const { x, y, width, height } = topBox(place);
    return { x: x + width / 2, y: y + height * 0.66 + (isFoundation(place) ? felt.scrollTop : 0) };
  });
  const [across, down] = [tip.x - start.x, tip.y - start.y];
  const bend = across > 0 ? 0.14 : -0.14;
  const control = { x: start.x + across / 2 - down * bend, y: start.y + down / 2 + across * bend };
  path.setAttribute("d", `M${start.x} ${start.y} Q${control.x} ${control.y} ${tip.x} ${tip.y}`);
}
