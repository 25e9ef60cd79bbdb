// Where everything lies on a table of a given size. Shares below are shares of a card's width.

import { FOUNDATIONS, PILE_SIZE, PILES } from "../../crescent/cards.js";

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */
/** @typedef {Box & { step: number }} Spot A place's bottom card, and the step down to the next. */
/** @typedef {{ width: number, height: number, large: boolean }} Room */
/** @typedef {{ spots: Record<Place, Spot>, cardWidth: number, face: Face, height: number }} Layout */

/**
 * @typedef {object} Area Where the piles go.
 * @property {number} top
 * @property {number} columns
 * @property {number} cardWidth
 * @property {number} arc How much lower the middle of a row hangs than its ends, in pixels.
 * @property {Face} face
 */

const CARD_HEIGHT = 1.4;
const FOUNDATION_ROW = CARD_HEIGHT + 0.15;
const WIDEST_CARD = 124;
const DETAILED_FROM = 64;
const CAPTION = 20;
const MARGIN = 4;

/**
 * From one column to the next, and from one card of a pile to the next. Rank and suit fill the
 * narrowest step, so no pile is squeezed further: the table scrolls instead.
 * @param {Face} face
 */
const spacing = (face) =>
  face === "bold"
    ? { pitch: 1.03, narrowest: 0.5, widest: 0.58 }
    : { pitch: 1.09, narrowest: 0.38, widest: 0.45 };

/**
 * @param {Room} room
 * @param {number[]} lengths Of the piles.
 * @returns {Layout}
 */
export function layOut(room, lengths) {
  // A small phone on its side has no height for two rows, however narrow one row makes the cards.
  const isWide =
    room.width >= 640 ? room.width > 1.15 * room.height : room.width > 1.7 * room.height;
  const { foundations, area } = isWide ? wide(room) : narrow(room);
  const piles = pileSpots(room, area, lengths);
  const spots = Object.fromEntries([
    ...FOUNDATIONS.map((place, index) => [place, foundations[index]]),
    ...PILES.map((place, index) => [place, piles[index]]),
  ]);
  const bottoms = piles.map((spot, index) => cardBox(spot, lengths[index] - 1).y + spot.height);
  const { cardWidth, face } = area;
  return { spots, cardWidth, face, height: Math.max(...bottoms) + MARGIN };
}

/**
 * @param {Spot} spot
 * @param {number} depth How many cards lie under this one.
 */
export function cardBox({ x, y, width, height, step }, depth) {
  return { x, y: y + Math.round(Math.max(depth, 0) * step), width, height };
}

/**
 * One row of piles, bent into a crescent that holds the foundations. A second row would not fit
 * under it, so large cards fill the row to its ends and get a far bigger rank and suit.
 * @param {Room} room
 */
function wide(room) {
  const across = room.width / (room.width < 760 ? 17.6 : 18.5);
  const usual = Math.min(WIDEST_CARD, across, Math.max(42, room.height / 6.2));
  // On a phone on its side, the foundations shrink first, so that the top cards stay whole.
  const free = room.height - 2 * CAPTION - MARGIN;
  const large = Math.min(usual * 1.3, room.width / 16.6, free / 5.2);
  const left = (free - pileHeight(PILE_SIZE, spacing("bold").narrowest) * large) / FOUNDATION_ROW;
  const cardWidth = room.large ? large : usual;
  const face = room.large ? "bold" : faceFor(cardWidth);
  const size = room.large ? Math.min(usual * 1.3, Math.max(large, room.height / 7.5), left) : usual;
  const needed = size * CARD_HEIGHT + pileHeight(8, spacing(face).widest) * cardWidth + 2 * CAPTION;
  const spare = Math.max(0, room.height - needed);
  const arc = Math.min(
    cardWidth * (room.large ? 0.6 : 1.25),
    spare + (room.large ? 0 : usual * 0.3),
  );
  const top = CAPTION + Math.min(spare / 4, cardWidth / 2);
  const below = top + size * FOUNDATION_ROW + CAPTION;
  return {
    foundations: foundationRow(room, { top, size, pairGap: 0.4 }),
    area: { top: below - arc * (room.large ? 0.2 : 0.45), columns: 16, cardWidth, arc, face },
  };
}

/**
 * The foundations in a row, and two rows of piles under them, or three of large cards.
 * @param {Room} room
 */
function narrow(room) {
  /** @param {number} count */
  const widthFor = (count) =>
    Math.min(WIDEST_CARD, (room.width - MARGIN) / count / spacing("plain").pitch);
  const columns = room.large ? 6 : 8;
  const cardWidth = widthFor(columns);
  const size = widthFor(8.3);
  const top = 2 * CAPTION + size * FOUNDATION_ROW;
  return {
    foundations: foundationRow(room, { top: CAPTION, size, pairGap: 0.1 }),
    area: { top, columns, cardWidth, arc: 0, face: faceFor(cardWidth) },
  };
}

/** @type {(cardWidth: number) => Face} */
const faceFor = (cardWidth) => (cardWidth < DETAILED_FROM ? "plain" : "detailed");

/** @type {(length: number, step: number) => number} */
const pileHeight = (length, step) => CARD_HEIGHT + (length - 1) * step;

/**
 * @param {Room} room
 * @param {{ top: number, size: number, pairGap: number }} row
 */
function foundationRow(room, { top, size, pairGap }) {
  const { pitch } = spacing("plain");
  const offsets = FOUNDATIONS.map((_, index) => index * pitch + Math.floor(index / 2) * pairGap);
  const left = (room.width - (Math.max(...offsets) + 1) * size) / 2;
  return offsets.map((offset) => spotAt(left + offset * size, top, size));
}

/**
 * @param {Room} room
 * @param {Area} area
 * @param {number[]} lengths
 */
function pileSpots(room, area, lengths) {
  const { columns, cardWidth, arc } = area;
  const { pitch, narrowest, widest } = spacing(area.face);
  const rows = Array.from({ length: Math.ceil(lengths.length / columns) }, (_, row) =>
    lengths.slice(row * columns, (row + 1) * columns),
  );
  const heights = rowHeights(room, area, rows);
  let y = area.top;
  return rows.flatMap((row, index) => {
    const left = (room.width - ((row.length - 1) * pitch + 1) * cardWidth) / 2;
    const spots = row.map((length, column) => {
      const sag = arc * (1 - ((2 * column) / (columns - 1) - 1) ** 2);
      const fitting = ((heights[index] - sag) / cardWidth - CARD_HEIGHT) / Math.max(length - 1, 1);
      const step = Math.min(widest, Math.max(narrowest, fitting)) * cardWidth;
      return { ...spotAt(left + column * pitch * cardWidth, y + sag, cardWidth), step };
    });
    y += heights[index] + CAPTION + MARGIN;
    return spots;
  });
}

/**
 * Rows keep equal shares of the height, so that piles stay put from move to move. A growing pile
 * first closes up, then takes what the other rows can spare, and only then makes the table scroll.
 * @param {Room} room
 * @param {Area} area
 * @param {number[][]} rows The lengths of each row's piles.
 */
function rowHeights(room, { top, cardWidth, face }, rows) {
  const { narrowest, widest } = spacing(face);
  const available = room.height - top + CAPTION - rows.length * (CAPTION + MARGIN);
  const roomiest = rows.length > 1 ? pileHeight(9, widest) * cardWidth : Infinity;
  const share = Math.min(available / rows.length, roomiest);
  const least = rows.map((row) => pileHeight(Math.max(...row, 1), narrowest) * cardWidth);
  const slack = least.map((height) => Math.max(0, share - height));
  const kept = Math.min(1, Math.max(0, available - sum(least)) / Math.max(sum(slack), 1));
  return least.map((height, row) => height + slack[row] * kept);
}

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/**
 * Whole pixels keep the edges sharp.
 * @type {(x: number, y: number, width: number) => Spot}
 */
const spotAt = (x, y, width) => ({
  x: Math.round(x),
  y: Math.floor(y),
  width: Math.floor(width),
  height: Math.floor(width * CARD_HEIGHT),
  step: 0,
});
