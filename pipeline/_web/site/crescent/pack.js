// Reading exported deals.

import { InputError, PackError, quoted } from "./errors.js";
import { HINT_VERSION } from "./hint.js";
import { parseBoard, parseMoves } from "./notation.js";
import { isRedealLimit } from "./rules.js";

/** @import { Deal } from "./crescent.js" */

const FORMAT = "crescent-deals";
const FORMAT_VERSION = 1;

/** @typedef {(value: any) => boolean} Check */

/** @type {(check: Check) => Check} */
const orNull = (check) => (value) => value === null || check(value);

/** @type {Check} */
const isText = (value) => typeof value === "string";

/** @type {Record<keyof Deal, Check>} */
const FIELDS = {
  id: isText,
  pack: orNull(isText),
  position: orNull(Number.isSafeInteger),
  board: isText,
  redeals: isRedealLimit,
  verdict: (value) => ["won", "unwinnable", "unknown"].includes(value),
  level: orNull((value) => ["easy", "medium", "hard"].includes(value)),
  difficulty: orNull(Number.isFinite),
  solution: orNull(isText),
  solution_moves: orNull(Number.isSafeInteger),
  redeals_used: orNull(Number.isSafeInteger),
  number: orNull(Number.isSafeInteger),
  date: orNull(isText),
  name: orNull(isText),
  collection: orNull(isText),
};

/**
 * @param {unknown} source
 * @param {{ anyHint?: boolean }} [options]
 * @returns {Deal[]}
 */
export function readPack(source, { anyHint = false } = {}) {
  const file = typeof source === "string" ? parseJson(source) : source;
  const hasVersions = [file?.format_version, file?.hint_version].every(Number.isInteger);
  if (file?.format !== FORMAT || !hasVersions || !Array.isArray(file.deals)) {
    throw new PackError("this is not a file of deals from `crescent export`");
  }
  if (file.format_version !== FORMAT_VERSION) {
    throw new PackError(
      `the file has format version ${file.format_version} and this module reads ` +
        `version ${FORMAT_VERSION}: take the module from the same release as the file`,
    );
  }
  if (file.hint_version !== HINT_VERSION && !anyHint) {
    const hint = file.hint_owner === "site" ? "a site's own hint, " : "";
    throw new PackError(
      `the deals were graded with ${hint}hint version ${file.hint_version}, and this module ` +
        `has version ${HINT_VERSION}, so its hints might not win the easy ones`,
    );
  }
  return file.deals.map(readDeal);
}

/** @param {string} text */
function parseJson(text) {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch (cause) {
    throw new PackError("the file is not JSON, or is cut short", { cause });
  }
}

/**
 * @param {any} row
 * @param {number} index
 * @returns {Deal}
 */
function readDeal(row, index) {
  /** @type {any} */
  const deal = {};
  try {
    for (const [field, isValid] of Object.entries(FIELDS)) {
      deal[field] = row?.[field] ?? null;
      if (!isValid(deal[field])) throw new InputError(`${field} is ${quoted(deal[field])}`);
    }
    parseBoard(deal.board);
    parseMoves(deal.solution ?? "");
  } catch (cause) {
    if (!(cause instanceof InputError)) throw cause;
    throw new PackError(`deal ${index + 1}: ${cause.message}`, { cause });
  }
  return deal;
}
