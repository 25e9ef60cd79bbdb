// Dates, as YYYY-MM-DD.

const DAY_MS = 86_400_000;

/** @param {number} time */
const dateAt = (time) => new Date(time).toISOString().slice(0, 10);

/** The player's own date. */
export const today = () => dateAt(Date.now() - new Date().getTimezoneOffset() * 60_000);

/** @param {string} date */
export const dayBefore = (date) => dateAt(Date.parse(date) - DAY_MS);
