// From a link, or from what the player typed, to the deal that it means.

import { message } from "../page/line.js";
import { asProblem, Problem } from "../page/problem.js";
import { allSaves, isUnfinished, lastSave } from "../storage/saves.js";
import { english } from "../texts/en.js";
import { russian } from "../texts/ru.js";
import { openCatalog } from "./catalog.js";
import { boardChoice, listedChoice, savedChoice } from "./choice.js";
import { isDate, readDate, today } from "./days.js";
import { bare, readLink, readMoves } from "./links.js";
import { titleOf } from "./list.js";
import { firstDeal, nextDeal } from "./place.js";

/** @import { Link } from "./links.js" */

// "283", "hard:283", "hard-283", or a deal's name as the game shows it.
const NUMBER = /^(?:(.{1,200}?)[\s:·,_–—-]*)??(?:(?:no\.?|№|#)\s*)?(\d+)$/;

/**
 * @param {string} text
 * @param {Listing | null} [listing] Where the deal stood when it was last seen.
 * @returns {Promise<Choice>}
 */
export async function follow(text, listing) {
  const link = readLink(text);
  const choice = await (link.deal
    ? exportedDeal(link, listing).catch((error) => rescue(link, error))
    : dealOf(link));
  return link.moves ? { ...choice, moves: readMoves(link.moves), note: undefined } : choice;
}

/** The deal that was open last, or else a new one. */
export const usualDeal = () =>
  follow(lastSave()?.link ?? "").catch((error) =>
    asProblem(error).isOutage ? Promise.reject(error) : firstDeal(),
  );

/**
 * @param {string} text A number, perhaps after a list's name; a date; an id; a board; or a link.
 * @param {string | undefined} shown The key of the list that a bare number belongs to.
 */
export async function followTyped(text, shown) {
  if (!text.trim()) throw new Problem("nothingTyped");
  const catalog = await openCatalog();
  const [, name, number] = NUMBER.exec(bare(text)) ?? [];
  const list = number && (name ? listNamed(catalog.lists, name) : catalog.listOrFirst(shown));
  if (list) return listedChoice(await catalog.numbered(list, Number(number)));
  if (text.includes("#")) return follow(text);
  const date = readDate(text);
  if (date) return follow(`#daily=${date}`);
  return follow(`#${text.includes("/") ? "board" : "deal"}=${encodeURIComponent(text)}`);
}

/** @param {Link} link */
async function dealOf(link) {
  if (link.board) return boardChoice(link.board, link.redeals);
  const name = link.collection || link.level;
  if (!name && !("daily" in link)) throw new Problem("noSuchDeal");
  const catalog = await openCatalog();
  if (name) {
    const list = listNamed(catalog.lists, name, Boolean(link.collection));
    if (!list?.count) throw new Problem(link.collection ? "noCollection" : "noDeals");
    if (!link.number) return nextDeal(list.key);
    return listedChoice(await catalog.numbered(list, Number(link.number)));
  }
  const date = link.daily && /\d{4}/.test(link.daily) ? link.daily : today();
  if (!isDate(date) || date > today()) throw new Problem("noSuchDay");
  const id = await catalog.idOfDay(date);
  if (!id) throw new Problem(date === today() ? "noDaily" : "noSuchDay");
  return { ...(await exportedDeal({ deal: id })), date };
}

/**
 * The id decides. A collection and a number say only where the deal is played.
 * @param {Link} link
 * @param {Listing | null} [listing] Offline, a deal's chunk may be at hand without its file of ids.
 */
async function exportedDeal({ deal: id = "", collection, number, board, redeals }, listing) {
  const catalog = await openCatalog();
  const list = collection && listNamed(catalog.lists, collection, true);
  listing ??= allSaves().find(({ link }) => link === `#deal=${id}`)?.listing;
  const step = list
    ? await catalog.numbered(list, Number(number)).catch(unlessOutage)
    : listing && (await catalog.at(listing.key, listing.number).catch(() => null));
  const listed = step && step.deal.id === id ? step : await catalog.find(id);
  const hasOtherRules = board && redeals && Number(redeals) !== listed.deal.redeals;
  return hasOtherRules ? boardChoice(board, redeals) : { ...listedChoice(listed), date: undefined };
}

/** @param {unknown} error */
function unlessOutage(error) {
  if (asProblem(error).isOutage) throw error;
}

/**
 * A deal that the export does not give can still be played from the save, or from the link.
 * @param {Link} link
 * @param {unknown} error
 * @returns {Choice}
 */
function rescue(link, error) {
  const { isOutage } = asProblem(error);
  const save = allSaves().find((saved) => readLink(saved.link).deal === link.deal);
  if (save && (isOutage || isUnfinished(save))) {
    return { ...savedChoice(save), note: message(isOutage ? "fromSave" : "finishWithdrawn") };
  }
  if (link.board) return boardChoice(link.board, link.redeals);
  throw error;
}

/** @param {string} name */
const folded = (name) => bare(name).normalize().replaceAll("ё", "е");

/**
 * @param {List[]} lists
 * @param {string} name A name, or a title in either language.
 */
function listNamed(lists, name, mustBeCollection = false) {
  const candidates = lists.filter((list) => !mustBeCollection || list.name !== null);
  /** @type {(list: List) => string[]} */
  const names = (list) => [list.name ?? list.key, titleOf(list, english), titleOf(list, russian)];
  return (
    (mustBeCollection ? candidates.find((list) => list.name === name) : undefined) ??
    candidates.find((list) => names(list).map(folded).includes(folded(name)))
  );
}
