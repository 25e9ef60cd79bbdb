// A binary heap of nodes: the lowest cost first, and of those the lowest number.

export class Queue {
  /** @type {number[]} Each is `cost * capacity + node`, so one comparison settles ties too. */
  #keys = [];
  #capacity;

  /** @param {number} capacity Above every node's number. */
  constructor(capacity) {
    this.#capacity = capacity;
  }

  get isEmpty() {
    return this.#keys.length === 0;
  }

  /**
   * @param {number} node
   * @param {number} cost A whole number from 0.
   */
  add(node, cost) {
    const keys = this.#keys;
    const key = cost * this.#capacity + node;
    let at = keys.push(key) - 1;
    for (; at > 0 && keys[(at - 1) >> 1] > key; at = (at - 1) >> 1) keys[at] = keys[(at - 1) >> 1];
    keys[at] = key;
  }

  take() {
    const keys = this.#keys;
    const first = keys[0];
    const size = keys.length - 1;
    const last = keys[size];
    let at = 0;
    for (let child = 1; child < size; child = 2 * at + 1) {
      if (child + 1 < size && keys[child + 1] < keys[child]) child++;
      if (keys[child] > last) break;
      keys[at] = keys[child];
      at = child;
    }
    keys[at] = last;
    keys.pop();
    return (first % this.#capacity) | 0;
  }
}
