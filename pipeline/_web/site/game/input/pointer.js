// Clicks, taps and drags on the table, by mouse, pen or touch.

import { playing } from "../navigation.js";
import { byId } from "../page/dom.js";
import { say } from "../page/screen.js";
import { focusPlace } from "../table/focus.js";
import { extentOf, PLACES, slots, topCard } from "../table/table.js";
import { canScroll, isScrolling, scrollAtEdge } from "../table/viewport.js";

/** @type {Press | undefined} The latest one. */
let press;

export function listenToPointer() {
  for (const place of PLACES) {
    const slot = slots[place];
    slot.addEventListener("pointerdown", (down) => {
      if (down.button === 0 && !press?.isDown) press = new Press(down, place);
    });
    // Else Chromium takes a quick drag for a fling, and spends the next tap on stopping it.
    slot.addEventListener("touchmove", (move) => press?.ownsFinger && prevent(move), {
      passive: false,
    });
    slot.addEventListener("touchend", clickForTap);
    slot.addEventListener("contextmenu", (menu) => press?.isDown && prevent(menu));
    slot.addEventListener("click", ({ detail: clicks }) => {
      if (clicks === 0) playByKey(place);
      // The browser follows some drags with a click, which must not move a second card.
      else if (press?.isTap ?? true) playing()?.click(place);
    });
  }
  byId("table").addEventListener("click", ({ target }) => {
    const isCovered = target instanceof Element && target.closest(".covered");
    if (isCovered) say((texts) => texts.reminders.covered);
  });
}

/**
 * The focus follows the card, unless it has gone on to the next marked move.
 * @param {Place} place
 */
function playByKey(place) {
  const arrived = playing()?.click(place);
  if (arrived && !playing()?.isLeading) focusPlace(arrived);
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

// In pixels: the card starts to follow at the first, but the press is a tap until the second.
const FOLLOWS_FROM = 8;
const TAP_SLIDE = 18;
// On a table that scrolls, a finger takes a card by going sideways or by resting on it this long.
const HOLD_MS = 300;

/** One press on a top card, until it ends as a tap, a drag or a swipe that scrolls the table. */
class Press {
  isDown = true;
  isTap = true;
  #down;
  #pointer;
  #card;
  /** @type {Place[]} */
  #targets = [];
  #home;
  #maySwipe;
  /** @type {"pressed" | "dragged" | "swiped"} */
  #state = "pressed";
  #listening = new AbortController();

  /**
   * @param {PointerEvent} down
   * @param {Place} place
   */
  constructor(down, place) {
    this.place = place;
    this.#down = this.#pointer = down;
    this.#card = topCard(place);
    this.#home = slots[place].getBoundingClientRect();
    this.#maySwipe = down.pointerType !== "mouse" && canScroll();
    // A finger that lands on a moving table only stops it.
    if (down.pointerType !== "mouse" && isScrolling(down.timeStamp)) this.isTap = false;
    slots[place].setPointerCapture(down.pointerId);
    this.#on("pointermove", (move) => this.#move(move));
    this.#on("pointerup", () => this.#letGo());
    this.#on("pointercancel", () => (this.isTap = false));
    this.#on("lostpointercapture", () => this.#end());
    if (this.#maySwipe) setTimeout(() => this.#showHeld(), HOLD_MS);
  }

  /** Whether the browser must leave the finger's moves to the game. */
  get ownsFinger() {
    return !this.#maySwipe || this.#state === "dragged";
  }

  /**
   * @param {`pointer${"move" | "up" | "cancel"}` | "lostpointercapture"} type
   * @param {(event: PointerEvent) => unknown} act
   */
  #on(type, act) {
    /** @param {PointerEvent} event */
    const listener = (event) => event.pointerId === this.#down.pointerId && act(event);
    slots[this.place].addEventListener(type, listener, { signal: this.#listening.signal });
  }

  #showHeld() {
    if (this.isDown && this.#state === "pressed") this.#card?.classList.add("held");
  }

  /** How far the pointer has come in the window. */
  get #offset() {
    const [from, to] = [this.#down, this.#pointer];
    return { x: to.clientX - from.clientX, y: to.clientY - from.clientY };
  }

  /** @param {PointerEvent} move */
  #move(move) {
    this.#pointer = move;
    const { x, y } = this.#offset;
    if (Math.hypot(x, y) > TAP_SLIDE) this.isTap = false;
    if (this.#state === "pressed" && Math.hypot(x, y) >= FOLLOWS_FROM) {
      const isHeld = move.timeStamp - this.#down.timeStamp >= HOLD_MS;
      const isSwipe = this.#maySwipe && !isHeld && Math.abs(y) > Math.abs(x);
      this.#state = isSwipe ? "swiped" : "dragged";
      if (!isSwipe) this.#lift();
    }
    if (this.#state === "dragged") this.#follow();
  }

  #lift() {
    this.#targets = (playing()?.play.options(this.place) ?? []).map(({ to }) => to);
    this.#card?.classList.add("dragged");
    for (const target of this.#targets) slots[target].classList.add("welcoming");
    let before = performance.now();
    const scroll = () => {
      if (!this.isDown) return;
      const [now, { y }] = [performance.now(), this.#offset];
      if (Math.abs(y) > TAP_SLIDE) scrollAtEdge(this.#pointer.clientY, y, now - before);
      before = now;
      this.#follow();
      requestAnimationFrame(scroll);
    };
    if (canScroll()) requestAnimationFrame(scroll);
  }

  #follow() {
    const { x, y } = this.#offset;
    const scrolled = this.#home.y - slots[this.place].getBoundingClientRect().y;
    this.#card?.style.setProperty("translate", `${x}px ${y + scrolled}px`);
  }

  #letGo() {
    this.#end();
    // A key or another tab may have moved the card away while it was held.
    if (topCard(this.place) !== this.#card) this.isTap = false;
    else if (this.#card && this.#state === "dragged" && !this.isTap) this.#drop();
  }

  #drop() {
    const [{ x, y }, home] = [this.#offset, this.#home];
    const target = landing(new DOMRect(home.x + x, home.y + y, home.width, home.height));
    if (target && target !== this.place) playing()?.drop(this.place, target);
  }

  #end() {
    this.#listening.abort();
    this.isDown = false;
    this.#card?.classList.remove("held", "dragged");
    this.#card?.style.removeProperty("translate");
    for (const target of this.#targets) slots[target].classList.remove("welcoming");
  }
}

/**
 * The place that a dropped card means: the one that it covers most, whether it fits there or not.
 * @param {DOMRect} card
 */
function landing(card) {
  const claims = PLACES.map((place) => {
    const { left, right, top, bottom } = extentOf(place);
    const width = Math.max(0, Math.min(right, card.right) - Math.max(left, card.left));
    const height = Math.max(0, Math.min(bottom, card.bottom) - Math.max(top, card.top));
    // Beside the end of a short pile, a long neighbour would win by its mere edge.
    return { place, claim: width > card.width / 3 ? width * width * height : 0 };
  });
  return claims.filter(({ claim }) => claim > 0).sort((a, b) => b.claim - a.claim)[0]?.place;
}
