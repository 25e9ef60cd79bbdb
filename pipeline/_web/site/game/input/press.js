// One press on a top card, until it ends as a tap, a drag or a swipe that scrolls the table.

import { canScroll, scrollAtEdge, scrolled } from "../table/viewport.js";
import { extentOf, PLACES, slots, topCard } from "../table/table.js";

/** @import { Place } from "../../crescent/crescent.js" */
/** @import { Session } from "../session.js" */

// In pixels: the card starts to follow at the first, but the press is a tap until the second.
const FOLLOWS_FROM = 8;
const TAP_SLIDE = 18;
// On a table that scrolls, a finger takes a card by going sideways or by resting on it this long.
const HOLD_MS = 300;

export class Press {
  isDown = true;
  isTap = true;
  #down;
  #pointer;
  #session;
  #card;
  /** @type {Place[]} */
  #targets = [];
  #scrolledBefore = scrolled();
  #maySwipe;
  /** @type {"pressed" | "dragged" | "swiped"} */
  #state = "pressed";
  #listening = new AbortController();

  /**
   * @param {PointerEvent} down
   * @param {Place} place
   * @param {() => Session} session Called only for a drag: a mere press is no action yet.
   */
  constructor(down, place, session) {
    this.place = place;
    this.#down = this.#pointer = down;
    this.#session = session;
    this.#card = topCard(place);
    this.#maySwipe = down.pointerType !== "mouse" && canScroll();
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
    this.#targets = this.#session().targets(this.place);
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

  /** How far the card has come on the table. */
  get #shift() {
    const { x, y } = this.#offset;
    return { x, y: y + scrolled() - this.#scrolledBefore };
  }

  #follow() {
    const { x, y } = this.#shift;
    this.#card?.style.setProperty("translate", `${x}px ${y}px`);
  }

  #letGo() {
    this.#end();
    // A key or another tab may have moved the card away while it was held.
    if (topCard(this.place) !== this.#card) this.isTap = false;
    else if (this.#card && this.#state === "dragged" && !this.isTap) this.#drop();
  }

  #drop() {
    const { x, y } = this.#shift;
    const home = slots[this.place].getBoundingClientRect();
    const box = new DOMRect(home.x + x, home.y + y, home.width, home.height);
    const target = landing(box, this.#targets);
    if (target && target !== this.place) this.#session().drop(this.place, target);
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
