// The service worker. It keeps the game, and whatever data the page has fetched, for when the
// network is gone. The page and the data come from the network whenever it answers.

// The export fills this in: the game's folder, then each file that the page needs.
const [GAME, ...FILES] = /** @type {string[]} */ (["game"]);

const worker = /** @type {any} */ (self);
const HOME = new URL(".", location.href).href;
const CACHE = `${HOME} ${GAME}`;
const DATA_CACHE = `${HOME} data`;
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
  } else if (/^data\/.*\.json$/.test(path)) {
    const coming = fetch(request);
    event.waitUntil(coming.then((response) => keepData(address, response.clone())).catch(() => {}));
    event.respondWith(orKept(coming, address, DATA_CACHE));
  } else if (FILES.includes(path)) {
    event.respondWith(kept(address, CACHE).then((response) => response ?? fetch(request)));
  }
};

async function install() {
  const page = await (await fetch("index.html", { cache: "reload" })).text();
  if (!page.includes(GAME)) throw new Error("the host still serves the page of another export");
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES);
  await cache.put(HOME, new Response(page, { headers: { "Content-Type": "text/html" } }));
  await worker.skipWaiting();
}

async function activate() {
  for (const name of await caches.keys()) {
    if (name.startsWith(`${HOME} game`) && name !== CACHE) await caches.delete(name);
  }
  await worker.clients.claim();
}

/** @type {(address: string, cacheName: string) => Promise<Response | undefined>} */
const kept = (address, cacheName) =>
  caches.match(address, { cacheName, ignoreVary: true }).catch(() => undefined);

/**
 * A network that asks for a login answers every request with a page, which must not be kept.
 * @param {string} address Without the export's stamp, so that each file is kept once.
 * @param {Response} response
 */
async function keepData(address, response) {
  const content = await response.json();
  if (response.ok)
    await (await caches.open(DATA_CACHE)).put(address, new Response(JSON.stringify(content)));
}

/**
 * The kept copy stands in if the network fails or is slow, but not for a file that is gone.
 * @param {Promise<Response>} coming
 * @param {string} address
 * @param {string} cacheName
 */
async function orKept(coming, address, cacheName) {
  /** @type {Promise<void>} */
  const patience = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([coming.catch(() => {}), patience]);
  return response && response.status < 500
    ? response
    : ((await kept(address, cacheName)) ?? coming);
}
