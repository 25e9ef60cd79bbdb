// The dialog that chooses a deal: a level or a collection, the deal of the day, a number or a link.

import { openCatalog } from "../deals/catalog.js";
import { today } from "../deals/days.js";
import { titleOf } from "../deals/list.js";
import { follow, followTyped } from "../deals/lookup.js";
import { nextDeal } from "../deals/next.js";
import { goTo, presentSession, stopWaiting } from "../navigation.js";
import { byId, find, html, onClick } from "../page/dom.js";
import { texts } from "../page/language.js";
import { Line } from "../page/line.js";
import { asProblem } from "../page/problem.js";
import { Wait } from "../page/wait.js";
import { countsIn, progressIn } from "../storage/progress.js";
import { wonDays } from "../storage/streak.js";
import { isOpen, openDialog } from "./dialogs.js";
import { Numbers } from "./numbers.js";
import { showUnfinished } from "./unfinished.js";

/** @import { Catalog } from "../deals/catalog.js" */
/** @import { Choice } from "../deals/choice.js" */
/** @import { List } from "../deals/list.js" */
/** @import { Words } from "../page/line.js" */
/** @import { Tell } from "../page/wait.js" */

const line = new Line("picker-error");
/** @type {Tell} */
const tell = (...said) => line.say(...said);
/** @param {() => Promise<Choice>} choice */
const choose = (choice) => goTo(choice, tell);

const wait = new Wait();
const numbers = new Numbers(tell, choose);

/** @type {Catalog | undefined} */
let catalog;
/** @type {List | undefined} */
let shown;

export function listenToPicker() {
  onClick("open-picker", openPicker);
  onClick("play-next", () => {
    const list = shown;
    if (list) choose(() => nextDeal(list));
  });
  onClick("play-daily", () => choose(() => follow("#daily")));
  byId("find").addEventListener("submit", (event) => {
    event.preventDefault();
    const { value } = find("find-text", HTMLInputElement);
    choose(() => followTyped(value, shown));
  });
  byId("picker").addEventListener("close", () => isOpen("picker") || stopWaiting(tell));
}

/** @param {Words | null} [news] */
export function openPicker(news = null) {
  stopWaiting();
  find("find", HTMLFormElement).reset();
  find("unfinished", HTMLDetailsElement).open = false;
  openDialog("picker");
  showUnfinished(choose);
  wait.for(openCatalog, tell, (opened) => {
    catalog = opened;
    showList(opened.listOrFirst(presentSession()?.choice.listing?.key));
    showDaily(opened).catch(asProblem);
    tell(news);
  });
}

/** Show what another tab has changed. */
export function refreshPicker() {
  if (!isOpen("picker") || !catalog) return;
  showLists(catalog);
  numbers.mark();
  showUnfinished(choose);
  showDaily(catalog).catch(asProblem);
}

/** @param {List | undefined} list */
function showList(list) {
  if (!catalog) return;
  shown = list;
  tell(null);
  showLists(catalog);
  byId("play-next").hidden = byId("pages").hidden = !list;
  if (list) numbers.show(catalog, list, presentSession()?.choice);
}

/** @param {Catalog} opened */
function showLists({ lists, promisesHold }) {
  const { labels, packs } = texts();
  const hadFocus = document.activeElement?.closest(".lists") && shown;
  const buttons = lists.map((list) => {
    const { played, won } = countsIn(list);
    const about = list.titles ? "" : packs[list.key][promisesHold ? "promise" : "plainly"];
    const tally = list.titles
      ? texts().wonOf(won, list.count)
      : texts().tally(played, won, list.count);
    return html(
      "button",
      {
        value: list.key,
        disabled: !list.count,
        ariaPressed: String(list === shown),
        onclick: () => showList(list),
      },
      html("b", {}, titleOf(list, texts())),
      html("span", {}, about),
      html("small", {}, list.count ? tally : labels.notExported),
    );
  });
  const hasLevels = lists.some(({ titles, count }) => !titles && count);
  byId("levels").replaceChildren(...buttons.filter((_, at) => hasLevels && !lists[at].titles));
  byId("collections").replaceChildren(...buttons.filter((_, at) => lists[at].titles));
  byId("grades-note").textContent = promisesHold ? labels.gradesNote : labels.otherHintNote;
  if (hadFocus) buttons[lists.indexOf(hadFocus)].focus();
}

/** @param {Catalog} opened */
async function showDaily(opened) {
  const button = byId("play-daily");
  const id = await opened.idOfDay(today());
  const hasWon = id && opened.lists.some(({ key }) => progressIn(key).won.has(id));
  const isWon = Boolean(hasWon) || wonDays().includes(today());
  button.hidden = !id;
  byId("no-daily").hidden = Boolean(id);
  button.textContent = isWon ? texts().labels.dailyWon : texts().labels.daily;
}
