// The player's statistics: by level and collection, and the streak of deals of the day.

import { knownCatalog, openCatalog } from "../deals/catalog.js";
import { listsIn, PACKS, titleOf } from "../deals/list.js";
import { buttonById, byId, download, figure, html, onClick } from "../page/dom.js";
import { texts } from "../page/language.js";
import { asProblem } from "../page/problem.js";
import { allResults, countsIn, progressIn, resultsAsCsv, streaks } from "../storage/record.js";
import { isOpen, openDialog } from "./dialogs.js";

/** @import { List } from "../deals/list.js" */

/** Until the catalog has come, the levels are all that is known. */
const LEVELS = listsIn({ packs: Object.fromEntries(PACKS.map((pack) => [pack, Infinity])) });

export function listenToStatistics() {
  for (const button of ["open-statistics", "win-statistics"]) {
    onClick(button, () => {
      openDialog("statistics");
      showStatistics();
      openCatalog().then(showStatistics, asProblem);
    });
  }
  onClick("download-results", () => download("results", "csv", resultsAsCsv()));
}

export function showStatistics() {
  if (!isOpen("statistics")) return;
  const { labels } = texts();
  const lists = knownCatalog()?.lists ?? LEVELS;
  const shown = lists.filter(({ key, count }) => count || progressIn(key).played.size);
  byId("statistics-rows").replaceChildren(...shown.map(row));
  const { present, longest, total } = streaks();
  byId("streaks").replaceChildren(
    figure("streak", labels.streak, present),
    figure("longest", labels.longestStreak, longest),
    figure("days", labels.daysWon, total),
  );
  buttonById("download-results").disabled = !allResults().length;
}

/** @param {List} list */
function row(list) {
  const { played, won, unaided } = countsIn(list);
  const cells = [played, won, played ? `${Math.round((100 * won) / played)}%` : "–", unaided];
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, titleOf(list, texts())),
    ...cells.map((cell) => html("td", {}, String(cell))),
  );
}
