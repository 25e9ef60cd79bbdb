// The exhaustive search behind "lost". The argument is in docs/solver.md.
//
// It tries every step, compares whole positions and cuts only dead ends. It takes the likeliest
// position of each round in turn, so that it also finds wins.

import { MAX_REDEALS } from "../rules.js";
import { Nodes } from "../search/nodes.js";
import { MOST_PILES } from "../search/piles.js";
import { Queue } from "../search/queue.js";
import {
  addCardSteps,
  addRedeal,
  addRoot,
  canGoBack,
  MOST_STEPS,
  movesTo,
} from "../search/steps.js";
import { Costs } from "./costs.js";
import { isDead } from "./dead-ends.js";

/** @import { Position, Prospect } from "../crescent.js" */

// A card step makes one new pile at most, and a redeal or a root two for each card.
const MOST_NEW_PILES = MOST_STEPS + 4 * 96;
const EXPANSIONS_A_TURN = 20;

export class Proof {
  #budget;
  #nodes;
  #costs;
  /** The nodes still to expand, by redeals left. */
  #queues;
  /** @type {number | null} */
  #won = null;

  /** @param {number} budget In nodes, for all positions that it is asked about together. */
  constructor(budget) {
    const capacity = budget + MOST_STEPS + 2;
    this.#budget = budget;
    this.#nodes = new Nodes(capacity);
    this.#costs = new Costs(this.#nodes);
    this.#queues = Array.from({ length: MAX_REDEALS + 1 }, () => new Queue(capacity));
  }

  /**
   * After "lost" every node is lost, so it can be asked again and searches only what is new.
   * It yields between turns, for the caller to pause or stop it.
   * @param {Position} position
   * @returns {Generator<void, Prospect>}
   */
  *judge(position) {
    if (this.#isFull()) return { verdict: "unknown", solution: null };
    const root = this.#nodes.count;
    addRoot(this.#nodes, position);
    this.#enqueueFrom(root);
    while (this.#won === null) {
      const queues = this.#queues.filter((queue) => !queue.isEmpty).reverse();
      if (queues.length === 0) return { verdict: "lost", solution: null };
      if (this.#isFull()) return { verdict: "unknown", solution: null };
      for (const queue of queues) {
        this.#serve(queue);
        yield;
      }
    }
    return { verdict: "winnable", solution: movesTo(this.#nodes, this.#won).join(" ") };
  }

  #isFull() {
    const { count, piles } = this.#nodes;
    return count >= this.#budget || piles.count + MOST_NEW_PILES > MOST_PILES;
  }

  /** @param {Queue} queue */
  #serve(queue) {
    const nodes = this.#nodes;
    for (let turn = 0; turn < EXPANSIONS_A_TURN; turn++) {
      if (queue.isEmpty || this.#won !== null || this.#isFull()) return;
      const node = queue.take();
      // Its parent passed the test, which is slow, and most moves can be taken back.
      if (!canGoBack(nodes, node) && isDead(nodes, node)) continue;
      const first = nodes.count;
      addCardSteps(nodes, node, true);
      addRedeal(nodes, node);
      this.#enqueueFrom(first);
    }
  }

  /** @param {number} first */
  #enqueueFrom(first) {
    const nodes = this.#nodes;
    for (let node = first; node < nodes.count; node++) {
      if (nodes.cards[node] === 0) this.#won = node;
      this.#queues[nodes.redealsLeft(node)].add(node, this.#costs.of(node));
    }
  }
}
