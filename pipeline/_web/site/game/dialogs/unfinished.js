// The picker's list of unfinished games: the way back to any of them, withdrawn deals included.

import { nameOf } from "../deals/choice.js";
import { linkToPosition } from "../deals/links.js";
import { follow } from "../deals/lookup.js";
import { byId, find, html } from "../page/dom.js";
import { texts } from "../page/language.js";
import { allSaves, cardsLeftIn, isUnfinished } from "../storage/saves.js";

/** @import { Choice } from "../deals/choice.js" */

const details = find("unfinished", HTMLDetailsElement);

/** @param {(choice: () => Promise<Choice>) => void} choose */
export function showUnfinished(choose) {
  const saves = allSaves().filter(isUnfinished);
  details.hidden = !saves.length;
  byId("unfinished-title").textContent = texts().unfinished(saves.length);
  // There may be thousands, so they are drawn only when asked for.
  const draw = () => {
    const buttons = (details.open ? saves : []).map((save) =>
      html(
        "button",
        { onclick: () => choose(() => follow(linkToPosition(save, []))) },
        html("b", {}, nameOf(save)(texts())),
        html("small", {}, texts().cardsLeft(cardsLeftIn(save))),
      ),
    );
    byId("unfinished-games").replaceChildren(...buttons);
  };
  details.ontoggle = draw;
  draw();
}
