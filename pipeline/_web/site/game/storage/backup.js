// The player's progress as a file. Loading one adds to what is here and takes nothing away.

import { download } from "../page/dom.js";
import { Problem } from "../page/problem.js";
import {
  addProgress,
  addWonDays,
  allProgress,
  allResults,
  findResult,
  keepResults,
  playerId,
  progressIn,
  wonDays,
} from "./record.js";
import { addSaves, allSaves, asSaves } from "./saves.js";
import { asSettings, changeSettings, settings } from "./settings.js";
import { asArray, asCount, asTexts } from "./storage.js";

const FORMAT = "crescent-progress";
const FORMAT_VERSION = 1;

// Some thirty years of ten games a day, all of them unfinished.
const LARGEST_FILE = 200e6;

export function saveBackup() {
  const backup = {
    format: FORMAT,
    format_version: FORMAT_VERSION,
    player: playerId(),
    settings,
    days: wonDays(),
    progress: allProgress(),
    games: allSaves(),
    results: allResults(),
  };
  download("progress", "json", JSON.stringify(backup));
}

/**
 * @param {File} file
 * @returns {Promise<string>} The link of the game that was open when the file was saved, if any.
 */
export async function loadBackup(file) {
  const backup = await read(file);
  playerId(backup.player);
  addWonDays(asTexts(backup.days));
  keepResults(asArray(backup.results).filter((one) => one?.won || !findResult(one?.attempt)));
  for (const [key, progress] of Object.entries(backup.progress ?? {})) {
    const last = Math.max(asCount(progress?.last), progressIn(key).last);
    addProgress(key, { ...progress, last });
  }
  const saves = asSaves(backup.games);
  await addSaves(saves);
  const loaded = asSettings(backup.settings ?? settings);
  // A refusal stands, on whichever device it was made.
  const sendResults = loaded.sendResults === false ? false : settings.sendResults;
  changeSettings({ ...loaded, sendResults });
  return saves[0]?.link ?? "";
}

/** @param {File} file */
async function read(file) {
  const reading = file.size > LARGEST_FILE ? Promise.resolve("") : file.text();
  const backup = await reading.then(JSON.parse).catch(() => null);
  if (backup?.format !== FORMAT) throw new Problem("notProgress");
  if (backup.format_version !== FORMAT_VERSION) throw new Problem("newerProgress");
  return backup;
}
