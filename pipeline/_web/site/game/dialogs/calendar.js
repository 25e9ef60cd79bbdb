// The picker's deals of the day: today's button, and a calendar of the past days.

import { knownCatalog } from "../deals/catalog.js";
import { dateInWords, plusDays, today } from "../deals/days.js";
import { follow } from "../deals/lookup.js";
import { goTo } from "../navigation.js";
import { buttonById, byId, find, html, onClick } from "../page/dom.js";
import { texts } from "../page/language.js";
import { tellInPicker } from "../page/screen.js";
import { Wait } from "../page/wait.js";
import { standingOn } from "../storage/record.js";

const calendar = find("calendar", HTMLDetailsElement);
const wait = new Wait();

/** The first day of the month on show. */
let month = "";

/** @param {string} date */
const monthOf = (date) => `${date.slice(0, 7)}-01`;

export function listenToCalendar() {
  calendar.addEventListener("toggle", () => showMonth(today()));
  onClick("month-back", () => showMonth(plusDays(month, -1)));
  onClick("month-forward", () => showMonth(plusDays(month, 31)));
}

/** @param {Catalog} catalog */
export function showDays(catalog) {
  const { labels, problems } = texts();
  byId("play-daily").textContent = standingOn(today()) === "won" ? labels.dailyWon : labels.daily;
  byId("play-daily").hidden = !catalog.hasDay(today());
  byId("no-daily").textContent = problems.noDaily;
  byId("no-daily").hidden = catalog.hasDay(today());
  calendar.hidden = !(catalog.index.calendar?.first < today());
  showMonth(month || today());
}

/** @param {string} date A day of the month, or of the nearest that has deals. */
function showMonth(date) {
  const catalog = knownCatalog();
  if (!catalog || calendar.hidden || !calendar.open) return;
  const { first, last } = catalog.index.calendar;
  const [earliest, latest] = [first, [last, today()].sort()[0]].map(monthOf);
  month = [earliest, monthOf(date), latest].sort()[1];
  buttonById("month-back").disabled = month === earliest;
  buttonById("month-forward").disabled = month === latest;
  byId("month").textContent = dateInWords(month, texts().locale, {
    month: "long",
    year: "numeric",
  });
  const dates = Array.from({ length: 31 }, (_, day) => plusDays(month, day));
  const days = dates.filter((day) => monthOf(day) === month);
  const ids = () => Promise.all(days.map((day) => catalog.idOfDay(day)));
  wait.for(ids, tellInPicker, (found) => {
    const sinceMonday = (new Date(month).getUTCDay() + 6) % 7;
    const weekdays = Array.from({ length: 7 }, (_, day) =>
      dateInWords(plusDays(month, day - sinceMonday), texts().locale, { weekday: "short" }),
    );
    const buttons = days.map((day, at) => dayButton(day, found[at]));
    buttons[0].style.gridColumn = String(sinceMonday + 1);
    const headings = weekdays.map((name) => html("small", { ariaHidden: "true" }, name));
    byId("days").replaceChildren(...headings, ...buttons);
  });
}

/**
 * @param {string} date
 * @param {string | undefined} id
 */
function dayButton(date, id) {
  const standing = standingOn(date, id);
  const label = `${dateInWords(date, texts().locale, { dateStyle: "long" })}: ${texts().labels[standing]}`;
  const properties = {
    value: date,
    className: standing,
    title: label,
    ariaLabel: label,
    ariaCurrent: date === today() ? "date" : null,
    disabled: !id || date > today(),
    onclick: () => goTo(() => follow(`#daily=${date}`), tellInPicker),
  };
  return html("button", properties, String(Number(date.slice(8))));
}
