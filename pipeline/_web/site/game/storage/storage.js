// What the game keeps in the browser. Storage may be full, forbidden or damaged: the game goes on
// all the same, and the player is told.

const FORMAT_VERSION = 1;

// Two exports on one host must not share their saved games.
export const PREFIX = `crescent:${new URL(".", location.href).pathname}:`;

/** @type {Map<string, string>} What the browser would not take; it lasts until the page closes. */
const refused = new Map();
/** @type {Set<"notSaved" | "damagedStorage">} Those that the player has yet to hear of. */
export const troubles = new Set();
let onTrouble = () => {};
let hasAskedToPersist = false;

export const isRefusing = () => refused.size > 0;

/** @param {() => void} listener Called now, and whenever `troubles` may have changed. */
export function watchTroubles(listener) {
  onTrouble = listener;
  listener();
}

/** @param {(name?: string) => void} listener Called when another tab may have stored something. */
export function watchOtherTabs(listener) {
  addEventListener("storage", ({ key }) => {
    if (key && !key.startsWith(PREFIX)) return;
    const name = key?.slice(PREFIX.length);
    refused.delete(name ?? "");
    listener(name);
  });
  // A page that the browser had put to sleep has missed the events.
  addEventListener("pageshow", ({ persisted }) => persisted && listener());
  document.addEventListener("visibilitychange", () => document.hidden || listener());
}

/**
 * Whatever was stored, or undefined. The caller checks its shape.
 * @param {string} name
 */
export function load(name) {
  const text = refused.get(name) ?? guarded(() => localStorage.getItem(PREFIX + name));
  if (typeof text !== "string") return undefined;
  const stored = guarded(() => JSON.parse(text));
  if (stored?.version === FORMAT_VERSION) return stored.value;
  const rest = salvage(text);
  const value = rest?.version === FORMAT_VERSION ? rest.value : undefined;
  troubles.add("damagedStorage");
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
  const text = JSON.stringify({ version: FORMAT_VERSION, value });
  if (write(name, text)) {
    refused.delete(name);
    storeRefused();
  } else {
    if (!isRefusing()) troubles.add("notSaved");
    refused.set(name, text);
    onTrouble();
  }
  return !refused.has(name);
}

/** @param {string[]} names */
export function remove(names) {
  for (const name of names) {
    refused.delete(name);
    guarded(() => localStorage.removeItem(PREFIX + name));
  }
  storeRefused();
}

/** Room may have been made for them. */
function storeRefused() {
  for (const [name, text] of refused) if (write(name, text)) refused.delete(name);
  if (!isRefusing()) troubles.delete("notSaved");
  onTrouble();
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

/**
 * Of JSON that was cut short, the value up to its last whole part. Each move is a part.
 * @param {string} text
 */
function salvage(text) {
  let [closers, best] = ["", ""];
  let isInText = false;
  for (const { 0: sign, index } of text.matchAll(/\\.|[" ,{}[\]]/g)) {
    if (sign === '"') isInText = !isInText;
    else if (isInText && sign === " ") best = `${text.slice(0, index)}"${closers}`;
    else if (isInText) continue;
    else if (sign === "{" || sign === "[") closers = (sign === "{" ? "}" : "]") + closers;
    else if (sign === ",") best = text.slice(0, index) + closers;
    else if (sign !== " ") best = text.slice(0, index + 1) + (closers = closers.slice(1));
  }
  return guarded(() => JSON.parse(best));
}

// Stored values, and those of a loaded file, may be anything. These give them the expected type.

/** @type {(value: unknown) => any[]} */
export const asArray = (value) => (Array.isArray(value) ? value : []);

/** @type {(value: unknown) => string[]} */
export const asTexts = (value) => asArray(value).filter((item) => typeof item === "string");

/** @type {(value: unknown) => string} */
export const asText = (value) => (typeof value === "string" ? value : "");

/** @type {(value: unknown) => number} */
export const asCount = (value) => (Number.isSafeInteger(value) ? Math.max(Number(value), 0) : 0);
