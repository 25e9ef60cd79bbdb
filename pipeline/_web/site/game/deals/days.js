// Dates, as YYYY-MM-DD.

const DAY_MS = 86_400_000;

/** @param {number} time */
const dateAt = (time) => new Date(time).toISOString().slice(0, 10);

/** The player's own date. */
export const today = () => dateAt(Date.now() - new Date().getTimezoneOffset() * 60_000);

/** @type {(date: string, days: number) => string} */
export const plusDays = (date, days) => dateAt(Date.parse(date) + days * DAY_MS);

/** @param {string} text */
export const isDate = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && !isNaN(Date.parse(text));

/** @type {(date: string, locale: string, parts: Intl.DateTimeFormatOptions) => string} */
export const dateInWords = (date, locale, parts) =>
  new Date(date).toLocaleDateString(locale, { ...parts, timeZone: "UTC" });
