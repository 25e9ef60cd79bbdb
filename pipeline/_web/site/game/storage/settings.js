// The player's settings.

import { load, store } from "./storage.js";

/** @typedef {ReturnType<typeof asSettings>} Settings */

const preferred = navigator.languages.map((tag) => tag.split("-")[0]);

/** @param {any} given */
export const asSettings = (given) => ({
  language: [given?.language, ...preferred].find((tag) => tag === "en" || tag === "ru") ?? "en",
  large: given?.large === true,
  fourColours: given?.fourColours === true,
  warnWhenLost: given?.warnWhenLost !== false,
  knowsTransfer: given?.knowsTransfer === true,
  /** Null until the player has answered the notice. */
  sendResults: typeof given?.sendResults === "boolean" ? given.sendResults : null,
});

/** @type {Readonly<Settings>} */
export const settings = asSettings(load("settings"));

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onSettingsChange(listener) {
  listeners.push(listener);
}

/** @param {Partial<Settings>} changes */
export function changeSettings(changes) {
  store("settings", { ...asSettings(load("settings") ?? settings), ...changes });
  reloadSettings();
}

export function reloadSettings() {
  const stored = asSettings(load("settings") ?? settings);
  if (JSON.stringify(stored) === JSON.stringify(settings)) return;
  Object.assign(settings, stored);
  for (const listener of listeners) listener();
}
