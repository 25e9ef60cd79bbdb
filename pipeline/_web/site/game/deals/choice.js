// A choice is a deal to play, with all that is known of it.

import { BoardError, Game, InputError } from "../../crescent/crescent.js";
import { Problem } from "../page/problem.js";
import { dateInWords, today } from "./days.js";
import { linkToBoard, linkToListed, readLink } from "./links.js";
import { isListed, titleOf } from "./list.js";

/**
 * @typedef {object} Choice
 * @property {string} board
 * @property {number} redeals
 * @property {string} link The fragment of the address that leads here, with its `#`.
 * @property {string | null} id Null for a board that came in a link.
 * @property {Listing | null} listing
 * @property {Deal | null} deal Null unless the export gave it.
 * @property {Move[]} [moves] Of a link to a position.
 * @property {Words} [note] What to tell the player on opening it.
 * @property {string} [date] The day as whose deal it was asked for; empty if as a deal of its list.
 * @property {boolean} [isNext] Whether opening it moves the player's place.
 * @property {{ date?: string, visit?: object }} [entry] What the tab's history has kept of it.
 */

/**
 * @param {Listed} listed
 * @returns {Choice}
 */
export function listedChoice(listed) {
  const { list, number, deal } = listed;
  const listing = { key: list.key, titles: list.titles, number };
  const { board, redeals, id } = deal;
  return { board, redeals, link: linkToListed(listed), id, listing, deal, date: "" };
}

/**
 * @param {Save} save
 * @returns {Choice}
 */
export function savedChoice({ board, redeals, link, listing }) {
  const id = readLink(link).deal ?? null;
  const own = boardChoice(board, String(redeals));
  return id && link.startsWith("#") ? { ...own, link, id, listing } : own;
}

/**
 * @param {string} text
 * @param {string | undefined} limit
 * @returns {Choice}
 */
export function boardChoice(text, limit) {
  try {
    const asked = { board: text.toUpperCase(), redeals: limit ? Number(limit) : undefined };
    const { board, redeals } = new Game(asked).toJSON();
    const link = linkToBoard({ board, redeals });
    return { board, redeals, link, id: null, listing: null, deal: null };
  } catch (error) {
    if (error instanceof BoardError) throw new Problem("badBoard", error.message);
    throw error instanceof InputError ? new Problem("badRedeals") : error;
  }
}

/**
 * @param {Save} save
 * @returns {Words}
 */
export const nameOf =
  ({ listing, link, date }) =>
  (texts) => {
    if (date === today()) return texts.labels.daily;
    if (date) {
      const year = date.slice(0, 4) === today().slice(0, 4) ? undefined : "numeric";
      return texts.dealOfDate(
        dateInWords(date, texts.locale, { day: "numeric", month: "short", year }),
      );
    }
    if (listing && isListed(listing))
      return texts.dealName(titleOf(listing, texts), listing.number);
    return readLink(link).deal ? texts.labels.savedDeal : texts.labels.ownDeal;
  };
