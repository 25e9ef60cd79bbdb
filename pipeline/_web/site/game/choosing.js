// From a link, or from the wish for another deal, to the deal to play.

import { Game, InputError } from "../crescent/crescent.js";
import { PACKS } from "./catalog.js";
import { Problem } from "./problem.js";
import { progressIn } from "./progress.js";

/** @import { Catalog, Listed } from "./catalog.js" */

/**
 * @typedef {object} Choice
 * @property {string} board
 * @property {number} redeals
 * @property {string} link The fragment of the address that leads here, with its `#`.
 * @property {Listed | null} listed Null for a board that came in a link.
 */

/**
 * @param {Listed} listed
 * @returns {Choice}
 */
export function choiceOf(listed) {
  const { board, redeals, id } = listed.deal;
  return { board, redeals, link: `#deal=${id}`, listed };
}

/** The player's own date, as YYYY-MM-DD. */
export function today() {
  const now = new Date();
  const parts = [now.getFullYear(), now.getMonth() + 1, now.getDate()];
  return parts.map((part) => String(part).padStart(2, "0")).join("-");
}

/**
 * The link meant by what a player pasted: a whole address, a board or an id.
 * @param {string} text
 */
export function linkFromText(text) {
  if (text.includes("#")) return text.slice(text.indexOf("#")).trim();
  return `#${text.includes("/") ? "board" : "deal"}=${encodeURIComponent(text)}`;
}

/**
 * @param {Catalog} catalog
 * @param {string} link
 * @returns {Promise<Choice>}
 */
export async function follow(catalog, link) {
  const asked = new URLSearchParams(link.slice(1));
  const [id, board, pack] = ["deal", "board", "level"].map((name) => asked.get(name)?.trim());
  if (id) return choiceOf(await catalog.find(id.toLowerCase()));
  if (board) return ownBoard(board.toUpperCase(), asked.get("redeals"));
  if (pack) return nextDeal(catalog, pack);
  if (asked.has("daily")) return choiceOf(await catalog.dealOfDay(today()));
  throw new Problem("noSuchDeal");
}

/**
 * The first unplayed deal after a number, by default after the one played last. It goes round the
 * pack, and when all are played it is simply the next one.
 * @param {Catalog} catalog
 * @param {string} [pack] By default the easiest that the export holds.
 * @param {number} [after]
 * @returns {Promise<Choice>}
 */
export async function nextDeal(catalog, pack = PACKS.find((name) => catalog.count(name)), after) {
  if (!pack || !catalog.count(pack)) throw new Problem("noDeals");
  const count = catalog.count(pack);
  const { played, last } = progressIn(pack);
  const from = ((after ?? last) % count) + 1;
  const chunks = catalog.chunkOf(count) + 1;
  /** @type {Listed | undefined} */
  let next;
  // The first chunk comes twice: its deals before `from` are the last to be tried.
  for (let turn = 0; turn <= chunks; turn++) {
    const chunk = await catalog.chunk(pack, (catalog.chunkOf(from) + turn) % chunks);
    const ahead = chunk.filter(({ number }) => turn > 0 || number >= from);
    const unplayed = ahead.find(({ deal, number }) => !played.has(deal.id) && number !== after);
    if (unplayed) return choiceOf(unplayed);
    next ??= ahead[0];
  }
  if (!next) throw new Problem("noDeals");
  return choiceOf(next);
}

/**
 * @param {string} text
 * @param {string | null} limit
 * @returns {Choice}
 */
function ownBoard(text, limit) {
  try {
    const game = new Game({ board: text, redeals: limit ? Number(limit) : undefined });
    const { board, redeals } = game.toJSON();
    return { board, redeals, link: `#board=${board}&redeals=${redeals}`, listed: null };
  } catch (error) {
    if (error instanceof InputError) throw new Problem("badBoard", error.message);
    throw error;
  }
}
