// The dialog that chooses a deal: a level or a collection, a day, a number or a link.

import { doubtCatalog, knownCatalog, openCatalog } from "../deals/catalog.js";
import { listedChoice, nameOf } from "../deals/choice.js";
import { linkToPosition, readMoves } from "../deals/links.js";
import { titleOf } from "../deals/list.js";
import { follow, followTyped } from "../deals/lookup.js";
import { nextDeal } from "../deals/place.js";
import { goTo, playToday, presentSession, stopWaiting } from "../navigation.js";
import { buttonById, byId, find, html, onClick } from "../page/dom.js";
import { texts } from "../page/language.js";
import { tellInPicker } from "../page/screen.js";
import { Wait } from "../page/wait.js";
import { countsIn, progressIn } from "../storage/record.js";
import { allSaves, cardsLeftIn, isUnfinished } from "../storage/saves.js";
import { listenToCalendar, showDays } from "./calendar.js";
import { isOpen, openDialog } from "./dialogs.js";

/** @param {() => Promise<Choice>} choice */
const choose = (choice) => goTo(choice, tellInPicker);

const wait = new Wait();

/** @type {string | undefined} The key of the list on show. */
let shown;
/** A page of numbers is one chunk of that list. */
let page = 0;

export function listenToPicker() {
  onClick("open-picker", openPicker);
  onClick("play-next", () => choose(() => nextDeal(shown, presentSession()?.saved)));
  onClick("play-daily", () => playToday(tellInPicker));
  onClick("page-back", () => turnTo(page - 1));
  onClick("page-forward", () => turnTo(page + 1));
  // Not the form's own event, which a portal's sandbox may forbid.
  byId("find-deal").addEventListener("click", (click) => {
    click.preventDefault();
    const { value } = find("find-text", HTMLInputElement);
    choose(() => followTyped(value, shown));
  });
  byId("picker").addEventListener("close", () => isOpen("picker") || stopWaiting(tellInPicker));
  listenToCalendar();
}

/** @param {Words | null} [news] */
export function openPicker(news = null) {
  stopWaiting();
  find("find", HTMLFormElement).reset();
  for (const details of byId("picker").querySelectorAll("details")) details.open = false;
  openDialog("picker");
  showUnfinished();
  const show = () => {
    showList(presentSession()?.choice.listing?.key);
    tellInPicker(news);
  };
  if (!knownCatalog()) return wait.for(openCatalog, tellInPicker, show);
  show();
  // A newer index draws the picker again.
  doubtCatalog();
  openCatalog();
}

/** Show what another tab, a new export or a new day has changed. */
export function refreshPicker() {
  if (!isOpen("picker") || !shown) return;
  showUnfinished();
  turnTo(page);
}

/**
 * Show a list at the deal being played, or else at the player's place.
 * @param {string | undefined} key
 */
function showList(key) {
  const catalog = knownCatalog();
  const { listing } = presentSession()?.choice ?? {};
  shown = catalog?.listOrFirst(key)?.key;
  tellInPicker(null);
  const number = listing && listing.key === shown ? listing.number : progressIn(shown ?? "").last;
  turnTo(catalog?.chunkOf(number) ?? 0);
}

/** @param {number} wanted */
function turnTo(wanted) {
  const catalog = knownCatalog();
  if (!catalog) return;
  const list = catalog.listOrFirst(shown);
  shown = list?.key;
  showLists(catalog);
  showDays(catalog);
  byId("play-next").hidden = byId("pages").hidden = byId("numbers").hidden = !list;
  if (!list) return;
  page = Math.max(0, Math.min(wanted, catalog.chunkOf(list.last)));
  const first = page * catalog.chunkSize + 1;
  const last = Math.min(list.last, first + catalog.chunkSize - 1);
  buttonById("page-back").disabled = first === 1;
  buttonById("page-forward").disabled = last === list.last;
  byId("page-range").textContent = texts().range(first, last, list.last);
  byId("numbers").inert = true;
  // A chunk that is gone tells of a new export, whose index draws the picker again.
  const fetch = () =>
    catalog.chunk(list, page).catch((error) => openCatalog().then(() => Promise.reject(error)));
  wait.for(fetch, tellInPicker, showNumbers);
}

/** @param {Listed[]} deals */
function showNumbers(deals) {
  const buttons = deals.map((listed) => {
    const { id } = listed.deal;
    const { played, won } = progressIn(listed.list.key);
    const mark = won.has(id) ? "won" : played.has(id) ? "played" : "unplayed";
    const label = `${listed.number}: ${texts().labels[mark]}`;
    const ariaCurrent = String(id === presentSession()?.choice.id);
    const onclick = () => choose(async () => listedChoice(listed));
    const properties = { className: mark, title: label, ariaLabel: label, ariaCurrent, onclick };
    return html("button", properties, String(listed.number));
  });
  byId("numbers").replaceChildren(...buttons);
  byId("numbers").inert = false;
}

/** @param {Catalog} opened */
function showLists({ lists, promisesHold }) {
  const { labels, packs } = texts();
  const hadFocus = document.activeElement?.closest("#levels, #collections");
  const buttons = lists.map((list) => {
    const { played, won } = countsIn(list);
    const promise = promisesHold || list.key === "any" ? packs[list.key]?.promise : labels.solvable;
    const tally = list.titles
      ? texts().wonOf(won, list.count)
      : texts().tally(played, won, list.count);
    return html(
      "button",
      {
        value: list.key,
        disabled: !list.count,
        ariaPressed: String(list.key === shown),
        onclick: () => showList(list.key),
      },
      html("b", {}, titleOf(list, texts())),
      html("span", {}, list.titles ? "" : promise),
      html("small", {}, list.count ? tally : labels.notExported),
    );
  });
  const hasLevels = lists.some(({ titles, count }) => !titles && count);
  byId("levels").replaceChildren(...buttons.filter((_, at) => hasLevels && !lists[at].titles));
  byId("collections").replaceChildren(...buttons.filter((_, at) => lists[at].titles));
  byId("grades-note").textContent = promisesHold ? labels.gradesNote : labels.otherHintNote;
  if (hadFocus) buttons.find(({ value }) => value === shown)?.focus();
}

function showUnfinished() {
  const details = find("unfinished", HTMLDetailsElement);
  const saves = allSaves().flatMap((save) => [
    ...(isUnfinished(save) ? [{ save, moves: "" }] : []),
    ...save.visits.map((moves) => ({ save, moves })).filter(cardsLeftIn),
  ]);
  details.hidden = !saves.length;
  byId("unfinished-title").textContent = texts().unfinished(saves.length);
  // There may be thousands, so they are drawn only when asked for.
  const draw = () => {
    const buttons = (details.open ? saves : []).map(({ save, moves }) =>
      html(
        "button",
        { onclick: () => choose(() => follow(linkToPosition(save, readMoves(moves)))) },
        html("b", {}, nameOf(save)(texts())),
        html("small", {}, moves ? texts().messages.linked : texts().cardsLeft(cardsLeftIn(save))),
      ),
    );
    byId("unfinished-games").replaceChildren(...buttons);
  };
  details.ontoggle = draw;
  draw();
}
