// The player's statistics: by level and collection, and the streak of deals of the day.

import { knownCatalog, openCatalog } from "../deals/catalog.js";
import { listsIn, titleOf } from "../deals/list.js";
import { buttonById, byId, download, figure, html, onClick } from "../page/dom.js";
import { texts } from "../page/language.js";
import { asProblem } from "../page/problem.js";
import { allProgress, allResults, countsIn, resultsAsCsv, streaks } from "../storage/record.js";
import { isOpen, openDialog } from "./dialogs.js";

/** @type {string | undefined} The deals of the day may have a list that the index leaves out. */
let dailyKey;

async function findDailyList() {
  const catalog = await openCatalog();
  const id = await catalog.idOfDay(catalog.index.calendar?.first);
  dailyKey = id && (await catalog.find(id)).list.key;
}

export function listenToStatistics() {
  for (const button of ["open-statistics", "win-statistics"]) {
    onClick(button, () => {
      openDialog("statistics");
      showStatistics();
      findDailyList().catch(asProblem).then(showStatistics);
    });
  }
  onClick("download-results", () => download("results", "csv", resultsAsCsv()));
}

export function showStatistics() {
  if (!isOpen("statistics")) return;
  const { labels } = texts();
  const lists = knownCatalog()?.lists ?? listsIn({ packs: {} });
  const listed = lists.map((list) => ({ ...list, title: titleOf(list, texts()) }));
  const unlisted = Object.keys(allProgress())
    .filter((key) => !lists.some((list) => list.key === key))
    .map((key) => ({ key, count: 0, title: key === dailyKey ? labels.daily : labels.otherDeals }));
  const shown = [...listed, ...unlisted].filter((list) => list.count || countsIn(list).played);
  byId("statistics-rows").replaceChildren(...shown.map(row));
  const { present, longest, total } = streaks();
  byId("streaks").replaceChildren(
    figure("streak", labels.streak, present),
    figure("longest", labels.longestStreak, longest),
    figure("days", labels.daysWon, total),
  );
  buttonById("download-results").disabled = !allResults().length;
}

/** @param {{ key: string, count: number, title: string }} list */
function row(list) {
  const { played, won, unaided } = countsIn(list);
  const cells = [played, won, played ? `${Math.round((100 * won) / played)}%` : "–", unaided];
  return html(
    "tr",
    {},
    html("th", { scope: "row" }, list.title),
    ...cells.map((cell) => html("td", {}, String(cell))),
  );
}
