// Keeping up with the host: a copy to play offline, and a fresh page after a new export.

import { doubtCatalog, knownCatalog, openCatalog } from "./deals/catalog.js";
import { plusDays, today } from "./deals/days.js";
import { nextDeal } from "./deals/place.js";
import { asProblem } from "./page/problem.js";
import { isRefusing } from "./storage/storage.js";

const DAYS_AHEAD = 7;
const MOST_LISTS = 10;

/** @type {Choice} */
let opened;
/** @type {ServiceWorkerContainer | null | undefined} Null where the page may have none. */
let workers;
/** @type {string | undefined} */
let gameAfterReload;

/**
 * The service worker keeps whatever data is fetched, so this fetches what may be played next.
 * @param {Choice} choice The deal that has just been opened.
 */
export function keepOffline(choice) {
  opened = choice;
  if (workers === undefined) workers = startWorker();
  if (workers?.controller) stockUp().catch(asProblem);
}

function startWorker() {
  try {
    navigator.serviceWorker.register("crescent-offline.js").catch(() => {});
    navigator.serviceWorker.oncontrollerchange = () => {
      // What came before the worker did has passed it by.
      knownCatalog()?.files.clear();
      doubtCatalog();
      keepOffline(opened);
    };
    return navigator.serviceWorker;
  } catch {
    // Plain HTTP has no service workers, and a sandbox may forbid them.
    return null;
  }
}

async function stockUp() {
  const catalog = await openCatalog();
  const { listing } = opened;
  const lists = catalog.lists.filter(({ count }) => count);
  const own = lists.find(({ key }) => key === listing?.key);
  const ahead = [0, catalog.chunkSize].map((step) => (listing?.number ?? 0) + step);
  const days = Array.from({ length: DAYS_AHEAD + 1 }, (_, day) => plusDays(today(), day));
  await Promise.allSettled([
    ...(own ? ahead.map((number) => catalog.numbered(own, number)) : []),
    ...lists.slice(0, MOST_LISTS).map(({ key }) => nextDeal(key)),
    ...days.map(async (date) => catalog.find((await catalog.idOfDay(date)) ?? "")),
  ]);
}

/** Call it where a reload takes nothing from the player. */
export function reloadIfOutdated() {
  const { game } = knownCatalog()?.index ?? {};
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  // A host that still serves the old page after a reload would be asked for ever.
  if (arrival?.type === "reload") gameAfterReload ??= game;
  const isOutdated = game && game !== gameAfterReload && !import.meta.url.includes(`/${game}/`);
  if (isOutdated && !isRefusing()) location.reload();
}
