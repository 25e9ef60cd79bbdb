// Links: the fragment of the game's address, read as people pass it on and written to survive that.

/** @typedef {Record<string, string | undefined>} Link Its values by key. */

// Room for some 5,000 moves. No game comes near it, and more would fill the player's storage.
const LONGEST_LINK = 25_000;

/**
 * Without the spaces and the end of a sentence around it, in lower case.
 * @param {string} text
 */
export const bare = (text) =>
  text
    .trim()
    .replace(/[\s.,;:!?…)\]}>»”’"'*_]+$/, "")
    .toLowerCase();

/**
 * A collection's name is left as it is, since it may end in anything.
 * @param {string} text A whole address, or its fragment.
 * @returns {Link}
 */
export function readLink(text) {
  const fragment = text.slice(text.indexOf("#") + 1).slice(0, LONGEST_LINK);
  const pairs = [...new URLSearchParams(fragment)];
  return Object.fromEntries(
    pairs.map(([key, value]) => [bare(key), bare(key) === "collection" ? value : bare(value)]),
  );
}

/** @param {string} text The value of a link's `moves`. */
export const readMoves = (text) =>
  (text.match(/[^\s.,]+/g) ?? []).map((move) => move.toUpperCase().replace("-", ">"));

/** @param {Listed} listed */
export function linkToListed({ list, number, deal }) {
  if (list.name === null) return `#deal=${deal.id}`;
  return `#deal=${deal.id}&collection=${encodeURIComponent(list.name)}&number=${number}`;
}

/** @type {(start: { board: string, redeals: number }) => string} */
export const linkToBoard = ({ board, redeals }) => `#board=${board}&redeals=${redeals}`;

/**
 * It holds the board too, so it outlives a withdrawal, and the commands read it without the packs.
 * @param {{ link: string, board: string, redeals: number }} deal
 * @param {Move[]} moves
 */
export function linkToPosition(deal, moves) {
  const board = linkToBoard(deal);
  const start = readLink(deal.link).deal ? `${deal.link}&${board.slice(1)}` : board;
  return moves.length ? `${start}&moves=${moves.join(".").replaceAll(">", "-")}` : start;
}
