// Moving the keyboard's focus over the table, which is one stop for the Tab key.

import { PLACES, slots, spots } from "./table.js";
import { reveal } from "./viewport.js";

const currentPlace = () => PLACES.find((place) => slots[place].tabIndex === 0) ?? PLACES[0];

for (const slot of Object.values(slots)) {
  slot.addEventListener("focus", () => {
    slots[currentPlace()].tabIndex = -1;
    slot.tabIndex = 0;
  });
}

/** @param {Place} place */
export function focusPlace(place) {
  slots[place].focus({ preventScroll: true });
  reveal(place);
}

/** @param {string} arrow The name of an arrow key. */
export function moveFocus(arrow) {
  const place = currentPlace();
  if (document.activeElement !== slots[place]) return focusPlace(place);
  const way = arrow === "ArrowRight" || arrow === "ArrowDown" ? 1 : -1;
  const isAcross = arrow === "ArrowRight" || arrow === "ArrowLeft";
  const next = isAcross
    ? PLACES.at((PLACES.indexOf(place) + way) % PLACES.length)
    : inNextRow(place, way);
  focusPlace(next ?? place);
}

/**
 * The nearest place whose bottom card lies clear above or below that of the given one.
 * @param {Place} place
 * @param {number} way 1 for down, -1 for up.
 */
function inNextRow(place, way) {
  const from = spots[place];
  /** @param {Place} other */
  const distance = (other) => Math.hypot(spots[other].x - from.x, spots[other].y - from.y);
  const beyond = PLACES.filter((other) => (spots[other].y - from.y) * way > from.width);
  return beyond.sort((a, b) => distance(a) - distance(b))[0];
}
