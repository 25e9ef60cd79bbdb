// Fetches the data files of a web export, each once.

import { Problem } from "../page/problem.js";

/** @type {Map<string, Promise<any>>} */
const files = new Map();
let requests = new AbortController();

/**
 * What failed is asked for again next time.
 * @template T
 * @param {string} path
 * @param {(content: any) => T} read Checks and converts the file.
 * @param {RequestInit} [options]
 * @returns {Promise<T>}
 */
export function dataFile(path, read, options) {
  const known = files.get(path);
  if (known) return known;
  const coming = fetchData(path, options).then(read);
  files.set(path, coming);
  coming.catch(() => files.delete(path));
  return coming;
}

/** Give up on what has not come: a second request for a file would only queue behind the first. */
export async function abortRequests() {
  requests.abort();
  requests = new AbortController();
  await Promise.allSettled(files.values());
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
