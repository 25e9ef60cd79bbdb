// The deals of a web export. Each small file is fetched when it is first needed.

import { PackError, readPack } from "../crescent/crescent.js";
import { Problem } from "./problem.js";

/** @import { Deal } from "../crescent/crescent.js" */

/** @typedef {{ pack: string, number: number, deal: Deal }} Listed A deal with its place. */

/**
 * @typedef {object} Index
 * @property {string} stamp
 * @property {number} chunk_size
 * @property {number} id_digits
 * @property {Record<string, number>} packs
 * @property {{ first: string, last: string } | null} calendar
 */

export const PACKS = ["easy", "medium", "hard", "any"];

const FORMAT_VERSION = 1;
const DEAL_ID = /^d[0-9a-f]{20}$/;

/**
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<any>}
 */
async function fetchData(path, options) {
  try {
    const response = await fetch(`data/${path}`, options);
    if (response.ok) return (await response.json()) ?? {};
  } catch {
    // Offline or cut short: to the player it is all the same as a missing file.
  }
  throw new Problem("notLoaded", `data/${path.split("?")[0]}`);
}

export async function openCatalog() {
  const index = await fetchData("index.json", { cache: "no-cache" });
  if (index.format_version !== FORMAT_VERSION || !(index.chunk_size > 0) || !index.packs) {
    throw new Problem("unusable", `data/index.json is not an index of version ${FORMAT_VERSION}`);
  }
  return new Catalog(index);
}

export class Catalog {
  #index;
  /** @type {Map<string, unknown>} */
  #files = new Map();

  /** @param {Index} index */
  constructor(index) {
    this.#index = index;
  }

  get chunkSize() {
    return this.#index.chunk_size;
  }

  /** @param {string} pack */
  count(pack) {
    return PACKS.includes(pack) ? (this.#index.packs[pack] ?? 0) : 0;
  }

  /** @param {number} number */
  chunkOf(number) {
    return Math.floor((number - 1) / this.chunkSize);
  }

  /**
   * @param {string} pack
   * @param {number} chunk
   * @returns {Promise<Listed[]>}
   */
  async chunk(pack, chunk) {
    const path = `packs/${pack}/${chunk}.json`;
    const first = chunk * this.chunkSize + 1;
    try {
      const deals = readPack(await this.#file(path));
      return deals.map((deal, offset) => ({ pack, number: first + offset, deal }));
    } catch (error) {
      if (error instanceof PackError) throw new Problem("unusable", `${path}: ${error.message}`);
      throw error;
    }
  }

  /** @param {string} id */
  async find(id) {
    const prefix = id.slice(0, 1 + this.#index.id_digits);
    const place = DEAL_ID.test(id) && (await this.#file(`ids/${prefix}.json`)).deals?.[id];
    const chunk = Array.isArray(place) ? await this.chunk(place[0], this.chunkOf(place[1])) : [];
    const listed = chunk.find(({ deal }) => deal.id === id);
    if (!listed) throw new Problem("noSuchDeal");
    return listed;
  }

  /** @param {string} date As YYYY-MM-DD. */
  hasDay(date) {
    const { calendar } = this.#index;
    return calendar ? calendar.first <= date && date <= calendar.last : false;
  }

  /** @param {string} date As YYYY-MM-DD. */
  async dealOfDay(date) {
    const month = this.hasDay(date) && (await this.#file(`calendar/${date.slice(0, 7)}.json`));
    const id = month?.days?.[date];
    if (typeof id !== "string") throw new Problem("noDaily");
    return this.find(id);
  }

  /**
   * @param {string} path
   * @returns {Promise<any>}
   */
  async #file(path) {
    if (!this.#files.has(path)) {
      // The stamp changes with the data, so no cache pairs a new index with an old chunk.
      this.#files.set(path, await fetchData(`${path}?v=${this.#index.stamp}`));
    }
    return this.#files.get(path);
  }
}
