// A binary heap of nodes: the lowest cost first, and of those the lowest number.

export class Queue {
  size = 0;
  /** Each is `cost * capacity + node`, so one comparison settles ties too. */
  #keys;

  /** @param {number} capacity Above every node's number. */
  constructor(capacity) {
    this.#keys = new Int32Array(capacity);
  }

  clear() {
    this.size = 0;
  }

  /**
   * @param {number} node
   * @param {number} cost
   */
  add(node, cost) {
    const keys = this.#keys;
    const key = cost * keys.length + node;
    let at = this.size++;
    for (; at > 0 && keys[(at - 1) >> 1] > key; at = (at - 1) >> 1) keys[at] = keys[(at - 1) >> 1];
    keys[at] = key;
  }

  take() {
    const keys = this.#keys;
    const first = keys[0];
    const last = keys[--this.size];
    let at = 0;
    for (let child = 1; child < this.size; child = 2 * at + 1) {
      if (child + 1 < this.size && keys[child + 1] < keys[child]) child++;
      if (keys[child] > last) break;
      keys[at] = keys[child];
      at = child;
    }
    keys[at] = last;
    return first % keys.length;
  }
}
