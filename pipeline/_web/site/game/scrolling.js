// When the table is taller than the window, a button says so: a row of piles may be out of sight.

import { byId, onClick } from "./dom.js";

const felt = byId("felt");
// Less than this hides no rank or suit.
const NEGLIGIBLE = 24;

export function watchScrolling() {
  const update = () => {
    byId("more").hidden = felt.scrollHeight - felt.clientHeight - felt.scrollTop < NEGLIGIBLE;
  };
  felt.addEventListener("scroll", update);
  const sizes = new ResizeObserver(update);
  for (const element of [felt, byId("table")]) sizes.observe(element);
  onClick("more", () => felt.scrollTo({ top: felt.scrollHeight, behavior: "smooth" }));
}
