// The most recent games, so that neither a reload nor a look at another deal loses one.

import { Game, InputError } from "../crescent/crescent.js";
import { load, store } from "./storage.js";

/** @import { Choice } from "./choosing.js" */

const GAMES_KEPT = 30;

/** @returns {any[]} Newest first. */
function savedGames() {
  const games = load("games");
  return Array.isArray(games) ? games : [];
}

/** @type {(saved: any, choice: Choice) => boolean} */
const isSaveOf = (saved, { board, redeals }) => saved?.board === board && saved.redeals === redeals;

/**
 * @param {Choice} choice
 * @param {Game} game
 */
export function saveGame(choice, game) {
  const others = savedGames().filter((saved) => saved?.moves && !isSaveOf(saved, choice));
  store("games", [{ ...game.toJSON(), link: choice.link }, ...others].slice(0, GAMES_KEPT));
}

/**
 * The saved game of a deal; a new one if there is none or it is damaged.
 * @param {Choice} choice
 */
export function restoreGame(choice) {
  const saved = savedGames().find((game) => isSaveOf(game, choice));
  try {
    return { game: new Game(saved ?? choice), damaged: false };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { game: new Game(choice), damaged: true };
  }
}

/** The link of the deal that was open last, or an empty one. */
export function lastLink() {
  const link = savedGames()[0]?.link;
  return typeof link === "string" ? link : "";
}
