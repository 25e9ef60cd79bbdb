// Draws a card on a 100 by 140 grid. Rank and suit sit in the strip that stays visible in a pile.

import { ACE, rankOf, suitOf } from "../../crescent/cards.js";
import { art, svg } from "../page/dom.js";
import { texts } from "../page/language.js";

/**
 * A small card is "plain": one big pip, since many would blur. "bold" has a bigger rank and suit.
 * @typedef {"detailed" | "plain" | "bold"} Face
 */

const USUAL = { font: 36, baseline: 31.5, tenWidth: 42, pip: 29, bodyTop: 47 };
const BOLD = { font: 52, baseline: 43, tenWidth: 49, pip: 39, bodyTop: 60 };
const BODY_BOTTOM = 133;

/**
 * For each rank from 2 to 10: the heights of its pairs of pips, and of its single pips.
 * @type {Record<number, [pairs: number[], singles: number[]]>}
 */
const PIPS = {
  2: [[], [68, 112]],
  3: [[], [61, 90, 119]],
  4: [[68, 112], []],
  5: [[62, 118], [90]],
  6: [[61, 90, 119], []],
  7: [[61, 90, 119], [75.5]],
  8: [
    [61, 90, 119],
    [75.5, 104.5],
  ],
  9: [[58, 79.5, 101, 122.5], [90]],
  10: [
    [58, 79.5, 101, 122.5],
    [68.5, 112],
  ],
};

/**
 * @param {Card} card
 * @param {Face} face
 */
export function cardFace(card, face) {
  const { font, baseline, tenWidth, pip, bodyTop } = face === "bold" ? BOLD : USUAL;
  const index = texts().ranks[rankOf(card) - 1];
  const squeeze =
    index.length > 1 ? { x: 4, textLength: tenWidth, lengthAdjust: "spacingAndGlyphs" } : null;
  return svg(
    "svg",
    { viewBox: "0 0 100 140" },
    svg("text", { x: 7, y: baseline, "font-size": font, ...squeeze }, index),
    centred(suitOf(card), { x: 94 - pip / 2, y: 5 + pip / 2, size: pip }),
    ...(face === "detailed" && rankOf(card) in PIPS ? pips(card) : picture(card, bodyTop)),
  );
}

/**
 * A portrait, or one big pip.
 * @param {Card} card
 * @param {number} top
 */
function picture(card, top) {
  const size = BODY_BOTTOM - top;
  const y = top + size / 2;
  if (rankOf(card) in PIPS) return [centred(suitOf(card), { x: 50, y, size: size * 0.78 })];
  if (rankOf(card) === ACE) {
    const moon = centred("moon", { x: 50, y, size });
    moon.classList.add("gilt");
    return [moon, centred(suitOf(card), { x: 50, y: y - size * 0.06, size: size * 0.52 })];
  }
  const frame = { x: 8, y: top, width: 84, height: size };
  return [svg("rect", { ...frame, rx: 5, class: "backdrop" }), art(card[0], frame)];
}

/** @param {Card} card */
function pips(card) {
  const rank = rankOf(card);
  const [pairs, singles] = PIPS[rank];
  const size = rank <= 6 ? 24 : rank <= 8 ? 21 : 18.5;
  const side = singles.length ? 24 : 20;
  /** @type {(x: number, y: number) => SVGElement} */
  const pip = (x, y) => centred(suitOf(card), { x, y, size });
  return [
    ...pairs.flatMap((y) => [pip(50 - side, y), pip(50 + side, y)]),
    ...singles.map((y) => pip(50, y)),
  ];
}

/** @type {(name: string, at: { x: number, y: number, size: number }) => SVGElement} */
const centred = (name, { x, y, size }) =>
  art(name, { x: x - size / 2, y: y - size / 2, width: size, height: size });
