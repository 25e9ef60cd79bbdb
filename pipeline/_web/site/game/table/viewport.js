// A table taller than the window: a button says so, and the view follows a hint, an undo or a drag.

import { isFoundation } from "../../crescent/cards.js";
import { byId, onClick } from "../page/dom.js";
import { slots, trayBottom } from "./table.js";

const felt = byId("felt");
// Less than this hides no rank or suit.
const NEGLIGIBLE = 24;
// Room for the caption over a place.
const MARGIN = 20;
const GLIDING_MS = 150;
const EDGE = 56;
const FASTEST_PIXELS_A_MS = 0.7;

export const canScroll = () => felt.scrollHeight - felt.clientHeight >= NEGLIGIBLE;

/** The times of the last two scroll events. One alone is a jump, which has ended. */
let scrolledAt = [-Infinity, -Infinity];

/** @param {number} now */
export const isScrolling = (now) => now - scrolledAt[0] < GLIDING_MS;

export function watchScrolling() {
  const update = () => {
    byId("more").hidden = felt.scrollHeight - felt.clientHeight - felt.scrollTop < NEGLIGIBLE;
    felt.classList.toggle("scrolls", canScroll());
  };
  felt.addEventListener("scroll", ({ timeStamp }) => {
    scrolledAt = [scrolledAt[1], timeStamp];
    update();
  });
  const sizes = new ResizeObserver(() => requestAnimationFrame(update));
  for (const element of [felt, byId("table")]) sizes.observe(element);
  onClick("more", () => felt.scrollBy(0, felt.scrollHeight));
}

export function scrollToTop() {
  felt.scrollTo({ top: 0, behavior: "instant" });
}

/**
 * Scroll as little as shows the top cards of these places, or else of the last.
 * @param {Place[]} places
 */
export function reveal(...places) {
  if (!canScroll()) return;
  let way = 0;
  for (const place of places.filter((one) => !isFoundation(one))) {
    const { top, bottom } = slots[place].getBoundingClientRect();
    way = Math.max(way, bottom + 4 - felt.getBoundingClientRect().bottom);
    way = Math.min(way, top - MARGIN - trayBottom());
  }
  felt.scrollBy(0, way);
}

/**
 * Scroll for a card that is being dragged towards the top or the bottom of the window.
 * @param {number} y Of the pointer.
 * @param {number} way Below 0 if the card has been taken up, above 0 if down.
 * @param {number} ms Since the last call.
 */
export function scrollAtEdge(y, way, ms) {
  const { top, bottom } = felt.getBoundingClientRect();
  const depth = way < 0 ? top + EDGE - y : y - (bottom - EDGE);
  const speed = Math.min(Math.max(depth / EDGE, 0), 1) * FASTEST_PIXELS_A_MS;
  felt.scrollBy({ top: Math.sign(way) * Math.ceil(speed * ms), behavior: "instant" });
}
