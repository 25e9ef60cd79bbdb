// Clicking and dragging cards, by mouse, pen or touch.

import { byId } from "./dom.js";
import { focusPlace } from "./focus.js";
import { texts } from "./language.js";
import { say } from "./screen.js";
import { extentOf, PLACES, slots, topCard } from "./table.js";

/** @import { Place } from "../crescent/crescent.js" */
/** @import { Session } from "./session.js" */

// A press that wanders less than this many pixels is still a click.
const DRAG_FROM = 8;

/** The browser follows some drags with a click, which must not move a second card. */
let wasDragged = false;
let isPressed = false;

/** @param {() => Session} session */
export function listenToPointer(session) {
  for (const place of PLACES) {
    slots[place].addEventListener("pointerdown", (press) => follow(press, place, session()));
    // Else Chromium takes a quick drag for a fling, and spends the next tap on stopping it.
    slots[place].addEventListener("touchmove", (move) => move.preventDefault(), { passive: false });
    slots[place].addEventListener("click", ({ detail: clicks }) => {
      if (clicks === 0) focusPlace(session().click(place));
      else if (!wasDragged) session().click(place);
    });
  }
  byId("table").addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest(".covered")) say(texts().reminders.covered);
  });
}

/**
 * Follow a press on a top card until it ends.
 * @param {PointerEvent} press
 * @param {Place} place
 * @param {Session} session
 */
function follow(press, place, session) {
  if (isPressed || press.button !== 0) return;
  wasDragged = false;
  const card = topCard(place);
  if (!card) return;
  isPressed = true;
  const slot = slots[place];
  const home = slot.getBoundingClientRect();
  const targets = session.targets(place);
  const pressing = new AbortController();

  /** @type {(type: `pointer${"move" | "up"}` | "lostpointercapture", act: (x: number, y: number) => void) => void} */
  const on = (type, act) =>
    slot.addEventListener(
      type,
      ({ pointerId, clientX, clientY }) => {
        if (pointerId === press.pointerId) act(clientX - press.clientX, clientY - press.clientY);
      },
      { signal: pressing.signal },
    );

  const release = () => {
    pressing.abort();
    isPressed = false;
    card.classList.remove("dragged");
    card.style.translate = "";
    for (const target of targets) slots[target].classList.remove("welcoming");
  };

  slot.setPointerCapture(press.pointerId);
  on("pointermove", (x, y) => {
    wasDragged ||= Math.hypot(x, y) >= DRAG_FROM;
    if (!wasDragged) return;
    card.classList.add("dragged");
    card.style.translate = `${x}px ${y}px`;
    for (const target of targets) slots[target].classList.add("welcoming");
  });
  on("pointerup", (x, y) => {
    release();
    // A key may have moved the card away while it was held.
    if (!wasDragged || topCard(place) !== card) return;
    const target = landing(new DOMRect(home.x + x, home.y + y, home.width, home.height), targets);
    if (target && target !== place) session.drop(place, target);
  });
  on("lostpointercapture", release);
}

/**
 * The place that a dropped card means: the one it covers most, with a strong lean to legal ones.
 * @param {DOMRect} card
 * @param {Place[]} targets
 */
function landing(card, targets) {
  const claims = PLACES.map((place) => {
    const { left, right, top, bottom } = extentOf(place);
    const width = Math.max(0, Math.min(right, card.right) - Math.max(left, card.left));
    const height = Math.max(0, Math.min(bottom, card.bottom) - Math.max(top, card.top));
    return { place, claim: width * height * (targets.includes(place) ? 4 : 1) };
  });
  return claims.filter(({ claim }) => claim > 0).sort((a, b) => b.claim - a.claim)[0]?.place;
}
