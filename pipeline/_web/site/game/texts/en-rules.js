// How to play, in English.

/** @type {Record<string, string[]>} */
export const rulesPage = {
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
    "On a table that scrolls, a swipe up or down scrolls it. To drag a card, start sideways or hold it for a moment.",
    "“Can I still win?” says yes only when it has found a win, and no only when it has proved that there is none. Early in a game it may not know.",
    "Par is the length of the solution that we know. A redeal counts as a move.",
    "Keys: the arrows choose a card and Enter clicks it. H is the hint, R the redeal, U or Ctrl+Z the undo, and W asks if you can still win.",
  ],
  Tips: [
    "Read the bottom cards before a redeal: they come up next, and they bury today's top cards.",
    "Foundations that have met are your best tool. By moving cards across you can make room for any card of that suit, so choose the one that frees the most.",
    "Every middle rank comes twice. Play the copy that covers something you need.",
    "An empty pile is gone for good. A pile's last card is often worth keeping as a place to park its neighbours.",
    "Use up a round before you redeal, and undo freely: it costs nothing.",
  ],
};
