// Best first, with a queue for each round, served in turn. With tactics it hunts for a win. Without,
// it tries every step, compares whole positions and cuts only dead ends, so that running out of
// positions proves a loss. docs/solver.md has the argument.

import { MAX_REDEALS } from "../rules.js";
import { Nodes, PILE_COUNT } from "../search/nodes.js";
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
import { isDead } from "./dead-ends.js";
import { Network } from "./network.js";

/** @import { Position, Prospect } from "../crescent.js" */

/**
 * @typedef {object} Tactics Costs, in the network's units.
 * @property {number} step For each step so far.
 * @property {number} card For each card left.
 * @property {number} heap For each 16 of the piles' squared lengths.
 * @property {number} plateau For each doubling of the positions seen with the same foundations and
 * round. Most pile moves only wander over a plateau.
 * @property {number} noise The most that is added at random.
 */

// A card step makes one new pile at most, and a redeal or a root two for each card.
const MOST_NEW_PILES = MOST_STEPS + 4 * 96;
const EXPANSIONS_A_TURN = 100;
const PLATEAU_BITS = 14;
const LOG2 = Int16Array.from({ length: 1 << 12 }, (_, count) => 64 * Math.log2(count + 1));
// Above any value of the network, for a queue takes no cost below 0.
const BASE_COST = 1 << 16;

/** @type {Prospect} */
export const UNKNOWN = { verdict: "unknown", solution: null };

export class Search {
  #budget;
  #tactics;
  #network;
  #steps;
  #plateaus = new Uint16Array(1 << PLATEAU_BITS);
  /** The nodes still to expand, by redeals left. */
  #queues;
  /** @type {number | null} */
  #won = null;

  /**
   * @param {number} budget In nodes, for all positions that it is asked about together.
   * @param {Tactics} [tactics]
   */
  constructor(budget, tactics) {
    const capacity = budget + MOST_STEPS + 2;
    this.#budget = budget;
    this.#tactics = tactics;
    this.nodes = new Nodes(capacity, Math.min(MOST_PILES, capacity + 2 * MOST_NEW_PILES));
    this.#network = new Network(this.nodes);
    this.#steps = new Uint16Array(capacity);
    this.#queues = Array.from({ length: MAX_REDEALS + 1 }, () => new Queue(capacity));
  }

  /**
   * After "lost" every node is lost, so it can be asked again and searches only what is new.
   * It yields between turns, for the caller to pause or stop it.
   * @param {Position} position
   * @returns {Generator<void, Prospect>}
   */
  *judge(position) {
    if (this.isFull) return UNKNOWN;
    const root = this.nodes.count;
    addRoot(this.nodes, position);
    this.#enqueueFrom(root);
    while (this.#won === null) {
      const queues = this.#queues.filter((queue) => !queue.isEmpty).reverse();
      if (!queues.length) return this.#tactics ? UNKNOWN : { verdict: "lost", solution: null };
      if (this.isFull) return UNKNOWN;
      for (const queue of queues) {
        this.#serve(queue);
        yield;
      }
    }
    return { verdict: "winnable", solution: movesTo(this.nodes, this.#won).join(" ") };
  }

  get isFull() {
    const { count, piles } = this.nodes;
    return count >= this.#budget || piles.count + MOST_NEW_PILES > piles.top.length;
  }

  /** @param {Queue} queue */
  #serve(queue) {
    const { nodes } = this;
    for (let turn = 0; turn < EXPANSIONS_A_TURN; turn++) {
      if (queue.isEmpty || this.#won !== null || this.isFull) return;
      const node = queue.take();
      // The test is slow. Most moves can be taken back to a parent that has passed it, and before
      // the last round it seldom helps a hunt.
      const isTested = !canGoBack(nodes, node) && !(this.#tactics && nodes.redealsLeft(node));
      if (isTested && isDead(nodes, node)) continue;
      const first = nodes.count;
      addCardSteps(nodes, node, !this.#tactics);
      addRedeal(nodes, node);
      this.#enqueueFrom(first);
    }
  }

  /** @param {number} first */
  #enqueueFrom(first) {
    const { nodes } = this;
    for (let node = first; node < nodes.count; node++) {
      if (nodes.cards[node] === 0) this.#won = node;
      this.#steps[node] = this.#steps[nodes.parent[node]] + 1;
      const cost = this.#tactics
        ? this.#cost(node, this.#tactics)
        : 4 * nodes.cards[node] + this.#steps[node];
      this.#queues[nodes.redealsLeft(node)].add(node, cost);
    }
  }

  /**
   * @param {number} node
   * @param {Tactics} tactics
   */
  #cost(node, { step, card, heap, plateau, noise }) {
    const { nodes } = this;
    let squares = 0;
    for (let index = 0; index < PILE_COUNT; index++) {
      const length = nodes.piles.length[nodes.pile(node, index)];
      squares += length * length;
    }
    const kind = Math.imul(nodes.tops[node], 0x85ebca6b) + nodes.redealsLeft(node);
    const seen = ++this.#plateaus[Math.imul(kind, 0x9e3779b1) >>> (32 - PLATEAU_BITS)];
    return (
      BASE_COST +
      step * this.#steps[node] +
      card * nodes.cards[node] +
      ((heap * squares) >> 4) +
      ((plateau * LOG2[Math.min(seen, LOG2.length - 1)]) >> 6) +
      ((noise * (Math.imul(node + this.#budget, 0x9e3779b1) >>> 22)) >> 10) -
      this.#network.value(node)
    );
  }
}
