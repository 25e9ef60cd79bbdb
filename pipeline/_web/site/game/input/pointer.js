// Clicks, taps and drags on the table, by mouse, pen or touch.

import { byId } from "../page/dom.js";
import { say } from "../page/screen.js";
import { focusPlace } from "../table/focus.js";
import { PLACES, slots } from "../table/table.js";
import { Press } from "./press.js";

/** @import { Session } from "../session.js" */

/** @type {Press | undefined} The latest one. */
let press;

/** @param {() => Session} session */
export function listenToPointer(session) {
  for (const place of PLACES) {
    const slot = slots[place];
    slot.addEventListener("pointerdown", (down) => {
      if (down.button === 0 && !press?.isDown) press = new Press(down, place, session);
    });
    // Else Chromium takes a quick drag for a fling, and spends the next tap on stopping it.
    slot.addEventListener("touchmove", (move) => press?.ownsFinger && prevent(move), {
      passive: false,
    });
    slot.addEventListener("touchend", clickForTap);
    slot.addEventListener("contextmenu", (menu) => press?.isDown && prevent(menu));
    slot.addEventListener("click", ({ detail: clicks }) => {
      if (clicks === 0) focusPlace(session().click(place));
      // The browser follows some drags with a click, which must not move a second card.
      else if (press?.isTap ?? true) session().click(place);
    });
  }
  byId("table").addEventListener("click", ({ target }) => {
    const isCovered = target instanceof Element && target.closest(".covered");
    if (isCovered) say((texts) => texts.reminders.covered);
  });
}

/** @param {Event} event */
function prevent(event) {
  if (event.cancelable) event.preventDefault();
}

/**
 * Browsers make no click of a tap that slides or lingers, so every tap gets one from here.
 * @param {TouchEvent} end
 */
function clickForTap(end) {
  if (!end.cancelable) return;
  end.preventDefault();
  if (!press?.isTap || press.isDown || end.target !== slots[press.place]) return;
  const [{ clientX, clientY }] = end.changedTouches;
  const click = new MouseEvent("click", { bubbles: true, detail: 1, clientX, clientY });
  // The time of the tap, which a busy page learns of late.
  end.target.dispatchEvent(Object.defineProperty(click, "timeStamp", { value: end.timeStamp }));
}
