// The dialog with the rules, the controls and the tips.

import { openDialog } from "./dialogs.js";
import { byId, html } from "../page/dom.js";
import { texts } from "../page/language.js";

export function openRules() {
  const sections = Object.entries(texts().rulesPage).flatMap(([heading, points]) => [
    html("h3", {}, heading),
    html("ul", {}, ...points.map((point) => html("li", {}, point))),
  ]);
  byId("rules-page").replaceChildren(...sections);
  openDialog("rules");
}
