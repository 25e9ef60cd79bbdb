// The notices above the table. They stay until the player answers them.

import { saveBackup } from "../storage/backup.js";
import { resultsAddress } from "../storage/outbox.js";
import { changeSettings, settings } from "../storage/settings.js";
import { troubles } from "../storage/storage.js";
import { Line, message, offer } from "./line.js";

const storageLine = new Line("storage-notice");
const resultsLine = new Line("results-notice");

/** @type {string | undefined} */
let told;

export function tellOfStorage() {
  const trouble = troubles.has("notSaved") ? "notSaved" : [...troubles].at(0);
  if (trouble === told) return;
  told = trouble;
  if (!trouble) return storageLine.say(null);
  const dismiss = offer("understood", () => {
    troubles.delete(trouble);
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
