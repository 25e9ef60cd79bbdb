// Every English text. Its shape is the type that each other language must have.

import { isFoundation, rankOf, suitOf } from "../../crescent/cards.js";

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
  language: /** @type {"en" | "ru"} */ ("en"),
  locale: "en-GB",
  labels: {
    title: "Crescent",
    table: "Table",
    moreBelow: "More cards below",
    messages: "Messages",
    undo: "Undo",
    hint: "Hint",
    canWin: "Can I still win?",
    redeal: "Redeal",
    large: "Large cards",
    newDeal: "New deal",
    newDealShort: "New deal",
    nextDeal: "Next deal",
    rules: "How to play",
    menu: "Menu",
    close: "Close",
    chooseDeal: "Choose a deal",
    ownDeal: "Your own deal",
    savedDeal: "Saved deal",
    otherHintNote:
      "These levels were set for the site's own hint. The hint here may not win even an Easy deal.",
    gradesNote: "Simulated players set the levels, so a deal may feel easier or harder to you.",
    solvable: "Each has a solution.",
    playNext: "Play the next one",
    daily: "Deal of the day",
    dailyWon: "Deal of the day: won ✓",
    earlierDeals: "Earlier deals",
    laterDeals: "Later deals",
    notExported: "No deals here",
    unplayed: "not played",
    played: "played",
    won: "won",
    findLabel: "Number, date, id or link",
    open: "Open",
    fourColours: "A colour for each suit",
    warnWhenLost: "The hint tells me when a game is lost",
    thisDeal: "This deal",
    restart: "Start again",
    earlierGame: "Return to my earlier game",
    showSolution: "Show the solution",
    dealLink: "Link to this deal",
    copyLink: "Copy link",
    copyPosition: "Copy link with moves",
    copied: "Copied",
    solutionStep: "Step of the solution",
    back: "Back",
    forward: "Forward",
    play: "Play",
    pause: "Pause",
    backToGame: "To my game",
    youWon: "You won!",
    moves: "Moves",
    redeals: "Redeals",
    hints: "Hints",
    undos: "Undos",
    showHow: "Show me how",
    stopShowing: "Stop",
    finish: "Finish",
    today: "Today's deal",
    pastDays: "Past days",
    earlierMonth: "Earlier month",
    laterMonth: "Later month",
    wonLater: "won, but not on its day",
    notWon: "not won",
    retry: "Try again",
    understood: "OK",
    refuse: "Do not send",
    progress: "Your progress",
    progressNote:
      "This browser may clear it after a long break. A file keeps it, and takes it to another device.",
    saveProgress: "Save to a file",
    loadProgress: "Load from a file",
    statistics: "Statistics",
    dealsColumn: "Deals",
    otherDeals: "Other deals",
    playedColumn: "Played",
    wonColumn: "Won",
    shareColumn: "Win rate",
    unaidedColumn: "Without hints",
    streak: "Streak",
    longestStreak: "Best streak",
    daysWon: "Days won",
    downloadResults: "Download my results (CSV)",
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
    damagedSave: "Part of the saved game could not be read. It goes on from the last good move.",
    daily: "This is the deal of the day. Win it to add to your streak.",
    dailyWon: "You have already won today's deal. Come back tomorrow!",
    newDay: "A new deal of the day is ready.",
    pastDay: "This is the deal of an earlier day.",
    strayed: "That move leaves the winning line.",
    linked: "A game from the link does not count as your win.",
    restarted: "The deal starts again. Undo brings your game back.",
    otherTab: "This game has moved on in another tab.",
    fromSave: "The deals could not be loaded, but your game is as you left it.",
    finishWithdrawn: "This deal has been withdrawn, but you can finish your game.",
    allPlayed: "You have tried every deal of this level. This one is not won yet.",
    onlyOneLeft: "This is the only deal here that you have not won yet.",
    loading: "Loading…",
    slow: "Loading is taking a long time.",
    progressLoaded: "Your progress has been loaded.",
    notSaved: "Your game is not being saved: this browser's storage is full or blocked.",
    damagedStorage: "Some of your saved progress was damaged. What could be read has been kept.",
    thinking: "Checking…",
    looking: "Looking for a way back…",
    notChecked: "The check could not be loaded. Is the connection down?",
    winnable: "Yes, this game can still be won.",
    unknown: "There are too many ways to go on to tell yet.",
    lost: "This game can no longer be won.",
    noHintLost: "There is no way forward: this game is lost.",
    winnableAgain: "From here the game can still be won.",
    clickAgain: "Click the same card again to send it somewhere else.",
    redealNow: "Time to redeal.",
    redealt: "The bottom card of every pile is now on top.",
    noHint: "The hint sees no way forward. Undo a few moves and try another line.",
    stuck: "No move is left.",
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
    notLoaded: "The deals could not be loaded. Check the connection.",
    unusable: "These deals do not fit this version of the game.",
    noSuchDeal: "There is no such deal here.",
    noDaily: "There is no deal of the day for today.",
    noSuchDay: "There is no deal of the day for that date.",
    unclearDate: "Which is the month? Type the date as 2031-01-05 or as 5 Jan.",
    noDeals: "There are no deals at this level.",
    noSuchNumber: "There is no deal with that number here.",
    withdrawn: "That deal has been withdrawn.",
    noCollection: "There is no such collection here.",
    nothingTyped: "Type a deal's number, date or id, or paste a link.",
    levelWon: "Well done: you have won every deal of this level! Choose another.",
    collectionWon: "Well done: you have won every deal of this collection! Choose another.",
    badBoard: "This is not a deal of Crescent.",
    badRedeals: "The number of redeals must be a whole number from 0 to 9.",
    notProgress: "This is not a whole file of Crescent progress. Nothing was changed.",
    newerProgress: "This file was saved by a newer version of the game. Nothing was changed.",
  },

  /** @type {(pack: string, number: number) => string} */
  dealName: (pack, number) => `${pack} · No. ${number}`,
  /** @type {(count: number) => string} */
  cardsLeft: (count) => `${count} left`,
  /** @type {(move: CardMove) => string} */
  move: ({ card, to }) => `The ${cardName(card)} goes to ${placeName(to)}.`,
  /** @type {(card: Card) => string} */
  transferTip: (card) =>
    `Two foundations have met. Drag cards from one to the other until the ${cardName(card)} fits.`,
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
  /** @type {(percent: number) => string} */
  losers: (percent) =>
    `${percent > 99 ? "Nearly all" : `About ${percent}% of`} simulated players lose it.`,
  /** @type {(moves: number) => string} */
  parOfDeal: (moves) => `Par is ${counted(moves, "move")}.`,
  /** @type {(count: number) => string} */
  par: (count) => `par ${count}`,
  /** @type {(over: number) => string} */
  againstPar: (over) =>
    over
      ? `${counted(Math.abs(over), "move")} ${over > 0 ? "over" : "under"} par.`
      : "Exactly par.",
  /** @type {(date: string) => string} */
  dealOfDate: (date) => `Deal of ${date}`,
  /** @type {(days: number) => string} */
  dailyStreak: (days) => `Your streak of deals of the day: ${counted(days, "day")}.`,
  /** @type {(won: number, count: number) => string} */
  wonOf: (won, count) => `Won ${won} of ${count}`,
  /** @type {(count: number) => string} */
  unfinished: (count) => `Unfinished games: ${count}`,
  /** @type {(count: number) => string} */
  undoMoves: (count) => `Undo ${counted(count, "move")} to win`,
  /** @type {(number: number) => string} */
  badMove: (number) => `Move ${number} of the link cannot be played.`,
  /** @type {(host: string) => string} */
  resultsGoTo: (host) =>
    `The results of your games are sent to ${host} under a random id, to rate the deals.`,
  /** @type {(host: string) => string} */
  sendResultsTo: (host) => `Send my results to ${host} under a random id`,
  /** @type {(wins: number) => string} */
  winsInCollection: (wins) => `You have won ${counted(wins, "deal")} in this collection.`,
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
      "If the table scrolls, start a drag sideways, or hold the card for a moment.",
      "“Can I still win?” says yes only when it has found a win, and no only when it has proved that there is none. After a no it offers to go back to a win. “Show me how” and the hint then keep to that win, and the game counts as helped.",
      "“Finish” appears when every card can go straight home. The streak counts the days in a row whose deal you won on its day.",
      "Par is the length of the solution that we know. A redeal counts as a move.",
      "Keys: the arrows choose a card and Enter clicks it. H is the hint, R the redeal, U or Ctrl+Z the undo, W asks if you can still win, and F finishes.",
    ],
    Tips: [
      "Read the bottom cards before a redeal: they come up next, and they bury today's top cards.",
      "Foundations that have met can make room for any card of their suit. Choose the one that frees the most.",
      "Every middle rank comes twice. Play the copy that covers something you need.",
      "An empty pile is gone for good. A pile's last card is often worth keeping as a place to park its neighbours.",
      "Use up a round before you redeal, and undo freely: it costs nothing.",
    ],
  },
};
