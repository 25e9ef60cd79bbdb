// Sorts and filters the table of deals. Without this script the page shows every row, in order.

const PAGE_ROWS = 50;

const section = /** @type {HTMLElement} */ (document.getElementById("deals"));
const form = /** @type {HTMLFormElement} */ (section.querySelector("form"));
const table = /** @type {HTMLTableElement} */ (section.querySelector("table"));
const count = /** @type {HTMLElement} */ (section.querySelector("output"));
const more = /** @type {HTMLElement} */ (section.querySelector(".more"));
const headings = [...table.rows[0].cells];

// The first column sorts as the page came: list by list, each in its own order.
const deals = [...table.tBodies[0].rows].map((row, order) => {
  const values = [...row.cells].map((cell) => parseFloat(cell.dataset.value ?? cell.textContent));
  values[0] = order;
  return { row, values, name: plainly(row.cells[0].textContent) };
});

let sortedBy = 0;
let direction = 1;
let shown = PAGE_ROWS;

/**
 * The commands write "hard:283", and the game "Hard · No. 283".
 * @param {string} name
 */
function plainly(name) {
  const words = name.toLowerCase().replace(/\bno\.?(?=\s*\d)|, position|[:#№·_–-]/g, " ");
  return words.replace(/\s+/g, " ").trim();
}

/** @param {string} name */
function column(name) {
  return headings.findIndex((heading) => heading.textContent === name);
}

function matching() {
  const fields = new FormData(form);
  const [list, level, hints, from, to, text] = ["list", "level", "hints", "from", "to", "text"].map(
    (name) => String(fields.get(name)),
  );
  const [levels, outcomes, difficulties] = ["Level", "Hints", "Difficulty"].map(column);
  const words = plainly(text);
  return deals.filter(
    ({ row, values, name }) =>
      (!list || row.dataset.list === list) &&
      (!level || values[levels] === Number(level)) &&
      (!hints || values[outcomes] === Number(hints)) &&
      (!from || values[difficulties] >= Number(from)) &&
      (!to || values[difficulties] <= Number(to)) &&
      name.includes(words),
  );
}

/**
 * An empty cell comes last in either direction.
 * @param {number} one
 * @param {number} other
 */
function compare(one, other) {
  return Number(isNaN(one)) - Number(isNaN(other)) || direction * (one - other) || 0;
}

function draw() {
  const found = matching().sort((a, b) => compare(a.values[sortedBy], b.values[sortedBy]));
  const rows = found.slice(0, shown).map(({ row }) => row);
  table.tBodies[0].replaceChildren(...rows);
  more.hidden = rows.length === found.length;
  const [matches, all] = [found.length, deals.length].map((rowCount) =>
    rowCount.toLocaleString("en"),
  );
  count.textContent = `${matches} of ${all} rows match.`;
  for (const heading of headings) heading.removeAttribute("aria-sort");
  headings[sortedBy].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
}

for (const [at, heading] of headings.entries()) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  heading.append(button);
  heading.addEventListener("click", () => {
    direction = at === sortedBy ? -direction : 1;
    sortedBy = at;
    draw();
  });
}
form.addEventListener("input", () => {
  shown = PAGE_ROWS;
  draw();
});
form.addEventListener("submit", (event) => event.preventDefault());
more.addEventListener("click", () => {
  shown *= 4;
  draw();
});

// Back finds the table as it was left. A browser would restore the fields alone, and late.
for (const type of ["click", "change"]) {
  addEventListener(type, () => {
    const fields = Object.fromEntries(new FormData(form));
    history.replaceState({ fields, sortedBy, direction, shown }, "");
  });
}
const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
  performance.getEntriesByType("navigation")
);
if (arrival?.type === "back_forward" && history.state?.fields) {
  ({ sortedBy, direction, shown } = history.state);
  for (const [name, value] of Object.entries(history.state.fields)) form[name].value = value;
}
addEventListener("pageshow", draw);
draw();
form.hidden = false;
section.className = "paged";
