
// The list of scenarios

const verdictOrder = { FAIL: 0, INVALID: 1, PASS: 2 };
const signs = { FAIL: "✕", INVALID: "!", PASS: "✓" };
const mostWays = 3;
const trials = new Map();
let rows = []; // in the order in which they are shown

function loadList() {
  const cells = JSON.parse(document.querySelector("script.cells").textContent);
  trials.clear();
  rows = [...byId("grid").tBodies[0].rows].map((tr) => {
    const own = [...tr.querySelectorAll("[data-cell]")].map((td) => Object.assign(cells[td.dataset.cell], { td }));
    own.forEach(drawCell);
    return { tr, cells: own, title: own[0].title };
  });
}

function drawMark(trial) {
  const mark = trialLink(trial.id, trial.verdict, signs[trial.verdict]);
  mark.classList.toggle("redone", trial.redone);
  mark.classList.toggle("forked", Boolean(trial.why));
  mark.title = mark.ariaLabel = `Trial ${trial.number}: ${trial.verdict}${trial.redone ? ", redone" : ""}${trial.why ? ", forked" : ""}`;
  return mark;
}

function drawCell(cell) {
  const marks = cell.td.querySelector(".marks");
  cell.text = [cell.text, ...cell.prompts].join(" ").toLowerCase();
  cell.trials = cell.trials.map(([id, number, verdict, redone]) => ({ id, number, verdict, redone, cell, why: cell.whys.find((why) => why.id === id) }))
    .sort((a, b) => verdictOrder[a.verdict] - verdictOrder[b.verdict] || !a.why - !b.why);
  for (const trial of cell.trials) {
    trial.mark = drawMark(trial);
    trial.mark.tabIndex = marks.firstChild ? -1 : 0; // one tab stop for a cell; the arrows do the rest
    marks.append(trial.mark);
    trials.set(trial.id, trial);
  }
  if (cell.closed) marks.append(el("span", "PASS", `+${cell.closed} ${signs.PASS}`));
  for (const way of cell.ways) {
    for (const id of way.ids) trials.get(id).way = way;
    way.example = way.ids.find((id) => trials.get(id).why) ?? way.ids[0];
  }
  if (cell.ways.length) marks.after(drawWays(cell.ways, cell.generated));
  if (cell.whys.length) marks.after(drawForked(cell.trials.filter((trial) => trial.why)));
}

// drawWays shows each way of going wrong once, with the number of its trials.
// Two draws of a generated scenario differ in their facts, so they need not be different ways.
function drawWays(ways, generated) {
  const isInvalid = (way) => trials.get(way.ids[0]).verdict === "INVALID";
  const items = ways.toSorted((a, b) => isInvalid(b) - isInvalid(a) || b.ids.length - a.ids.length).map((way) => {
    const link = trialLink(way.example, "", el("b", "", way.ids.length + "× "), way.cause);
    link.title = way.cause;
    return el("li", isInvalid(way) ? "INVALID" : "FAIL", link);
  });
  const more = items.length - mostWays;
  const rest = generated ? `and ${more} more, on other draws` : "and " + plural(more, "other way");
  return el("ul", "ways", items.slice(0, mostWays), more > 0 && el("li", "", el("small", "", rest)));
}

function moveAmongMarks(event) {
  const mark = event.target.closest(".marks a");
  const links = mark && [...mark.parentNode.querySelectorAll("a")];
  const next = links?.[{ ArrowLeft: links.indexOf(mark) - 1, ArrowRight: links.indexOf(mark) + 1, Home: 0, End: links.length - 1 }[event.key]];
  if (next && !event.altKey) {
    event.preventDefault();
    next.focus();
  }
}

function setControl(name, value) {
  const control = byId(name);
  // An address may come from another report. A value that this one lacks must still be seen, and cleared.
  if (control.options && ![...control.options].some((option) => option.value === value)) control.add(new Option(value, value));
  if (control.value !== value) control.value = value;
}

function fits(cell, view) {
  return view.text.toLowerCase().split(/\s+/).every((word) => cell.text.includes(word)) &&
    ["label", "verdict", "owner"].every((name) => !view[name] || cell[name] === view[name]) && (!view.tag || cell.tags.includes(view.tag));
}

const byName = new Intl.Collator("en", { numeric: true }).compare;

// rowOrder compares rows by "name", by "rate:" and a label, or by either reversed with a minus.
// Any other order, and any tie, goes by the risk of the cells that are shown.
function rowOrder(sort) {
  const [, minus, key, label] = sort.match(/^(-?)(name$|rate:)(.*)/s) ?? [];
  const sign = minus ? -1 : 1;
  const rateOf = (row) => row.cells.find((cell) => cell.label === label)?.rate ?? sign * 2; // a row without one goes last
  const chosen = { name: (a, b) => byName(a.title, b.title), "rate:": (a, b) => rateOf(a) - rateOf(b) }[key];
  return (a, b) => sign * (chosen?.(a, b) ?? 0) || b.risk - a.risk || byName(a.title, b.title);
}

function arrangeRows(view) {
  for (const row of rows) {
    for (const cell of row.cells) {
      cell.shown = fits(cell, view);
      cell.td.classList.toggle("filtered", !cell.shown);
    }
    const shown = row.cells.filter((cell) => cell.shown);
    row.tr.hidden = !shown.length;
    row.risk = Math.max(0, ...shown.map((cell) => cell.risk));
  }
  const sorted = rows.toSorted(rowOrder(view.sort));
  // Moving a row takes the focus from it, so nothing moves unless it must.
  if (sorted.some((row, i) => row !== rows[i])) for (const row of sorted) row.tr.parentNode.append(row.tr);
  rows = sorted;
}

function showList(view) {
  for (const name of controlNames) setControl(name, view[name]);
  arrangeRows(view);
  for (const part of byId("grid").querySelectorAll("[data-label]")) part.hidden = view.label && part.dataset.label !== view.label;
  for (const heading of byId("grid").querySelectorAll("[data-sort]")) {
    heading.parentNode.ariaSort = view.sort === heading.dataset.sort ? "ascending" : view.sort === "-" + heading.dataset.sort ? "descending" : null;
  }
  const count = rows.filter((row) => !row.tr.hidden).length;
  byId("shown").value = `${count} of ${plural(rows.length, "scenario")}`;
  byId("scenarios").hidden = !rows.length;
  byId("grid").hidden = !count;
  byId("nothing").hidden = count > 0;
  byId("clear").disabled = controlNames.every((name) => !view[name]);
  byId("first").hidden = (tour()[0]?.verdict ?? "PASS") === "PASS";
  fitTables();
}

// fitTables stacks the cells of a table whose columns would not fit side by side.
function fitTables() {
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  for (const table of document.querySelectorAll("table[data-column-rem]")) {
    const columns = table.tHead.querySelectorAll("tr > :not([hidden])").length;
    table.classList.toggle("stacked", table.parentNode.clientWidth < (columns * table.dataset.columnRem + 4) * rem);
  }
}

// clickInGrid sorts by a heading, up, then down, then by risk again. A tag or an owner filters.
function clickInGrid(event) {
  const { sort, filter } = event.target.closest("button")?.dataset ?? {};
  const now = currentView().sort;
  if (sort) amendView({ sort: now === sort ? "-" + sort : now === "-" + sort ? "" : sort });
  if (filter) amendView({ [filter]: event.target.value });
}

// tour lists the trials that the filters leave, failing ones first, and one for all that failed alike.
// A trial that was forked always stands for itself.
function tour(current) {
  const standsFor = (way) => (way === current?.way ? current.id : way.example);
  return rows.flatMap((row) => row.cells).flatMap((cell) => cell.trials)
    .filter((t) => t === current || (t.cell.shown && (!t.way || t.why || t.id === standsFor(t.way))))
    .sort((a, b) => verdictOrder[a.verdict] - verdictOrder[b.verdict]);
}
