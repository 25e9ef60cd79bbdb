// What the game keeps in the browser. Storage may be full, forbidden or damaged, and the game
// goes on all the same.

const FORMAT_VERSION = 1;

// Two exports on one host must not share their saved games.
const PREFIX = `crescent:${new URL(".", location.href).pathname}:`;

/** @type {Map<string, string>} What the browser would not take; it lasts until the page closes. */
const refused = new Map();

/**
 * Whatever was stored, or undefined. The caller checks its shape.
 * @param {string} name
 * @returns {any}
 */
export function load(name) {
  try {
    const stored = JSON.parse(refused.get(name) ?? localStorage.getItem(PREFIX + name) ?? "{}");
    return stored.version === FORMAT_VERSION ? stored.value : undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function store(name, value) {
  const text = JSON.stringify({ version: FORMAT_VERSION, value });
  try {
    localStorage.setItem(PREFIX + name, text);
    refused.delete(name);
  } catch {
    refused.set(name, text);
  }
}
