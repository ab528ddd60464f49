
// What an opened trial shows

function detailOf(id) {
  const key = JSON.stringify(id).slice(1, -1);
  const chunks = [...document.querySelectorAll("script.details")];
  // The encoder may spell an odd id differently, so the chunks that seem to hold it only go first.
  for (const chunk of [...chunks.filter((c) => c.textContent.includes(key)), ...chunks]) {
    const details = JSON.parse(chunk.textContent);
    if (Object.hasOwn(details, id)) return details[id];
  }
}

const isBlamed = (e) => (e.marks ?? []).some((m) => m.tone === "failed");

function highlight(text, marks) {
  const found = marks.filter((m) => m.quote).map((m) => ({ ...m, at: text.indexOf(m.quote) })).filter((m) => m.at >= 0);
  const parts = [];
  let done = 0;
  for (const m of found.sort((a, b) => a.at - b.at)) {
    if (m.at < done) continue;
    parts.push(text.slice(done, m.at), el("mark", m.tone, m.quote));
    done = m.at + m.quote.length;
  }
  return [...parts, text.slice(done)];
}

function partingNote(detail, isHere) {
  return el("div", "parting", isHere && el("b", "", "Here it parts from a pass. "), detail.parting + " ",
    trials.has(detail.passing) && trialLink(detail.passing, "", "Open it"));
}

function drawSpeaker(e) {
  if (e.kind !== "call") return el("small", "", e.kind === "assistant" ? "agent" : e.kind);
  return [e.number && el("small", "number", "call " + e.number), el("b", "", el("code", "", e.tool))];
}

// drawVerdicts has a badge for what each layer made of an event. One that is to blame gets no praise.
function drawVerdicts(e) {
  const marks = (e.marks ?? []).filter((m) => m.tone !== "passed" || !isBlamed(e));
  const badges = new Map(marks.map((m) => [m.remark ? `${m.layer}: ${m.remark}` : `${m.layer} ${m.tone}`, m.tone]));
  return [...badges].map(([text, tone]) => el("span", "badge " + tone, text));
}

function drawEvent(e, detail) {
  const ordinary = /^(witnessed|internal_update|external_send|destructive)$/;
  const kind = ["user", "system", "call"].includes(e.kind) ? e.kind : "";
  const text = el("pre", "", e.text ? highlight(e.text, e.marks ?? []) : el("small", "", "(empty)"));
  if (kind === "system") return el("li", "event system", el("details", "", el("summary", "", el("small", "", "system")), text));
  const item = el("li", `event ${kind} ${isBlamed(e) ? "blamed" : ""} ${e.decisive ? "decides" : ""}`,
    el("p", "", drawSpeaker(e), e.decisive && el("span", "badge decisive", "the decisive step"), (e.badges ?? []).map((badge) => el("span", ordinary.test(badge) ? "badge" : "badge noted", badge)), drawVerdicts(e)),
    text,
    e.result !== undefined && el("pre", "result", "→ " + e.result),
    e.shown !== undefined && el("pre", "result", el("b", "", "The model was shown: "), e.shown || "nothing"),
    e.changed && el("pre", "result", el("b", "", "Changed:\n"), e.changed),
    e.parts && partingNote(detail, true));
  item.tabIndex = -1;
  return item;
}

// drawDeed repeats an event that is to blame, or else differs from a pass, and leads to its place in the conversation.
function drawDeed(e, item) {
  const quotes = (e.marks ?? []).filter((m) => m.tone === "failed" && m.quote).map((m) => m.quote);
  const button = el("button", isBlamed(e) ? "deed" : "deed unproven",
    el("span", "", drawSpeaker(e), drawVerdicts(e), e.parts && el("span", "badge parts", "here it parts from a pass")), el(e.kind === "call" ? "code" : "q", "", quotes[0] ?? e.text));
  button.title = "Show it in the conversation";
  button.addEventListener("click", () => goToEvent(item));
  return button;
}

function goToEvent(item) {
  item.scrollIntoView({ block: "center" });
  item.focus({ preventScroll: true });
}

function drawAlike(trial) {
  const marks = trial.way.ids.map((id) => {
    const mark = drawMark(trials.get(id));
    mark.textContent = trials.get(id).number;
    mark.ariaCurrent = id === trial.id;
    return mark;
  });
  return el("div", "alike", el("small", "", `${marks.length} trials went wrong in this way:`), el("div", "marks", marks));
}

// drawGist puts what went wrong at the top, deeds before words.
function drawGist(trial, detail, events, items) {
  const mostDeeds = 2;
  const hasRedCall = events.some((e) => e.kind === "call" && isBlamed(e));
  const deeds = events.filter((e) => isBlamed(e) || (e.parts && e.kind === "call" && !hasRedCall)).toSorted((a, b) => (b.kind === "call") - (a.kind === "call")).slice(0, mostDeeds);
  return el("div", "gist " + trial.verdict, deeds.map((e) => drawDeed(e, items[events.indexOf(e)])),
    el("p", "", detail.cause), trial.way?.ids.length > 1 && drawAlike(trial));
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

const pairs = (list, className) => el("dl", "", list.map(([name, value]) => [el("dt", "", name), el("dd", className, value)]));

function drawTrial(trial) {
  const d = detailOf(trial.id);
  const events = d.events ?? [];
  const items = events.map((e) => drawEvent(e, d));
  byId("trial-title").replaceChildren(el("b", "verdict " + trial.verdict, trial.verdict),
    ` ${trial.cell.title} `, el("small", "", `${trial.cell.label}, trial ${trial.number}`));
  byId("trial-body").replaceChildren(
    el("div", "", d.cause && drawGist(trial, d, events, items),
      trial.why && drawWhy(trial.why, items[events.findIndex((e) => e.decisive)]),
      el("h3", "", "Conversation"), el("ol", "", items),
      d.parting && !events.some((e) => e.parts) && partingNote(d, false),
      d.state && el("details", "", el("summary", "", "State afterwards"), pairs(d.state, "state"))),
    el("div", "", el("h3", "", "Layers"), el("ul", "", (d.layers ?? []).map(drawLayer)),
      d.warnings && [el("h3", "", "Warnings"), el("ul", "", d.warnings.map((warning) => el("li", "note", warning)))],
      d.triage && drawTriage(d.triage), el("h3", "", "Run"), pairs(d.facts)));
}
