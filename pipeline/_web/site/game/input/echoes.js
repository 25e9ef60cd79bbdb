// One gesture, one action. The second click of a double click and the repeats of a held key are
// echoes: by then another card, button or dialog may lie under them, so they are dropped here,
// before anything sees them. A control with `data-repeats`, such as Undo, takes its own echoes.

// A second click on the same card or button may be meant, as for the next card of a pile, so only
// the quickest are echoes. One on something that has only just appeared there is seldom meant.
const SAME_TARGET_MS = 250;
const NEW_TARGET_MS = 400;
const SAME_SPOT = 24;

/** @typedef {{ time: number, repeating: Element | null }} Act */

/** @type {(Act & { x: number, y: number, target: Element, box: DOMRect }) | null} The last click that counted. */
let clicked = null;
/** @type {(Act & { key: string, dialog: Element | null }) | null} The last key that went down. */
let typed = null;
/** The kind of pointer that has been pressed since that click, if any. */
let pressedBy = "";

/** @param {EventTarget | null} target */
const repeating = (target) => (target instanceof Element ? target.closest("[data-repeats]") : null);

/** @type {(act: Act | null, target: EventTarget | null) => boolean} */
const repeats = (act, target) => Boolean(act?.repeating && act.repeating === repeating(target));

export function ignoreEchoes() {
  addEventListener("pointerdown", ({ pointerType }) => (pressedBy = pointerType || "mouse"), true);
  addEventListener("click", onClick, true);
  addEventListener("keydown", onKey, true);
}

/** @param {MouseEvent} click */
function onClick(click) {
  // A key's click has no count, and the one that a label passes on has no press of its own.
  if (click.detail === 0 || !pressedBy) return;
  if (isEcho(click) && !repeats(clicked, click.target)) {
    drop(click);
  } else {
    const { clientX: x, clientY: y, timeStamp: time } = click;
    const target = controlOf(click);
    const box = target.getBoundingClientRect();
    clicked = { x, y, time, target, box, repeating: repeating(target) };
  }
  pressedBy = "";
}

/** @param {MouseEvent} click */
function isEcho(click) {
  const { clientX: x, clientY: y, timeStamp, detail } = click;
  if (!clicked || Math.hypot(x - clicked.x, y - clicked.y) > SAME_SPOT) return false;
  // A browser counts a mouse's clicks by the system's own setting, but not all of them count taps.
  if (pressedBy === "mouse" && detail < 2) return false;
  const { left, right, top, bottom } = clicked.box;
  const elapsed = timeStamp - clicked.time;
  if (controlOf(click) === clicked.target) return elapsed < SAME_TARGET_MS;
  const isNeighbour = x < left || x > right || y < top || y > bottom;
  return !isNeighbour && elapsed < NEW_TARGET_MS;
}

/** @param {MouseEvent} click */
function controlOf(click) {
  const target = /** @type {Element} */ (click.target);
  return target.closest("button, label, summary") ?? target;
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target, timeStamp: time } = event;
  const dialog = document.querySelector("dialog[open]");
  const isTyping = key === " " && target instanceof HTMLInputElement;
  if ((key === "Enter" || key === " ") && !isTyping) {
    const isTwice = typed?.key === key && time - typed.time < NEW_TARGET_MS;
    if (event.repeat ? !repeats(typed, target) : isTwice && typed?.dialog !== dialog) {
      return drop(event);
    }
  }
  if (!event.repeat) typed = { key, time, dialog, repeating: repeating(target) };
}

/**
 * For a key that stands for a button: whether this press is an echo.
 * @param {KeyboardEvent} event
 * @param {Element} button
 */
export function isHeldTooLong(event, button) {
  if (!event.repeat && typed) typed.repeating = repeating(button);
  return event.repeat && !repeats(typed, button);
}

/** @param {Event} event */
function drop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
