// Every English text. Its shape is the type that each other language must have.

import { isFoundation, rankOf, suitOf } from "../../crescent/cards.js";

/** @import { Card, CardMove, Place } from "../../crescent/crescent.js" */
/** @typedef {typeof english} Texts */

const RANKS = "ace two three four five six seven eight nine ten jack queen king".split(" ");
/** @type {Record<string, string>} */
const SUITS = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };

/** @param {Card} card */
const cardName = (card) => `${RANKS[rankOf(card) - 1]} of ${SUITS[suitOf(card)]}`;

/** @param {Place} place */
const placeName = (place) =>
  isFoundation(place) ? `the ${RANKS[rankOf(place) - 1]} foundation` : `pile ${place}`;

/** @type {(count: number, thing: string) => string} */
const counted = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;

export const english = {
  labels: {
    title: "Crescent",
    table: "Table",
    moreBelow: "More cards below",
    undo: "Undo",
    hint: "Hint",
    redeal: "Redeal",
    large: "Large cards",
    newDeal: "New deal",
    rules: "How to play",
    menu: "Menu",
    close: "Close",
    chooseDeal: "Choose a deal",
    ownDeal: "Your own deal",
    gradesNote: "Simulated players set the levels, so a deal may feel easier or harder to you.",
    playNext: "Play the next one",
    daily: "Deal of the day",
    earlierDeals: "Earlier deals",
    laterDeals: "Later deals",
    notExported: "No deals here",
    unplayed: "not played",
    played: "played",
    won: "won",
    findLabel: "Id or link",
    open: "Open",
    fourColours: "A colour for each suit",
    thisDeal: "This deal",
    restart: "Start again",
    showSolution: "Show the solution",
    dealLink: "Link to this deal",
    copyLink: "Copy link",
    copied: "Copied",
    solutionStep: "Step of the solution",
    back: "Back",
    forward: "Forward",
    play: "Play",
    pause: "Pause",
    backToGame: "To my game",
    youWon: "You won!",
  },

  /** @type {Record<string, { name: string, promise: string }>} */
  packs: {
    easy: { name: "Easy", promise: "The hints alone win every deal." },
    medium: { name: "Medium", promise: "Hints win one in three; the rest need some thought." },
    hard: { name: "Hard", promise: "There is a solution, but the hints will not find it." },
    any: { name: "Any", promise: "A plain shuffle. It may be lost from the start." },
  },

  ranks: "A 2 3 4 5 6 7 8 9 10 J Q K".split(" "),
  /** @type {Record<string, string>} */
  directions: { A: "A → K", K: "K → A" },

  messages: {
    welcome: "Click or drag a top card. Aces build up, kings build down.",
    resumed: "Your game is as you left it.",
    damagedSave: "The saved game could not be read, so this deal starts again.",
    clickAgain: "Click the same card again to send it somewhere else.",
    redealNow: "Time to redeal.",
    redealt: "The bottom card of every pile is now on top.",
    noHint: "The hint sees no way forward. Undo a few moves and try another line.",
    stuck: "No move is left. Undo a few moves, or take a new deal.",
    noSolution: "No solution is stored for it.",
    solved: "That is the whole solution: every card is home.",
  },

  reminders: {
    noMove:
      "A card goes on its suit: next in order on a foundation, or one rank up or down on a pile.",
    covered: "Only the top card of a pile moves.",
    emptyPile: "Nothing goes on an empty pile.",
    pileOrder: "A pile takes a card of the same suit, one rank higher or lower.",
    foundationOrder: "Foundations grow in suit, one rank at a time: aces up, kings down.",
    startingCard: "The starting aces and kings never move.",
    notMet: "A card crosses to the other foundation of its suit only when the two meet.",
    noReturn: "No card returns from a foundation to a pile.",
    onlyMove: "That was this card's only move. Undo takes it back.",
    noRedeals: "No redeal is left.",
  },

  problems: {
    notLoaded: "The deals could not be loaded. Check the connection and try again.",
    unusable: "These deals do not fit this version of the game.",
    noSuchDeal: "There is no such deal here.",
    noDaily: "There is no deal of the day for today.",
    noDeals: "There are no deals at this level.",
    badBoard: "This is not a deal of Crescent.",
  },

  /** @type {(pack: string, number: number) => string} */
  dealName: (pack, number) => `${pack} · No. ${number}`,
  /** @type {(count: number) => string} */
  cardsLeft: (count) => `${count} left`,
  /** @type {(move: CardMove) => string} */
  move: ({ card, to }) => `The ${cardName(card)} goes to ${placeName(to)}.`,
  /** @type {(place: Place, topFirst: Card[]) => string} */
  contents: (place, topFirst) =>
    `${placeName(place)}: ${topFirst.map(cardName).join(", ") || "empty"}`,
  /** @type {(step: number, steps: number) => string} */
  step: (step, steps) => `Move ${step} of ${steps}.`,
  /** @type {(played: number, won: number, count: number) => string} */
  tally: (played, won, count) => `Played ${played} of ${count}, won ${won}`,
  /** @type {(first: number, last: number, count: number) => string} */
  range: (first, last, count) => `${first}–${last} of ${count}`,
  /** @type {(redeals: number) => string} */
  redealLimit: (redeals) => `It allows ${counted(redeals, "redeal")}.`,
  /** @type {(difficulty: number) => string} */
  difficulty: (difficulty) => `Its difficulty is ${difficulty} out of 100.`,
  /** @type {(moves: number, redeals: number) => string} */
  winFacts: (moves, redeals) => `${counted(moves, "move")} and ${counted(redeals, "redeal")}.`,
  /** @type {(wins: number) => string} */
  winsInLevel: (wins) => `You have won ${counted(wins, "deal")} at this level.`,

  /** @type {Record<string, string[]>} */
  rulesPage: {
    Rules: [
      "Bring all the cards to the eight foundations. Each suit has two: the ace grows up to the king, and the king grows down to the ace.",
      "Only the top card of a pile moves. It may also go on a pile whose top card has the same suit and is one rank higher or lower. Ace and king are neighbours here.",
      "Nothing goes on an empty pile, and no card comes back from a foundation.",
      "When a suit's two foundations meet, say at 6 and 7, the top card of either may cross to the other. The starting ace and king stay.",
      "A redeal brings the bottom card of every pile to its top. Take one whenever you like; the button shows how many are left.",
    ],
    Controls: [
      "Click a card and it goes to a foundation if it can, or else to a pile. Click it again for its next choice, or drag it where you want it.",
      "A card marked by the hint goes where the arrow points. A click on a foundation's top card sends it across.",
      "Keys: the arrows choose a card and Enter clicks it. H is the hint, R the redeal, U or Ctrl+Z the undo.",
    ],
    Tips: [
      "Read the bottom cards before a redeal: they come up next, and they bury today's top cards.",
      "Foundations that have met are your best tool. By moving cards across you can make room for any card of that suit, so choose the one that frees the most.",
      "Every middle rank comes twice. Play the copy that covers something you need.",
      "An empty pile is gone for good. A pile's last card is often worth keeping as a place to park its neighbours.",
      "Use up a round before you redeal, and undo freely: it costs nothing.",
    ],
  },
};
