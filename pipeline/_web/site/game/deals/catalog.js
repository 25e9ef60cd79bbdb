// The deals of a web export. Each small file is fetched when it is first needed. The index is asked
// for again with each wish of the player's, since a new export may have come while the tab was open.

import { HINT_VERSION, PackError, readPack } from "../../crescent/crescent.js";
import { Problem } from "../page/problem.js";
import { listsIn } from "./list.js";

/** @typedef {{ list: List, number: number, deal: Deal }} Listed A deal with its place. */

const FORMAT_VERSION = 1;
const DEAL_ID = /^d[0-9a-f]{20}$/;

// How long a known index waits for a newer one.
const PATIENCE_MS = 1000;

/** @type {Catalog | undefined} */
let latest;
/** @type {Promise<Catalog> | null} */
let coming = null;
/** @type {Promise<Catalog> | undefined} The host's answer, however long it takes. */
let fresh;
/** @type {(catalog: Catalog) => void} */
let onChange = () => {};
let requests = new AbortController();

export const knownCatalog = () => latest;

/** @param {(catalog: Catalog) => void} listener */
export function onCatalogChange(listener) {
  onChange = listener;
}

/** The next `openCatalog` asks the host again. */
export function doubtCatalog() {
  coming = null;
}

export function openCatalog() {
  if (coming) return coming;
  const known = latest;
  fresh = fetchData("index.json", { cache: "no-store" }).then(readIndex);
  if (!known) fresh.catch(doubtCatalog);
  /** @type {Promise<Catalog>} */
  const patience = new Promise((resolve) => known && setTimeout(resolve, PATIENCE_MS, known));
  return (coming = Promise.race([known ? fresh.catch(() => known) : fresh, patience]));
}

/**
 * Ask the host again, and look something up. A look-up that fails by the known index, while a newer
 * one is on its way, is made again.
 * @template T
 * @param {() => Promise<T>} lookUp
 */
export async function lookAfresh(lookUp) {
  const [known, asked] = [latest, fresh];
  doubtCatalog();
  try {
    return await lookUp();
  } catch (error) {
    if (fresh !== asked) await fresh?.catch(() => {});
    if (!known || latest === known) throw error;
    doubtCatalog();
    return lookUp();
  }
}

/** Give up on what has not come: a second request for a file would only queue behind the first. */
export async function abortRequests() {
  requests.abort();
  requests = new AbortController();
  await Promise.allSettled([coming, ...(latest?.files.values() ?? [])]);
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
async function fetchData(path, options) {
  try {
    const response = await fetch(`data/${path}`, { ...options, signal: requests.signal });
    if (response.ok) return (await response.json()) ?? {};
  } catch {
    // Offline or cut short: to the player it is all the same as a missing file.
  }
  throw new Problem("notLoaded");
}

/** @param {any} index */
function readIndex(index) {
  if (index.format_version !== FORMAT_VERSION || !(index.chunk_size > 0) || !index.packs) {
    throw new Problem("unusable", `data/index.json is not an index of version ${FORMAT_VERSION}`);
  }
  if (latest && JSON.stringify(latest.index) === JSON.stringify(index)) return latest;
  onChange((latest = new Catalog(index)));
  return latest;
}

export class Catalog {
  /** @type {Map<string, Promise<any>>} */
  files = new Map();

  /** @param {any} index */
  constructor(index) {
    this.index = index;
    this.lists = listsIn(index);
    this.chunkSize = Number(index.chunk_size);
    /** Whether the levels were set for this game's hint, and not for a site's own. */
    this.promisesHold = index.hint_version === HINT_VERSION;
    /** Whether a deal's difficulty is the share of simulated players who lose it, or only a rank. */
    this.countsLosers = index.grader_version >= 3;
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
    const path = `ids/${id.slice(0, 1 + this.index.id_digits)}`;
    const place = DEAL_ID.test(id) && (await this.#file(path, (file) => file.deals))?.[id];
    const listed = place && (await this.at(place[0], place[1]));
    if (listed?.deal?.id !== id) throw new Problem("noSuchDeal");
    return /** @type {Listed} */ (listed);
  }

  /**
   * The deals of the day may stand in a list that the index leaves out, so that none is played early.
   * @param {string} key
   * @param {number} number
   */
  async at(key, number) {
    const unlisted = { key, name: null, titles: null, count: 0, last: 0 };
    const list = this.lists.find((candidate) => candidate.key === key) ?? unlisted;
    const chunk = await this.#wholeChunk(list, this.chunkOf(number));
    return chunk.find((listed) => listed.number === number);
  }

  /** @param {string} date */
  hasDay(date) {
    const { calendar } = this.index;
    return Boolean(calendar) && calendar.first <= date && date <= calendar.last;
  }

  /**
   * @param {string} date
   * @returns {Promise<string | undefined>}
   */
  async idOfDay(date) {
    if (!this.hasDay(date)) return undefined;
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
   * The stamp changes with the data, so no cache pairs a new index with an old chunk. What failed
   * is asked for again next time.
   * @template T
   * @param {string} name
   * @param {(content: any) => T} read Checks and converts the file.
   * @returns {Promise<T>}
   */
  #file(name, read) {
    const file = this.files.get(name) ?? fetchData(`${name}.json?v=${this.index.stamp}`).then(read);
    this.files.set(name, file);
    file.catch(() => this.files.delete(name));
    return file;
  }
}
