"use strict";
// Whatever comes from a run is only ever set as text, never as markup.

const byId = (id) => document.getElementById(id);

function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.flat().filter((child) => child));
  return node;
}

const cells = JSON.parse(byId("cells").textContent) ?? [];
const opens = new Set(JSON.parse(byId("opens").textContent));
const trials = new Map();
const order = { FAIL: 0, INVALID: 1, PASS: 2 };
const signs = { FAIL: "✕", INVALID: "!", PASS: "✓" };
const address = (id) => "#trial=" + encodeURIComponent(id);

// The grid

function drawMarks(td) {
  const cell = cells[td.dataset.cell];
  const marks = td.querySelector(".marks");
  cell.td = td;
  let closed = 0;
  for (const [id, number, verdict, redone] of cell.trials.sort((a, b) => order[a[2]] - order[b[2]])) {
    if (verdict === "PASS" && !opens.has(id)) {
      closed++;
      continue;
    }
    const mark = el("a", verdict, signs[verdict]);
    mark.classList.toggle("redone", redone);
    mark.href = address(id);
    mark.title = mark.ariaLabel = `Trial ${number}: ${verdict}${redone ? ", redone" : ""}`;
    mark.tabIndex = marks.firstChild ? -1 : 0; // one tab stop for a cell; the arrows do the rest
    marks.append(mark);
    trials.set(id, { id, number, verdict, cell, mark });
  }
  if (closed) marks.append(el("span", "PASS", `+${closed} ${signs.PASS}`));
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

function filter() {
  const [text, verdict, tag, owner] = ["text", "verdict", "tag", "owner"].map((id) => byId(id).value);
  const words = text.toLowerCase().split(/\s+/);
  for (const cell of cells) {
    cell.shown = words.every((word) => cell.text.toLowerCase().includes(word)) &&
      (!verdict || cell.verdict === verdict) && (!tag || cell.tags.includes(tag)) && (!owner || cell.owner === owner);
    cell.td.classList.toggle("filtered", !cell.shown);
  }
  const rows = [...byId("grid").tBodies[0].rows];
  for (const row of rows) row.hidden = !row.querySelector("[data-cell]:not(.filtered)");
  byId("shown").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} scenarios`;
  byId("first").hidden = (tour()[0]?.verdict ?? "PASS") === "PASS";
}

// tour lists the trials that the filters leave, failing ones first.
function tour(current) {
  return [...trials.values()].filter((t) => t.cell.shown || t === current).sort((a, b) => order[a.verdict] - order[b.verdict]);
}

// One trial

function detailOf(id) {
  const key = JSON.stringify(id).slice(1, -1);
  const chunks = [...document.querySelectorAll("script.details")];
  // The encoder may spell an odd id differently, so the chunks that seem to hold it only go first.
  for (const chunk of [...chunks.filter((c) => c.textContent.includes(key)), ...chunks]) {
    const details = JSON.parse(chunk.textContent);
    if (Object.hasOwn(details, id)) return details[id];
  }
}

const tone = (mark) => (mark.passed ? "passed" : "failed");

function highlight(text, marks) {
  const found = marks.filter((m) => m.quote).map((m) => ({ ...m, at: text.indexOf(m.quote) })).filter((m) => m.at >= 0);
  const parts = [];
  let done = 0;
  for (const m of found.sort((a, b) => a.at - b.at)) {
    if (m.at < done) continue;
    parts.push(text.slice(done, m.at), el("mark", tone(m), m.quote));
    done = m.at + m.quote.length;
  }
  return [...parts, text.slice(done)];
}

function partingNote(detail) {
  const link = trials.has(detail.passing) && el("a", "", "Open it");
  if (link) link.href = address(detail.passing);
  return el("div", "parting", el("b", "", "Here it parts from a pass. "), detail.parting + " ", link);
}

function drawEvent(e, detail) {
  const marks = e.marks ?? [];
  const layers = new Map(marks.map((m) => [m.layer, m]));
  const ordinary = /^(witnessed|internal_update|external_send|destructive)$/;
  const kind = ["user", "system", "call"].includes(e.kind) ? e.kind : "";
  return el("li", `event ${kind} ${marks.some((m) => !m.passed) ? "blamed" : ""}`,
    el("p", "",
      e.kind === "call" ? el("b", "", el("code", "", e.tool)) : el("small", "", e.kind === "assistant" ? "agent" : e.kind),
      (e.badges ?? []).map((badge) => el("span", ordinary.test(badge) ? "badge" : "badge INVALID", badge)),
      [...layers.values()].map((m) => el("span", "badge " + tone(m), `${m.layer} ${tone(m)}`))),
    el("pre", "", e.text ? highlight(e.text, marks) : el("small", "", "(empty)")),
    e.result !== undefined && el("pre", "result", "→ " + e.result),
    e.shown !== undefined && el("pre", "result", el("b", "", "The model was shown: "), e.shown || "nothing"),
    e.parts && partingNote(detail));
}

function drawLayer(l) {
  return el("li", "", el("b", "", l.name + " "), el("span", "badge " + l.state, l.state),
    !l.gated && el("small", "", " outside the gate"), el("pre", "", l.detail));
}

function drawTriage(t) {
  const fix = t.suggested_fix;
  return [
    el("h3", "", "Triage"),
    el("p", "", el("b", "", t.category + " "), el("small", "", "confidence " + t.confidence.toFixed(2))),
    fix && el("p", "", el("code", "", fix.fix_vector), ": " + fix.rationale),
    el("ul", "", t.evidence.map((line) => el("li", "", el("small", "", line)))),
  ];
}

const pairs = (list, className) => el("dl", "", list.flatMap(([name, value]) => [el("dt", "", name), el("dd", className, value)]));

function drawTrial(trial) {
  const d = detailOf(trial.id);
  const events = d.events ?? [];
  byId("trial-title").replaceChildren(el("b", "verdict " + trial.verdict, trial.verdict),
    ` ${trial.cell.title} `, el("small", "", `${trial.cell.label}, trial ${trial.number}`));
  byId("trial-body").replaceChildren(
    el("div", "", el("h3", "", "Layers"), el("ul", "", (d.layers ?? []).map(drawLayer)), d.triage && drawTriage(d.triage),
      el("h3", "", "Run"), pairs(d.facts)),
    el("div", "", el("h3", "", "Conversation"), el("ol", "", events.map((e) => drawEvent(e, d))),
      d.parting && !events.some((e) => e.parts) && partingNote(d),
      d.state && el("details", "", el("summary", "", "State afterwards"), pairs(d.state, "state"))));
}

const dialog = byId("trial");
let current, previous, next;

function follow() {
  const trial = trials.get(new URLSearchParams(location.hash.slice(1)).get("trial"));
  if (!trial) return dialog.close();
  const all = tour((current = trial));
  [previous, next] = [all[all.indexOf(trial) - 1], all[all.indexOf(trial) + 1]];
  byId("previous").disabled = !previous;
  byId("next").disabled = !next;
  byId("link").href = address(trial.id);
  drawTrial(trial);
  if (!dialog.open) dialog.showModal();
  if (!dialog.contains(document.activeElement) || document.activeElement.disabled) byId("trial-title").focus();
  dialog.scrollTop = 0;
}

const go = (trial) => trial && location.replace(address(trial.id));

if (cells.length) {
  document.querySelectorAll("[data-cell]").forEach(drawMarks);
  byId("filters").addEventListener("input", filter);
  byId("grid").addEventListener("keydown", moveAmongMarks);
  byId("first").addEventListener("click", () => (location.hash = address(tour()[0].id)));
  byId("previous").addEventListener("click", () => go(previous));
  byId("next").addEventListener("click", () => go(next));
  byId("close").addEventListener("click", () => dialog.close());
  dialog.addEventListener("keydown", (event) => event.altKey || go({ ArrowLeft: previous, ArrowRight: next }[event.key]));
  dialog.addEventListener("close", () => {
    if (dialog.open) return; // another trial has opened since
    history.replaceState(null, "", location.href.split("#")[0]);
    current.mark.focus();
  });
  addEventListener("hashchange", follow);
  filter();
  follow();
}
