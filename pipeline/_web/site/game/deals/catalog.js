// The deals of a web export. Each small file is fetched when it is first needed.

import { HINT_VERSION, PackError, readPack } from "../../crescent/crescent.js";
import { Problem } from "../page/problem.js";
import { dataFile } from "./files.js";
import { listsIn } from "./list.js";

/** @import { Deal } from "../../crescent/crescent.js" */
/** @import { List } from "./list.js" */

/** @typedef {{ list: List, number: number, deal: Deal }} Listed A deal with its place. */

const FORMAT_VERSION = 1;
const DEAL_ID = /^d[0-9a-f]{20}$/;

/** @type {(catalog: Catalog) => void} */
let onOpen = () => {};

/** @param {(catalog: Catalog) => void} listener */
export function onCatalogOpen(listener) {
  onOpen = listener;
}

export const openCatalog = () => dataFile("index.json", readIndex, { cache: "no-cache" });

/** @param {any} index */
function readIndex(index) {
  if (index.format_version !== FORMAT_VERSION || !(index.chunk_size > 0) || !index.packs) {
    throw new Problem("unusable", `data/index.json is not an index of version ${FORMAT_VERSION}`);
  }
  const catalog = new Catalog(index);
  onOpen(catalog);
  return catalog;
}

export class Catalog {
  #index;

  /** @param {any} index */
  constructor(index) {
    this.#index = index;
    this.lists = listsIn(index);
    this.chunkSize = Number(index.chunk_size);
    /** Whether the levels were set for this game's hint, and not for a site's own. */
    this.promisesHold = index.hint_version === HINT_VERSION;
    this.resultsAddress = index.results_url ? new URL(index.results_url, location.href) : null;
  }

  /**
   * That list if it has deals, or else the first that has.
   * @param {string | null} [key]
   */
  listOrFirst(key) {
    const filled = this.lists.filter(({ count }) => count);
    return filled.find((list) => list.key === key) ?? filled.at(0);
  }

  /** @param {number} number */
  chunkOf(number) {
    return Math.floor((number - 1) / this.chunkSize);
  }

  /**
   * @param {List} list
   * @param {number} chunk
   * @returns {Promise<Listed[]>}
   */
  async chunk(list, chunk) {
    // A stand-in for the deal of the day may lie beyond the end of its pack.
    return (await this.#wholeChunk(list, chunk)).filter(({ number }) => number <= list.last);
  }

  /**
   * @param {List} list
   * @param {number} number
   */
  async numbered(list, number) {
    const isInList = Number.isInteger(number) && number >= 1 && number <= list.last;
    if (!isInList) throw new Problem("noSuchNumber");
    const chunk = await this.chunk(list, this.chunkOf(number));
    const listed = chunk.find((candidate) => candidate.number === number);
    if (!listed) throw new Problem("withdrawn");
    return listed;
  }

  /** @param {string} id */
  async find(id) {
    const path = `ids/${id.slice(0, 1 + this.#index.id_digits)}`;
    const place = DEAL_ID.test(id) && (await this.#file(path, (file) => file.deals))?.[id];
    const list = this.lists.find(({ key }) => key === place?.[0]);
    const chunk = list ? await this.#wholeChunk(list, this.chunkOf(place[1])) : [];
    const listed = chunk.find(({ deal }) => deal.id === id);
    if (!listed) throw new Problem("noSuchDeal");
    return listed;
  }

  /**
   * @param {string} date
   * @returns {Promise<string | undefined>}
   */
  async idOfDay(date) {
    const { calendar } = this.#index;
    if (!calendar || date < calendar.first || date > calendar.last) return undefined;
    return (await this.#file(`calendar/${date.slice(0, 7)}`, (file) => file.days))?.[date];
  }

  /** @type {(list: List, chunk: number) => Promise<Listed[]>} */
  #wholeChunk = (list, chunk) =>
    this.#file(`packs/${list.key}/${chunk}`, (file) => {
      // Deals graded for a site's own hint can be played, for the picker then promises nothing.
      try {
        const deals = readPack(file, { anyHint: !this.promisesHold });
        return deals.map((deal) => ({ list, number: Number(deal.number), deal }));
      } catch (error) {
        throw error instanceof PackError ? new Problem("unusable", error.message) : error;
      }
    });

  /**
   * The stamp changes with the data, so no cache pairs a new index with an old chunk.
   * @type {<T>(name: string, read: (content: any) => T) => Promise<T>}
   */
  #file = (name, read) => dataFile(`${name}.json?v=${this.#index.stamp}`, read);
}
