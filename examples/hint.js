// A site's own hint in JavaScript, with rules of its own: it looks ahead for the lowest piles, and
// redeals when it is stuck. It never makes a transfer.
//
//   crescent play deals.txt --player hint --hint-command "node examples/hint.js"

import { createInterface } from "node:readline";

/** @typedef {{ piles: string[][], foundations: Record<string, number>, line: string[] }} State */

const MOST_POSITIONS = 200;

/** @param {string} card */
const rankOf = (card) => "A23456789TJQK".indexOf(card[0]) + 1;

/** @param {State} state */
const costOf = ({ piles }) => piles.reduce((sum, { length }) => sum + length * (length + 6), 0);

/** @param {State} state */
function* statesAfter({ piles, foundations, line }) {
  for (const [from, pile] of piles.entries()) {
    const card = pile.at(-1);
    if (!card) continue;
    const [rank, suit, taken] = [rankOf(card), card[1], piles.with(from, pile.slice(0, -1))];
    const side = foundations[`A${suit}`] === rank - 1 ? "A" : "K";
    if (side === "A" || foundations[`K${suit}`] === rank + 1) {
      const grown = { ...foundations, [side + suit]: rank };
      yield { piles: taken, foundations: grown, line: [...line, `${from + 1}>${side}`] };
    }
    for (const [to, target] of piles.entries()) {
      const top = target.at(-1);
      if (top?.[1] !== suit || ![1, 12].includes(Math.abs(rankOf(top) - rank))) continue;
      const moved = taken.with(to, [...target, card]);
      yield { piles: moved, foundations, line: [...line, `${from + 1}>${to + 1}`] };
    }
  }
}

/** @param {State} start */
function plan(start) {
  const [waiting, seen] = [[{ ...start, cost: 0 }], new Set([start.piles.join("/")])];
  let best = null;
  for (let state; seen.size < MOST_POSITIONS && (state = waiting.pop());) {
    for (const after of statesAfter(state)) {
      if (seen.size === seen.add(after.piles.join("/")).size) continue;
      const next = { ...after, cost: costOf(after) };
      waiting.push(next);
      const hasCardHome = next.foundations !== start.foundations;
      if (hasCardHome && next.cost < (best?.cost ?? Infinity)) best = next;
    }
    waiting.sort((a, b) => b.cost - a.cost);
  }
  return best?.line.join(" ");
}

for await (const text of createInterface({ input: process.stdin })) {
  const { piles, foundations, redeals_left } = JSON.parse(text);
  const moves = plan({ piles, foundations, line: [] }) ?? (redeals_left > 0 ? "R" : "");
  console.log(JSON.stringify({ moves }));
}
