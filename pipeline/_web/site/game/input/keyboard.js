// The keys. Each moves the focus, or presses the button on show that has it in `aria-keyshortcuts`.

import { byId } from "../page/dom.js";
import { moveFocus } from "../table/focus.js";
import { isHeldTooLong } from "./echoes.js";

/** Whether the last thing that the player used was a key. */
let isByKey = false;

export function listenToKeyboard() {
  document.addEventListener("pointerdown", () => (isByKey = false));
  document.addEventListener("keydown", (event) => {
    isByKey = true;
    if (!document.querySelector("dialog[open]") && !event.altKey) onKey(event);
  });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const typed = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const engraved = /^Key[A-Z]$/.test(event.code) ? event.code[3].toLowerCase() : "";
  // A Latin layout has the letters wherever it likes; any other goes by the key's place.
  const key = /^[a-z]$/.test(typed) ? typed : engraved || typed;
  const isChord = event.ctrlKey || event.metaKey;
  if (isChord && event.shiftKey) return;
  // The key engraved H gives the hint too, unless its letter has another use.
  const spare = engraved === "h" ? buttonFor("h") : null;
  const button = isChord ? buttonFor(`Control+${key}`) : (buttonFor(key) ?? spare);
  if (button) {
    event.preventDefault();
    if (!isHeldTooLong(event, button)) button.click();
  } else if (!isChord && key.startsWith("Arrow") && !byId("play-bar").hidden) {
    event.preventDefault();
    moveFocus(key);
  }
}

/** @param {string} key */
function buttonFor(key) {
  const button = document.querySelector(`[aria-keyshortcuts~="${CSS.escape(key)}" i]`);
  return button instanceof HTMLElement && button.offsetParent ? button : null;
}

/** With the focus on the marked card or button, Enter plays it. */
export function focusMarked() {
  const marked = document.querySelector(".slot.source, #redeal.marked");
  if (isByKey && marked instanceof HTMLElement) marked.focus();
}
