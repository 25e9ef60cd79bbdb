// The keys. Each presses a button of the bar on show, or moves the focus.

import { isDialogOpen } from "../dialogs/dialogs.js";
import { byId } from "../page/dom.js";
import { moveFocus } from "../table/focus.js";
import { isHeldTooLong } from "./echoes.js";

/** @type {Record<string, string | undefined>} From a key to the id of its button. */
const PLAY_KEYS = {
  h: "hint",
  w: "can-win",
  r: "redeal",
  f: "finish",
  u: "undo",
  z: "undo",
  Backspace: "undo",
};

/** @type {Record<string, string | undefined>} */
const REPLAY_KEYS = {
  ArrowLeft: "replay-back",
  ArrowRight: "replay-forward",
  Escape: "replay-close",
};

/** Whether the last thing that the player used was a key. */
let isByKey = false;

export function listenToKeyboard() {
  byId("hint").addEventListener("hinted", focusMarked);
  document.addEventListener("pointerdown", () => (isByKey = false));
  document.addEventListener("keydown", (event) => {
    isByKey = true;
    if (isDialogOpen() || event.altKey) return;
    if (!byId("play-bar").hidden) duringPlay(event);
    else if (!byId("replay-bar").hidden) press(event, REPLAY_KEYS[event.key]);
  });
}

/** @param {KeyboardEvent} event */
function duringPlay(event) {
  const typed = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const engraved = /^Key[A-Z]$/.test(event.code) ? event.code[3].toLowerCase() : "";
  // A Latin layout has the letters wherever it likes; any other goes by the key's place.
  const key = /^[a-z]$/.test(typed) ? typed : engraved || typed;
  if (event.ctrlKey || event.metaKey) {
    if (key === "z" && !event.shiftKey) press(event, "undo");
  } else if (key.startsWith("Arrow")) {
    event.preventDefault();
    moveFocus(key);
  } else {
    const button = PLAY_KEYS[key] ?? (engraved === "h" ? "hint" : undefined);
    press(event, button);
  }
}

/** With the focus on the marked card or button, Enter plays it. */
function focusMarked() {
  const marked = document.querySelector(".slot.source, #redeal.marked");
  if (isByKey && marked instanceof HTMLElement) marked.focus();
}

/**
 * @param {KeyboardEvent} event
 * @param {string | undefined} button
 */
function press(event, button) {
  if (!button) return;
  event.preventDefault();
  if (!isHeldTooLong(event, byId(button))) byId(button).click();
}
