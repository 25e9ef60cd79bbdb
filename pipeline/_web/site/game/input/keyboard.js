// The keys. Each presses a button of the bar on show, or moves the focus.

import { isDialogOpen } from "../dialogs/dialogs.js";
import { byId } from "../page/dom.js";
import { moveFocus } from "../table/focus.js";
import { isHeldTooLong } from "./echoes.js";

/** @type {Record<string, string | undefined>} From a key to the id of its button. */
const PLAY_KEYS = { h: "hint", w: "can-win", r: "redeal", u: "undo", z: "undo", Backspace: "undo" };

/** @type {Record<string, string | undefined>} */
const REPLAY_KEYS = {
  ArrowLeft: "replay-back",
  ArrowRight: "replay-forward",
  Escape: "replay-close",
};

/** Whether a key asked for a hint that has not come yet. */
let awaitsHint = false;

export function listenToKeyboard() {
  byId("hint").addEventListener("hinted", focusMarked);
  document.addEventListener("pointerdown", () => (awaitsHint = false));
  document.addEventListener("keydown", (event) => {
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
    awaitsHint = button === "hint";
    press(event, button);
  }
}

/** With the focus on what the hint marks, Enter plays it. */
function focusMarked() {
  const marked = document.querySelector(".slot.source, #redeal.marked");
  if (awaitsHint && marked instanceof HTMLElement) marked.focus();
  awaitsHint = false;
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
