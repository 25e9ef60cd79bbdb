// Stored values, and those of a loaded file, may be anything. These give them the expected type.

/** @type {(value: unknown) => any[]} */
export const asArray = (value) => (Array.isArray(value) ? value : []);

/** @type {(value: unknown) => string[]} */
export const asTexts = (value) => asArray(value).filter((item) => typeof item === "string");

/** @type {(value: unknown) => string} */
export const asText = (value) => (typeof value === "string" ? value : "");

/** @type {(value: unknown) => number} */
export const asCount = (value) => (Number.isSafeInteger(value) ? Math.max(Number(value), 0) : 0);
