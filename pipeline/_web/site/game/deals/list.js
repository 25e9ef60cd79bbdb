// A list is the pack of a level, or a collection. Its deals have numbers, perhaps with gaps.

/** @typedef {{ en: string, ru: string }} Titles */

/**
 * @typedef {object} List
 * @property {string} key The name of a pack, or the key of a collection.
 * @property {string | null} name Of a collection.
 * @property {Titles | null} titles Of a collection.
 * @property {number} count
 * @property {number} last The highest number, withdrawn or not.
 */

/** @typedef {{ key: string, titles: Titles | null, number: number }} Listing A deal's place. */

export const PACKS = ["easy", "medium", "hard", "any"];

/**
 * The four packs, exported or not, and then the collections.
 * @param {any} index Of a web export.
 * @returns {List[]}
 */
export function listsIn({ packs, collections, gaps }) {
  /** @type {any[]} */
  const all = [...PACKS.map((key) => ({ key, count: packs[key] ?? 0 })), ...(collections ?? [])];
  return all.map(({ key, count, name = null, title_en: en, title_ru: ru }) => {
    /** @type {[number, number][]} */
    const missing = gaps?.[key] ?? [];
    const last = missing.reduce((sum, [from, to]) => sum + to - from + 1, count);
    return { key, name, titles: name === null ? null : { en, ru }, count, last };
  });
}

/** @type {(list: List | Listing, texts: Texts) => string} */
export const titleOf = ({ key, titles }, { language, packs }) =>
  titles ? titles[language] : packs[key].name;

/** @param {any} given From a save. */
export function asListing(given) {
  const { key, titles, number } = given ?? {};
  const hasTitles = [titles?.en, titles?.ru].every((text) => typeof text === "string");
  if (!Number.isInteger(number) || typeof key !== "string" || !/^\w+$/.test(key)) return null;
  return { key, titles: hasTitles ? titles : null, number };
}

/**
 * Whether the picker has this list. The deals of the day may have one of their own.
 * @param {Listing} listing
 */
export const isListed = ({ key, titles }) => Boolean(titles) || PACKS.includes(key);
