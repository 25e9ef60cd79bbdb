// The service worker. It keeps the game, and whatever data the page has fetched, for when the
// network is gone. The page, the data and the site's own styles come from the network whenever it
// answers.

// The export fills this in: the game's folder, then each file that the page needs.
const [GAME, ...FILES] = /** @type {string[]} */ (["game"]);

const worker = /** @type {any} */ (self);
const HOME = new URL(".", location.href).href;
const CACHE = `${HOME} ${GAME}`;
const DATA_CACHE = `${HOME} data`;
const OWN_STYLES = "site.css";
const PATIENCE_MS = 2000;

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(install());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(activate());
worker.onfetch = (/** @type {any} */ event) => {
  const { request } = event;
  const [address] = request.url.split(/[?#]/);
  // The site's own pages and files, such as another export in a subfolder, are left alone.
  if (request.method !== "GET" || !address.startsWith(HOME)) return;
  const path = address.slice(HOME.length);
  if (path === "" || path === "index.html") {
    event.respondWith(orKept(fetch(request, { cache: "no-cache" }), HOME, CACHE));
  } else if (path === OWN_STYLES || /^data\/.*\.json$/.test(path)) {
    // The styles are edited in place, so the browser's cache must not answer for them.
    const coming = fetch(request, path === OWN_STYLES ? { cache: "no-cache" } : {});
    event.waitUntil(
      coming.then((response) => keepData(request.url, response.clone())).catch(() => {}),
    );
    event.respondWith(orKept(coming, request.url, DATA_CACHE));
  } else if (FILES.includes(path)) {
    event.respondWith(kept(address, CACHE).then((response) => response ?? fetch(request)));
  }
};

async function install() {
  const page = await (await fetch("index.html", { cache: "reload" })).text();
  if (!page.includes(GAME)) throw new Error("the host still serves the page of another export");
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES);
  await keepData(HOME + OWN_STYLES, await fetch(OWN_STYLES, { cache: "no-cache" }));
  await cache.put(HOME, new Response(page, { headers: { "Content-Type": "text/html" } }));
  await worker.skipWaiting();
}

async function activate() {
  for (const name of await caches.keys()) {
    if (name.startsWith(`${HOME} game`) && name !== CACHE) await caches.delete(name);
  }
  await worker.clients.claim();
}

/** @type {(address: string, cacheName: string, ignoreSearch?: boolean) => Promise<Response | undefined>} */
const kept = (address, cacheName, ignoreSearch = false) =>
  caches.match(address, { cacheName, ignoreSearch, ignoreVary: true }).catch(() => undefined);

/**
 * A network that asks for a login answers every request with a page, which must not be kept.
 * @param {string} address With the export's stamp. A copy with another stamp gives way.
 * @param {Response} response
 */
async function keepData(address, response) {
  if (!response.ok || response.headers.get("Content-Type")?.includes("html")) return;
  const cache = await caches.open(DATA_CACHE);
  await cache.put(address, response);
  for (const copy of await cache.keys(address, { ignoreSearch: true })) {
    if (copy.url !== address) await cache.delete(copy);
  }
}

/**
 * The kept copy stands in if the network fails or is slow, but not for a file that is gone. That of
 * an earlier export may lack deals, so it stands in only if the network fails.
 * @param {Promise<Response>} coming
 * @param {string} address
 * @param {string} cacheName
 */
async function orKept(coming, address, cacheName) {
  /** @type {Promise<void>} */
  const patience = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const answer = coming.then(
    (response) => (response.status < 500 ? response : null),
    () => null,
  );
  return (
    (await Promise.race([answer, patience])) ??
    (await kept(address, cacheName)) ??
    (await answer) ??
    (await kept(address, cacheName, true)) ??
    coming
  );
}
