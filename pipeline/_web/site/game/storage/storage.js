// What the game keeps in the browser. Storage may be full, forbidden or damaged: the game goes on
// all the same, and the player is told.

import { salvage } from "./salvage.js";

const FORMAT_VERSION = 1;

// Two exports on one host must not share their saved games.
const PREFIX = `crescent:${new URL(".", location.href).pathname}:`;

/** @type {Map<string, string>} What the browser would not take; it lasts until the page closes. */
const refused = new Map();
let wasDamaged = false;
let onTrouble = () => {};
let hasAskedToPersist = false;

export const troubles = () => ({ isRefusing: refused.size > 0, wasDamaged });

/** @param {() => void} listener Called now, and whenever `troubles` may have changed. */
export function watchTroubles(listener) {
  onTrouble = listener;
  listener();
}

/** @param {() => void} listener Called when another tab may have stored something. */
export function watchOtherTabs(listener) {
  addEventListener("storage", ({ key }) => {
    if (key && !key.startsWith(PREFIX)) return;
    refused.delete(key?.slice(PREFIX.length) ?? "");
    listener();
  });
  // A page that the browser had put to sleep has missed the events.
  addEventListener("pageshow", ({ persisted }) => persisted && listener());
  document.addEventListener("visibilitychange", () => document.hidden || listener());
}

/**
 * Whatever was stored, or undefined. The caller checks its shape.
 * @param {string} name
 * @returns {any}
 */
export function load(name) {
  const text = refused.get(name) ?? guarded(() => localStorage.getItem(PREFIX + name));
  if (typeof text !== "string") return undefined;
  const stored = guarded(() => JSON.parse(text));
  if (stored?.version === FORMAT_VERSION) return stored.value;
  const rest = salvage(text);
  const value = rest?.version === FORMAT_VERSION ? rest.value : undefined;
  wasDamaged = true;
  write(`damaged:${name}`, text);
  store(name, value);
  return value;
}

/**
 * @param {string} name
 * @param {unknown} value
 * @returns {boolean} Whether the browser took it.
 */
export function store(name, value) {
  refused.set(name, JSON.stringify({ version: FORMAT_VERSION, value }));
  // Room may have been made since the others were refused.
  for (const [waiting, text] of refused) if (write(waiting, text)) refused.delete(waiting);
  onTrouble();
  return !refused.has(name);
}

/** @param {string} name */
export function remove(name) {
  refused.delete(name);
  guarded(() => localStorage.removeItem(PREFIX + name));
}

/** @param {string} start */
export function namesFrom(start) {
  const keys = (guarded(() => Object.keys(localStorage)) ?? []).filter((key) =>
    key.startsWith(PREFIX),
  );
  const names = new Set([...keys.map((key) => key.slice(PREFIX.length)), ...refused.keys()]);
  return [...names].filter((name) => name.startsWith(start));
}

/** Browsers clear a site's storage when short of room, and Safari after a week away. */
export function askToPersist() {
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
  hasAskedToPersist = true;
}

/** @type {(name: string, text: string) => boolean | undefined} */
const write = (name, text) =>
  guarded(() => {
    localStorage.setItem(PREFIX + name, text);
    return true;
  });

/**
 * @template T
 * @param {() => T} action
 */
function guarded(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
