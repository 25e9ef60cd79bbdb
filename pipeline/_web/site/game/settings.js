// The player's settings.

import { load, store } from "./storage.js";

/** @typedef {{ language: "en" | "ru", large: boolean, fourColours: boolean }} Settings */

const stored = load("settings");
const language = [stored?.language, ...navigator.languages.map((tag) => tag.split("-")[0])].find(
  (candidate) => candidate === "en" || candidate === "ru",
);

/** @type {Readonly<Settings>} */
export const settings = {
  language: language ?? "en",
  large: stored?.large === true,
  fourColours: stored?.fourColours === true,
};

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onSettingsChange(listener) {
  listeners.push(listener);
}

/** @param {Partial<Settings>} changes */
export function changeSettings(changes) {
  store("settings", Object.assign(settings, changes));
  for (const listener of listeners) listener();
}
