// The end of a game, where nothing is left to do but send the cards home.

import { Nodes } from "./nodes.js";
import { addHomeSteps, addRoot, MOST_STEPS, movesTo } from "./steps.js";

/** @import { Position } from "../crescent.js" */

const MOST_NODES = 2000;
const nodes = new Nodes(MOST_NODES + MOST_STEPS, 100);

/**
 * Moves that win with no redeal and no move to a pile; empty if none are found.
 * @param {Position} position
 */
export function finishingMoves(position) {
  nodes.clear();
  addRoot(nodes, position);
  const open = [0];
  for (let node; (node = open.pop()) !== undefined && nodes.count < MOST_NODES;) {
    if (nodes.cards[node] === 0) return movesTo(nodes, node);
    const first = nodes.count;
    addHomeSteps(nodes, node);
    for (let child = first; child < nodes.count; child++) open.push(child);
  }
  return [];
}
