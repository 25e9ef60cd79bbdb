// The notices above the table. They stay until the player answers them.

import { saveBackup } from "../storage/backup.js";
import { resultsAddress } from "../storage/outbox.js";
import { changeSettings, settings } from "../storage/settings.js";
import { troubles, watchTroubles } from "../storage/storage.js";
import { Line, message, offer } from "./line.js";

const storageLine = new Line("storage-notice");
const resultsLine = new Line("results-notice");

/** @typedef {"notSaved" | "damagedStorage"} Trouble */

/** @type {Trouble | undefined} */
let told;
/** @type {Set<Trouble>} */
const dismissed = new Set();

export function watchStorage() {
  watchTroubles(tellOfStorage);
}

function tellOfStorage() {
  const { isRefusing, wasDamaged } = troubles();
  if (!isRefusing) dismissed.delete("notSaved");
  /** @type {Trouble[]} */
  const present = [];
  if (isRefusing) present.push("notSaved");
  if (wasDamaged) present.push("damagedStorage");
  const trouble = present.find((kind) => !dismissed.has(kind));
  if (trouble === told) return;
  told = trouble;
  if (!trouble) return storageLine.say(null);
  const dismiss = offer("understood", () => {
    dismissed.add(trouble);
    tellOfStorage();
  });
  const remedies = trouble === "notSaved" ? [offer("saveProgress", saveBackup)] : [];
  storageLine.say(message(trouble), ...remedies, dismiss);
}

export function tellOfResults() {
  const address = resultsAddress();
  if (!address || settings.sendResults !== null) return resultsLine.say(null);
  resultsLine.say(
    (texts) => texts.resultsGoTo(address.host),
    offer("understood", () => changeSettings({ sendResults: true })),
    offer("refuse", () => changeSettings({ sendResults: false })),
  );
}
