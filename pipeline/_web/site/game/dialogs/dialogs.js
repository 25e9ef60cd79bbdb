// What all dialogs share: one is open at a time, and a button or a click outside closes it.

import { byId, find, html, icon } from "../page/dom.js";
import { texts } from "../page/language.js";

const dialogs = [...document.querySelectorAll("dialog")];

for (const dialog of dialogs) {
  const close = html(
    "button",
    { className: "close", onclick: () => dialog.close() },
    icon("close"),
  );
  close.dataset.label = "close";
  dialog.prepend(close);
  // The win screen opens under the player's last clicks, and must outlast them.
  if (dialog.id !== "win") closeOnClickOutside(dialog);
}

/** @param {HTMLDialogElement} dialog */
function closeOnClickOutside(dialog) {
  dialog.addEventListener("pointerdown", ({ clientX: x, clientY: y }) => {
    const { left, right, top, bottom } = dialog.getBoundingClientRect();
    const isOutside = x < left || x > right || y < top || y > bottom;
    // A selection dragged out of the dialog also ends in a click outside, and must not close it.
    dialog.onclick = isOutside ? () => dialog.close() : null;
  });
  dialog.addEventListener("close", () => (dialog.onclick = null));
}

/** @param {string} id */
export const isOpen = (id) => find(id, HTMLDialogElement).open;

export function closeDialogs() {
  for (const dialog of dialogs) dialog.close();
}

/** @param {string} id */
export function openDialog(id) {
  closeDialogs();
  const dialog = find(id, HTMLDialogElement);
  dialog.showModal();
  dialog.scrollTop = 0;
}

export function openRules() {
  const sections = Object.entries(texts().rulesPage).flatMap(([heading, points]) => [
    html("h3", {}, heading),
    html("ul", {}, ...points.map((point) => html("li", {}, point))),
  ]);
  byId("rules-page").replaceChildren(...sections);
  openDialog("rules");
}
