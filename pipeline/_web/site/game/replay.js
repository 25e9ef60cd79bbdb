// A stored solution, step by step. It has a game of its own, so the player's is untouched.

import { Game } from "../crescent/crescent.js";
import { parseMoves } from "../crescent/notation.js";
import { byId, find, onClick } from "./page/dom.js";
import { message } from "./page/line.js";
import { moveInWords, say, showBar, showGame } from "./page/screen.js";

const STEP_MS = 850;

const slider = find("replay-slider", HTMLInputElement);

/** @type {{ game: Game, solution: Move[] } | null} */
let replay = null;
/** @type {ReturnType<typeof setInterval> | undefined} */
let timer;

/** @param {Deal} deal */
export function startReplay(deal) {
  replay = { game: new Game(deal), solution: parseMoves(deal.solution) };
  slider.max = String(replay.solution.length);
  showBar("replay");
  goByHand(0);
  byId("replay-forward").focus();
}

export const isReplaying = () => replay !== null;

export function stopReplay() {
  setRunning(false);
  replay = null;
}

export function listenToReplayBar() {
  slider.addEventListener("input", () => goByHand(slider.valueAsNumber));
  onClick("replay-back", () => goByHand(slider.valueAsNumber - 1));
  onClick("replay-forward", () => goByHand(slider.valueAsNumber + 1));
  onClick("replay-play", () => {
    setRunning(true);
    goTo(replay?.game.won ? 0 : slider.valueAsNumber + 1);
    byId("replay-pause").focus();
  });
  onClick("replay-pause", () => {
    setRunning(false);
    byId("replay-play").focus();
  });
}

/** @param {boolean} isRunning */
function setRunning(isRunning) {
  clearInterval(timer);
  if (isRunning) timer = setInterval(() => goTo(slider.valueAsNumber + 1), STEP_MS);
  byId("replay-play").hidden = isRunning;
  byId("replay-pause").hidden = !isRunning;
}

/** @param {number} step */
function goByHand(step) {
  setRunning(false);
  goTo(step);
}

/**
 * Show the position after so many moves, with the next one marked.
 * @param {number} wanted
 */
function goTo(wanted) {
  if (!replay) return;
  const { game, solution } = replay;
  const step = Math.min(Math.max(wanted, 0), solution.length);
  while (game.moves.length > step) game.undo();
  for (const move of solution.slice(game.moves.length, step)) game.play(move);
  slider.valueAsNumber = step;
  const next = solution.at(step) ?? null;
  showGame(game, next);
  if (next) {
    const words = moveInWords(game, next);
    return say((texts) => `${texts.step(step + 1, solution.length)} ${words(texts)}`);
  }
  setRunning(false);
  say(message("solved"));
}
