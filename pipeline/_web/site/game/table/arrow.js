// The curved arrow that shows a marked move.

import { find } from "../page/dom.js";

/** @import { Box } from "./layout.js" */

const path = find("arrow-path", SVGPathElement);

/** @param {[from: Box, to: Box] | null} boxes Null takes the arrow away. */
export function pointArrow(boxes) {
  path.setAttribute("d", boxes ? outline(...boxes) : "");
}

/**
 * A shape that widens from a point on one card to an arrowhead on the other. It starts and ends
 * low on the cards, clear of their ranks and suits.
 * @param {Box} from
 * @param {Box} to
 */
function outline(from, to) {
  const [start, tip] = [from, to].map((box) => ({
    x: box.x + box.width / 2,
    y: box.y + box.height * 0.66,
  }));
  const [across, down] = [tip.x - start.x, tip.y - start.y];
  const bend = across > 0 ? 0.14 : -0.14;
  const control = { x: start.x + across / 2 - down * bend, y: start.y + down / 2 + across * bend };
  const heading = Math.atan2(tip.y - control.y, tip.x - control.x);
  const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
  const unit = Math.max(3, to.width / 18);

  /** @type {(point: { x: number, y: number }, back: number, aside: number) => string} */
  const near = ({ x, y }, back, aside) =>
    `${x - unit * (back * cos + aside * sin)} ${y - unit * (back * sin - aside * cos)}`;
  return [
    `M${near(start, 0, 0.3)} Q${near(control, 0, 0.8)} ${near(tip, 4.5, 1)}`,
    `L${near(tip, 5, 3)} ${near(tip, 0, 0)} ${near(tip, 5, -3)} ${near(tip, 4.5, -1)}`,
    `Q${near(control, 0, -0.8)} ${near(start, 0, -0.3)}Z`,
  ].join(" ");
}
