// Dates, as YYYY-MM-DD.

import { Problem } from "../page/problem.js";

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

// How their names begin, in each language.
const MONTHS = [
  "jan feb mar apr may jun jul aug sep oct nov dec",
  "янв фев мар апр ма[йя] июн июл авг сен окт ноя дек",
].flatMap((names) => names.split(" "));

/**
 * A date as people type it: "2031-01-05", "5.1.31", "5 Jan". With no year, it is the last such day.
 * @param {string} text
 */
export function readDate(text) {
  const numbers = [...(text.match(/\b\d+(?=(st|nd|rd|th)?\b)/g) ?? [])];
  const named = MONTHS.findIndex((name) => RegExp(`(^|\\s)${name}`, "i").test(text));
  if (named >= 0) numbers.splice(1, 0, String((named % 12) + 1));
  if (numbers.length < 2 || numbers.length > 3) return null;
  const isYearFirst = numbers[0].length === 4;
  let [day, month, year] = (isYearFirst ? numbers.reverse() : numbers).map(Number);
  if (text.includes("/") && !isYearFirst) {
    if (month > 12) [day, month] = [month, day];
    if (day <= 12 && day !== month) throw new Problem("unclearDate");
  }
  const rest = [month, day].map((part) => String(part).padStart(2, "0")).join("-");
  year ??= Number(today().slice(0, 4)) - Number(rest > today().slice(5));
  return `${year < 100 ? 2000 + year : year}-${rest}`;
}
