// The days whose deal the player won.

import { dayBefore, today } from "../deals/days.js";
import { asTexts } from "./shapes.js";
import { load, store } from "./storage.js";

/** Oldest first. */
export const wonDays = () =>
  asTexts(load("days")).filter((day) => /^\d{4}-\d\d-\d\d$/.test(day) && Date.parse(day) > 0);

/** @param {string[]} days */
export function addWonDays(days) {
  const known = wonDays();
  const all = new Set([...known, ...days]);
  if (all.size > known.length) store("days", [...all].sort());
}

/** The present streak lasts until a whole day has gone by without a win. */
export function streaks() {
  /** @type {Map<string, number>} The length of the streak that ends with each day. */
  const lengths = new Map();
  for (const day of wonDays()) lengths.set(day, (lengths.get(dayBefore(day)) ?? 0) + 1);
  return {
    present: lengths.get(today()) ?? lengths.get(dayBefore(today())) ?? 0,
    longest: Math.max(0, ...lengths.values()),
    total: lengths.size,
  };
}
