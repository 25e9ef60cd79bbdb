// The player's statistics: by level and collection, and the streak of deals of the day.

import { openCatalog } from "../deals/catalog.js";
import { listsIn, PACKS, titleOf } from "../deals/list.js";
import { buttonById, byId, figure, html, onClick } from "../page/dom.js";
import { download } from "../page/download.js";
import { texts } from "../page/language.js";
import { asProblem } from "../page/problem.js";
import { progressIn } from "../storage/progress.js";
import { allResults, resultsAsCsv } from "../storage/results.js";
import { streaks } from "../storage/streak.js";
import { isOpen, openDialog } from "./dialogs.js";

/** @import { List } from "../deals/list.js" */
/** @import { Result } from "../storage/results.js" */

/** Until the catalog has come, the levels are all that is known. */
let lists = listsIn({ packs: Object.fromEntries(PACKS.map((pack) => [pack, 1])) });

export function listenToStatistics() {
  for (const button of ["open-statistics", "win-statistics"]) {
    onClick(button, () => {
      openDialog("statistics");
      showStatistics();
      openCatalog().then(showLists, asProblem);
    });
  }
  onClick("download-results", () => download("results", "csv", resultsAsCsv()));
}

/** @param {{ lists: List[] }} catalog */
function showLists(catalog) {
  lists = catalog.lists;
  showStatistics();
}

export function showStatistics() {
  if (!isOpen("statistics")) return;
  const { labels } = texts();
  const results = allResults();
  const shown = lists.filter(({ key, count }) => count || progressIn(key).played.size);
  byId("statistics-rows").replaceChildren(...shown.map((list) => row(list, results)));
  const { present, longest, total } = streaks();
  byId("streaks").replaceChildren(
    figure("streak", labels.streak, present),
    figure("longest", labels.longestStreak, longest),
    figure("days", labels.daysWon, total),
  );
  buttonById("download-results").disabled = !results.length;
}

/**
 * @param {List} list
 * @param {Result[]} results
 */
function row(list, results) {
  const { played, won } = progressIn(list.key);
  const wins = results.filter((result) => result.list === list.key && result.won);
  const unaided = wins.filter((win) => !win.hints && !win.solution_seen).map(({ deal }) => deal);
  const share = played.size ? `${Math.round((100 * won.size) / played.size)}%` : "–";
  const cells = [played.size, won.size, share, new Set(unaided).size];
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, titleOf(list, texts())),
    ...cells.map((cell) => html("td", {}, String(cell))),
  );
}
